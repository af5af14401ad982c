package server_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
)

const issuance = `{"subject_type":"claim","subject_id":"s","verdict":"verified",` +
	`"tested_at":"2026-W01-1","findings_summary":"ok","other":1}`

// A site is a server on a registry of the usual records.
type site struct {
	*server.Server
	t                           *testing.T
	registry                    *registry.Registry
	verifier, issuer, registrar string
	key                         npcwire.Key
}

func newSite(t *testing.T, place registry.Options, options server.Options) *site {
	r := rt.Open(t, place, rt.Records)
	keys, _, _ := r.KeyList(t.Context())
	return &site{
		Server:    rt.Must(server.New(t.Context(), r, options)),
		t:         t,
		registry:  r,
		key:       *keys.Responses.Current,
		verifier:  rt.APIKey(t, r, registry.Verifier, 1000),
		issuer:    rt.APIKey(t, r, registry.Issuer, 1000),
		registrar: rt.APIKey(t, r, registry.Registrar, 1000),
	}
}

// call sends "METHOD PATH", and checks what must hold of every answer. headers are names and values in turn.
func (s *site) call(line, apiKey, body string, headers ...string) *httptest.ResponseRecorder {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	request.Header.Set("Authorization", "bearer  "+apiKey)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if request.Header.Get("Transfer-Encoding") != "" {
		request.ContentLength = -1
	}
	got := httptest.NewRecorder()
	s.ServeHTTP(got, request)

	// Header.Get would not notice a change in the case of these names.
	exactly := map[string][]string(got.Header())
	answer := got.Body.Bytes()
	if exactly["X-NPC-Key-ID"][0] != s.key.ID || !s.key.Signed(answer, exactly["X-NPC-Signature"][0]) {
		s.t.Errorf("%s: not signed by the current key: %v", line, got.Header())
	}
	if !bytes.Equal(answer, npcwire.Canonical(json.RawMessage(answer))) {
		s.t.Errorf("%s: not canonical: %s", line, answer)
	}
	if got.Header().Get("Cache-Control") != "no-store" {
		s.t.Errorf("%s: may be cached: %v", line, got.Header())
	}
	return got
}

// expect is call, with a check of the status and that the body holds want. It returns the body.
func (s *site) expect(status int, want, line, apiKey, body string, headers ...string) string {
	s.t.Helper()
	got := s.call(line, apiKey, body, headers...)
	if got.Code != status || !strings.Contains(got.Body.String(), want) {
		s.t.Errorf("%.80s %.80s: got %d %s, want %d with %s", line, body, got.Code, got.Body, status, want)
	}
	return got.Body.String()
}

func TestRoutes(t *testing.T) {
	const miss, unknown = `{"error":"not_found","verdict":"unknown"}`, `{"verdict":"unknown"}`
	const ask, issue = "POST /v1/claims/verify", "POST /v1/attestations"
	large := `{"claim_text":"` + strings.Repeat("x", npcwire.MaxRequest) + `"}`
	untidyHash := " " + strings.ToUpper(npcwire.ClaimHash(rt.Claim))
	issuanceWith := func(old, replacement string) string { return strings.Replace(issuance, old, replacement, 1) }
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		for _, c := range []struct {
			status                   int
			want, line, apiKey, body string
		}{
			{200, `"status":"ok"`, "GET /v1/health", "wrong", ""},
			{200, `"history":[]`, "GET /v1/keys", "", ""},
			{200, "<2> &\u2028\\u0000", "GET /v1/credentials/c-1", s.verifier, ""},
			{200, `"id":"c-1"`, "GET /v1/credentials/c-1;x?y", s.issuer, ""},
			{200, `"tag_id":"p-1"`, "GET /v1/products/p-1", s.verifier, ""},
			{200, `"agent_id":"a-1"`, "GET /v1/agents/a-1/attestation", s.verifier, ""},
			{404, unknown, "GET /v1/credentials/c%2D1", s.verifier, ""},
			{404, unknown, "GET /v1/credentials/C-1", s.verifier, ""},
			{404, unknown, "GET /v1/credentials/\xff", s.verifier, ""},
			{404, unknown, "GET /v1/products/c-1", s.verifier, ""},
			{404, miss, "GET /v1/credentials/c-1/", "", ""},
			{404, miss, "GET /v1/credentials/", "", ""},
			{404, miss, "GET /v1/agents/attestation", "", ""},
			{404, miss, "GET /v1/products/../health", "", ""},
			{404, miss, "GET /v1/healthy", "", ""},
			{404, miss, "GET /v1/products/" + strings.Repeat("a", 129), "", ""},
			{404, miss, "DELETE /v1/credentials/c-1", s.issuer, ""},
			{501, "not_implemented", "OPTIONS /v1/health", "", ""},
			{401, `{"error":"unauthorized"}`, "GET /v1/credentials/c-1", "", ""},
			{200, `"matched":true`, ask, s.verifier, `{"claim_text":" the KETTLE passed its drop test","claim_hash":"x"}`},
			{200, `"matched":true`, ask, s.verifier, `{"claim_text":"","claim_hash":"` + untidyHash + `"}`},
			{404, `{"matched":false,"verdict":"unknown"}`, ask, s.verifier, `{"claim_text":"` + rt.Claim + `."}`},
			{400, "must be a string", ask, s.verifier, `{"claim_text":7}`},
			{400, "bad_request", ask, s.verifier, `[]`},
			{400, "not strict JSON", "POST /nowhere", s.verifier, `{`},
			{404, miss, "POST /nowhere", "", `{`},
			{401, "unauthorized", ask, "", `{`},
			{501, "not_implemented", "HEAD /v1/keys", "", ""},
			{400, "not strict JSON", ask, s.verifier, strings.Repeat("[", 100_000)},
			{400, "over the limit", ask, "", large},
			{403, "forbidden", issue, s.verifier, issuance},
			{201, `"chain":"none"`, issue, s.issuer, issuance},
			{422, "subject_id is missing; verdict is missing", issue, s.issuer, `{}`},
			{422, "scope must be an object", issue, s.issuer, issuanceWith(`"other":1`, `"scope":null`)},
			{422, "limit is 4000", issue, s.issuer, issuanceWith("ok", strings.Repeat("é", 4001))},
			{400, "subject_id", issue, s.issuer, issuanceWith(`"s"`, "7")},
		} {
			s.expect(c.status, c.want, c.line, c.apiKey, c.body)
		}
		s.expect(400, "over the limit", ask, s.verifier, large, "Transfer-Encoding", "chunked")
	})
}

func TestIdempotentIssuance(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		const post, header = "POST /v1/attestations", "Idempotency-Key"
		first := s.expect(201, "att_", post, s.issuer, issuance, header, "one")
		s.expect(201, first, post, s.issuer, " "+issuance, header, "one")
		s.expect(409, "conflict", post, s.issuer, strings.Replace(issuance, "ok", "no", 1), header, "one")
		s.expect(400, "255", post, s.issuer, issuance, header, strings.Repeat("k", 256))
		byAnother := s.expect(201, "att_", post, rt.APIKey(t, s.registry, registry.Admin, 9), issuance, header, "one")
		withoutKey := s.expect(201, "att_", post, s.issuer, issuance)
		if byAnother == first || withoutKey == s.expect(201, "att_", post, s.issuer, issuance) {
			t.Error("separate requests share a receipt")
		}
	})
}

func TestRateLimits(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{AnonymousLimit: 3})
	limited := rt.APIKey(t, s.registry, registry.Verifier, 2)
	s.expect(200, "", "GET /v1/products/p-1", limited, "")
	s.expect(403, "", "POST /v1/attestations", limited, issuance)
	got := s.call("GET /v1/products/p-1", limited, "")
	sameWait := `"retry_after_seconds":` + got.Header().Get("Retry-After") + "}"
	if got.Code != http.StatusTooManyRequests || !strings.Contains(got.Body.String(), sameWait) {
		t.Errorf("got %d %v %s", got.Code, got.Header(), got.Body)
	}

	s.expect(200, "", "GET /v1/health", "", "")
	s.expect(401, "", "GET /v1/products/p-1", "a guess", "")
	s.expect(404, "", "GET /", "", "")
	s.expect(429, "rate_limited", "GET /v1/keys", "", "")
	s.expect(429, "rate_limited", "GET /v1/products/p-1", "another guess", "")
	s.expect(200, "", "GET /v1/products/p-1", s.verifier, "")
}

func TestChangesByAnotherProcessApplyAtOnce(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		operator := rt.Open(t, place, "")
		s.expect(200, "", "GET /v1/products/p-1", s.verifier, "")
		s.key = rt.Must(operator.Rotate(t.Context(), npcwire.Responses, false))
		s.expect(200, "", "GET /v1/products/p-1", s.verifier, "")
		if err := operator.RevokeAPIKey(t.Context(), "key_"+npcwire.Digest([]byte(s.verifier))[:12]); err != nil {
			t.Fatal(err)
		}
		s.expect(401, "", "GET /v1/products/p-1", s.verifier, "")
	})
}

func TestAReplicaWithoutTheCurrentKeyStopsAnswering(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		rt.Exec(t, place, `UPDATE signing_keys SET key_id = 'made-elsewhere' WHERE purpose = 'api_signing'`)
		for _, line := range []string{"GET /v1/health", "GET /v1/keys", "GET /v1/credentials/c-1"} {
			s.expect(503, "unavailable", line, s.verifier, "")
		}
		if _, err := server.New(t.Context(), s.registry, server.Options{}); err == nil {
			t.Error("a new replica started")
		}
	})
}

func TestABrokenDatabaseIsNeverUnknown(t *testing.T) {
	for _, table := range []string{"entries", "api_keys"} {
		rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
			s := newSite(t, place, server.Options{})
			rt.Exec(t, place, "ALTER TABLE "+table+" RENAME TO away")
			s.expect(503, `"error":"unavailable"}`, "GET /v1/credentials/absent", s.verifier, "")
			s.expect(503, `"error":"unavailable"}`, "POST /v1/claims/verify", s.verifier, `{"claim_text":"x"}`)
			s.expect(503, `"error":"unavailable"}`, "POST /v1/attestations", s.issuer, issuance)
			rt.Exec(t, place, "ALTER TABLE away RENAME TO "+table)
			s.expect(200, "", "GET /v1/credentials/c-1", s.verifier, "")
		})
	}
}

func TestLogsAndMetricsHoldNoSecrets(t *testing.T) {
	var log bytes.Buffer
	s := newSite(t, rt.SQLite(t), server.Options{Log: slog.New(slog.NewJSONHandler(&log, nil))})
	s.call("POST /v1/claims/verify", s.verifier, `{"claim_text":"confidential"}`)
	s.call("POST /v1/claims/verify?confidential", "confidential", `{"confidential`)
	s.call("GET /confidential", s.verifier, "")
	metrics := httptest.NewRecorder()
	s.Metrics().ServeHTTP(metrics, httptest.NewRequest(http.MethodGet, "/metrics", nil))

	all := log.String() + metrics.Body.String()
	for text, want := range map[string]bool{
		"confidential": false,
		s.verifier:     false,
		`"route":"claim","status":404,"caller":"key_`: true,
	} {
		if strings.Contains(all, text) != want {
			t.Errorf("%s: want %v in\n%s", text, want, all)
		}
	}
}

func TestMetricsAsReleased(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	s.call("GET /v1/products/p-1", s.verifier, "")
	s.call("GET /v1/products/p-1", s.verifier, "")
	s.call("GET /v1/products/p-1", "", "")
	metrics := httptest.NewRecorder()
	s.Metrics().ServeHTTP(metrics, httptest.NewRequest(http.MethodGet, "/metrics", nil))

	const requests, duration = "assay_registry_requests_total", "assay_registry_request_duration_seconds"
	wants := []string{
		"# TYPE " + requests + " counter\n",
		requests + `{route="product",status="200"} 2`,
		requests + `{route="product",status="401"} 1`,
		"# TYPE " + duration + " histogram\n",
		duration + `_bucket{le="+Inf"} 3`,
		duration + "_count 3",
		duration + "_sum ",
	}
	for _, bound := range []string{"0.0005", "0.001", "0.005", "0.025", "0.1", "0.5", "2.5", "10"} {
		wants = append(wants, duration+`_bucket{le="`+bound+`"} `)
	}
	for _, want := range wants {
		if !strings.Contains(metrics.Body.String(), want) {
			t.Errorf("%s is not in:\n%s", want, metrics.Body)
		}
	}
}
