// Package oracles checks a registry's log with other people's software: Tessera's tile client,
// torchwood's proof checker and litewitness. It is a module of its own, so that assay depends on none of them.
//
// The tests use only the built binary, and none of assay's code:
//
//	go build -o /tmp/assay ./cmd/assay
//	ASSAY_TEST_BINARY=/tmp/assay go test -C tests/oracles ./...
package oracles
