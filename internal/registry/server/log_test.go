package server_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/testkit"
)

// get asks without an API key.
func (s *site) get(path string) *httptest.ResponseRecorder {
	got := httptest.NewRecorder()
	s.ServeHTTP(got, httptest.NewRequest(http.MethodGet, path, nil))
	return got
}

func (s *site) log() logwire.Log {
	keys := testkit.JSON[npcwire.KeyList](s.t, s.get("/v1/keys").Body.Bytes())
	return rt.Must(logwire.ParseLog(*keys.Log))
}

func TestLogRoutes(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		fetch := func(path, contentType, caching string) []byte {
			got := s.get(path)
			header := got.Header()
			if got.Code != 200 || header.Get("Content-Type") != contentType || header.Get("Cache-Control") != caching {
				t.Errorf("%s: got %d and %v", path, got.Code, header)
			}
			return got.Body.Bytes()
		}
		fetchTile := func(path string) ([]byte, error) {
			return fetch(path, "application/octet-stream", "public, max-age=86400, immutable"), nil
		}
		checkpoint := rt.Must(s.log().Open(fetch(logwire.CheckpointPath, "text/plain; charset=utf-8", "no-store")))
		s.expect(201, "att_", "POST /v1/attestations", s.issuer, issuance)

		// The tiles of that checkpoint outlast it.
		var events []logwire.Event
		err := logwire.NewTree(checkpoint, fetchTile).Leaves(0, func(_ int64, leaf logwire.Leaf) error {
			events = append(events, leaf.Event)
			return nil
		})
		const key, issue = logwire.AddKey, logwire.Issue
		want := []logwire.Event{key, key, key, issue, issue, issue, issue, issue, issue}
		if err != nil || !slices.Equal(events, want) {
			t.Errorf("got the events %v and %v", events, err)
		}
		for _, absent := range []string{"0/000.p/11", "0/000", "entries/001.p/1", "1/000.p/1", "0/0", "data/000.p/1", ""} {
			s.expect(404, `"not_found"`, "GET /v1/log/tile/"+absent, "", "")
		}
		s.expect(200, `{"checkpoints":[]}`, "GET /v1/log/witnessed", "", "")
	})
}

func TestAProofComesOnlyOnRequestAndLeavesTheBodyAlone(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	rt.Must(s.registry.Revoke(t.Context(), record.KindCredential, "c-1", ""))
	for kind, c := range map[string]struct{ line, body string }{
		"credential": {"GET /v1/credentials/c-1", ""},
		"product":    {"GET /v1/products/p-1", ""},
		"agent":      {"GET /v1/agents/a-1/attestation", ""},
		"claim":      {"POST /v1/claims/verify", `{"claim_text":"` + rt.Claim + `"}`},
	} {
		plain := s.call(c.line, s.verifier, c.body)
		if _, err := logwire.ParseHeaders(plain.Header().Get); !errors.Is(err, logwire.ErrNoCheckpoint) {
			t.Errorf("%s has a proof unasked: %v", kind, plain.Header())
		}
		proved := s.call(c.line, s.verifier, c.body, logwire.RequestHeader, logwire.RequestValue)
		body := rt.Must(strictjson.Decode(proved.Body.Bytes(), npcwire.MaxDepth))
		proof := rt.Must(logwire.ParseHeaders(proved.Header().Get))
		_, err := s.log().Verify(logwire.Answer{Kind: kind, Body: body, Time: time.Now()}, proof)
		if err != nil || proved.Body.String() != plain.Body.String() {
			t.Errorf("%s: %v", kind, err)
		}
	}

	unknown := s.call("GET /v1/credentials/absent", s.verifier, "", logwire.RequestHeader, logwire.RequestValue)
	if proof := rt.Must(logwire.ParseHeaders(unknown.Header().Get)); unknown.Code != 404 || proof.Entry != nil {
		t.Errorf("got %d and %v", unknown.Code, unknown.Header())
	}
}

func TestADatabaseThatIsBehindIsRefusedOnEveryRoute(t *testing.T) {
	place := rt.SQLite(t)
	s := newSite(t, place, server.Options{})
	restore := rt.SaveDatabase(t, place, "older")
	rt.Must(s.registry.Revoke(t.Context(), record.KindCredential, "c-1", ""))
	restore()
	for _, path := range []string{
		"credentials/c-1", "credentials/absent", "products/p-1", "health", "log/checkpoint", "log/witnessed",
		"log/tile/0/000.p/1",
	} {
		body := s.expect(503, `"error":"log_mismatch"`, "GET /v1/"+path, s.verifier, "")
		if !strings.Contains(body, "older copy") {
			t.Errorf("%s: got %s", path, body)
		}
	}
	s.expect(503, "log_mismatch", "POST /v1/claims/verify", s.verifier, `{"claim_text":"`+rt.Claim+`"}`)
	s.expect(503, "log_mismatch", "POST /v1/attestations", s.issuer, issuance)
	s.expect(200, "assay_log", "GET /v1/keys", "", "")
}

func TestTheLogHasAnAllowanceOfItsOwn(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{AnonymousLimit: 2})
	for range 20 {
		if got := s.get(logwire.CheckpointPath); got.Code != 200 {
			t.Fatalf("got %d", got.Code)
		}
	}
	s.expect(429, "rate_limited", "GET /v1/log/tile/0/000.p/1", "", "")
	s.expect(200, "ok", "GET /v1/health", "", "")
}
