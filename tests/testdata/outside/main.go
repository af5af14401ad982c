// Command outside uses assay's public packages from another module.
//
// It prints the full report on a file, as one entry of "files" in the JSON report.
// Usage: outside FILE [ALLOWED_SIGNERS]
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/assay/assay/verify"
	"github.com/assay/assay/verify/trusted"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	var policy verify.Policy
	if len(os.Args) > 2 {
		policy.Signatures = must(trusted.Signers(must(os.ReadFile(os.Args[2])), nil, os.ReadFile))
	}
	name := os.Args[1]
	result := verify.Bytes(context.Background(), name, must(os.ReadFile(name)), policy)

	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	if err := out.Encode(result); err != nil {
		log.Fatal(err)
	}
	os.Exit(result.Gate.ExitCode())
}
