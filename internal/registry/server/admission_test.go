package server_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
)

// The server gets only the headers of each upload, so it can answer only if it does not wait for the body.
func TestACallerIsAdmittedBeforeTheBodyIsRead(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	address := rt.Serve(t, s.registry, server.Options{}).Listener.Addr().String()
	usedUp := rt.APIKey(t, s.registry, registry.Verifier, 1)

	for _, c := range []struct {
		line, apiKey string
		length, want int
	}{
		{"POST /v1/claims/verify", "", 100, http.StatusUnauthorized},
		{"POST /v1/attestations", "a guess", npcwire.MaxRequest, http.StatusUnauthorized},
		{"POST /nowhere", "", npcwire.MaxRequest, http.StatusNotFound},
		{"GET /v1/health", "", npcwire.MaxRequest, http.StatusOK},
		{"GET /v1/products/p-1", usedUp, 0, http.StatusOK},
		{"POST /v1/claims/verify", usedUp, 100, http.StatusTooManyRequests},
	} {
		connection := rt.Must(net.Dial("tcp", address))
		defer connection.Close()
		if err := connection.SetDeadline(time.Now().Add(30 * time.Second)); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: registry\r\nAuthorization: Bearer %s\r\n", c.line, c.apiKey)
		fmt.Fprintf(connection, "Content-Length: %d\r\n\r\n", c.length)
		reply, err := http.ReadResponse(bufio.NewReader(connection), nil)
		if err != nil {
			t.Fatalf("%s: %v", c.line, err)
		}
		if reply.StatusCode != c.want {
			t.Errorf("%s: got %d, want %d", c.line, reply.StatusCode, c.want)
		}
		reply.Body.Close()
		if _, err := connection.Write(make([]byte, c.length)); err != nil {
			t.Errorf("%s: a client that sends its body anyway is cut off: %v", c.line, err)
		}
	}
}

func TestNoAnswerIsBoundToABodyThatWasNotRead(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	for apiKey, wantBound := range map[string]bool{s.verifier: true, "a guess": false} {
		got := s.call("POST /v1/claims/verify", apiKey, `{"claim_text":"x"}`, httpsig.NonceHeader, httpsig.NewNonce())
		if bound := got.Header().Get(httpsig.SignatureHeader) != ""; bound != wantBound {
			t.Errorf("status %d: bound is %v", got.Code, bound)
		}
	}
}

func TestHeadShowsHealth(t *testing.T) {
	place := rt.SQLite(t)
	url := rt.Serve(t, rt.Open(t, place, ""), server.Options{}).URL + "/v1/health"
	expect := func(want int) {
		reply, err := http.Head(url)
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		if reply.StatusCode != want {
			t.Errorf("got %d, want %d", reply.StatusCode, want)
		}
	}
	expect(http.StatusOK)
	rt.Exec(t, place, "ALTER TABLE signing_keys RENAME TO away")
	expect(http.StatusServiceUnavailable)
}
