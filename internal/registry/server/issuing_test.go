package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
)

const (
	postRecord      = "POST /v1/records"
	postRevocation  = "POST /v1/revocations"
	postAttestation = "POST /v1/attestations"
	idempotencyKey  = "Idempotency-Key"

	kettle       = `{"kind":"product","tag_id":"shop-1","status":"authentic","name":"Kettle","creator":"Example Works"}`
	revokeKettle = `{"kind":"product","id":"shop-1","reason":"Stolen"}`
	diploma      = `{"kind":"credential","id":"d-1","status":"valid","title":"Welding","issuer":"Example Institute",` +
		`"holder_name":"Zedekiah Quux","issued_at":"2020-01-05","expires_at":"2090-01-05"}`
)

func failedTest(kind, id string) string {
	return fmt.Sprintf(`{"subject_type":%q,"subject_id":%q,"verdict":"not_verified",`+
		`"tested_at":"2021-01-01","findings_summary":"It failed."}`, kind, id)
}

func with(body, old, replacement string) string { return strings.Replace(body, old, replacement, 1) }

func TestOnlyARegistrarIssuesAndRevokes(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		before := rt.Export(t, s.registry)
		for _, apiKey := range []string{s.verifier, s.issuer, rt.APIKey(t, s.registry, registry.Admin, 9)} {
			s.expect(403, "role registrar", postRecord, apiKey, kettle)
			s.expect(403, "role registrar", postRevocation, apiKey, `{"kind":"product","id":"p-1"}`)
		}
		s.expect(401, "unauthorized", postRecord, "", kettle)
		s.expect(401, "unauthorized", postRevocation, "", revokeKettle)
		if rt.Export(t, s.registry) != before {
			t.Error("a refused request changed the records")
		}
		s.expect(200, "authentic", "GET /v1/products/p-1", s.registrar, "")
		s.expect(201, "att_", postAttestation, s.registrar, issuance)
	})
}

func TestAProductFromIssueToRevocation(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		const lookup = "GET /v1/products/shop-1"
		for _, c := range []struct {
			status           int
			want, line, body string
		}{
			{404, "case matters", postRevocation, revokeKettle},
			{201, `{"id":"shop-1","kind":"product","outcome":"added","state":"authentic"}`, postRecord, kettle},
			{200, `"status":"authentic"`, lookup, ""},
			{200, `"outcome":"unchanged"`, postRecord, strings.ReplaceAll(kettle, ",", ",\n")},
			{200, `"changed":["status"],"id":"shop-1","kind":"product","outcome":"updated","state":"counterfeit"`,
				postRecord, with(kettle, "authentic", "counterfeit")},
			{200, "was counterfeit and is now authentic", postRecord, kettle},
			{201, `"outcome":"revoked","state":"revoked"`, postRevocation, revokeKettle},
			{200, `"outcome":"already_revoked","state":"revoked"`, postRevocation, revokeKettle},
			{200, `"state":"revoked","warnings":["the product shop-1 stays revoked`, postRecord, kettle},
			{200, `"outcome":"updated","state":"revoked"`, postRecord, with(kettle, "Kettle", "Pot")},
			{200, `"status":"unknown"`, lookup, ""},
		} {
			s.expect(c.status, c.want, c.line, s.registrar, c.body)
		}
		if problems := rt.Audit(t, s.registry); problems != nil {
			t.Error(problems)
		}
	})
}

func TestRefusedWritesStoreNothing(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		rt.Must(s.registry.Erase(t.Context(), "c-old"))
		before := rt.Export(t, s.registry)
		for _, c := range []struct {
			status           int
			want, line, body string
		}{
			{400, "JSON object", postRecord, "[" + kettle + "]"},
			{400, "not strict JSON", postRecord, kettle + "\n" + kettle},
			{400, "JSON object", postRevocation, ""},
			{422, "kind is missing", postRecord, with(kettle, `"kind":"product",`, "")},
			{422, `"problems":["name is missing","\"label\" is not a member`, postRecord, with(kettle, "name", "label")},
			{422, "erased for good", postRecord, with(diploma, "d-1", "c-old")},
			{422, "cannot be changed", postRecord,
				with(failedTest("agent", "a-1"), "{", `{"kind":"attestation","id":"att_1",`)},
			{422, `"id is missing"]`, postRevocation, `{}`},
			{422, "must be a string", postRevocation, `{"kind":"product","id":7}`},
			{422, "dry_run", postRevocation, `{"kind":"product","id":"p-1","dry_run":true}`},
			{422, "limit is 4000", postRevocation,
				`{"kind":"product","id":"p-1","reason":"` + strings.Repeat("é", 4001) + `"}`},
			{422, "64 hexadecimal", postRevocation, `{"kind":"claim","id":"` + rt.Claim + `"}`},
			{422, "either", postRevocation, `{"kind":"product","id":"p-1","claim_hash":"` + npcwire.ClaimHash("x") + `"}`},
			{404, "unknown_record", postRevocation, `{"kind":"agent","id":"p-1"}`},
			{404, "unknown_record", postRevocation, `{"kind":"product","id":"p-1\u0000"}`},
			{404, "erased", postRevocation, `{"kind":"credential","id":"c-old"}`},
			{404, "unknown_record", postRevocation, `{"claim_hash":"` + npcwire.ClaimHash("x") + `"}`},
		} {
			// A refusal does not use the key up, so all of these can share one.
			s.expect(c.status, c.want, c.line, s.registrar, c.body, idempotencyKey, "same")
		}
		if rt.Export(t, s.registry) != before {
			t.Error("a refused request changed the records")
		}

		rt.Exec(t, place, "ALTER TABLE entries RENAME TO away")
		s.expect(503, "unavailable", postRecord, s.registrar, kettle)
		s.expect(503, "unavailable", postRevocation, s.registrar, revokeKettle)
	})
}

func TestRevokingAClaim(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	hash := npcwire.ClaimHash(rt.Claim)
	older := rt.Attest(t, s.registry, "verified")
	newer := rt.Attest(t, s.registry, "verified")
	s.expect(201, newer+" still answers", postRevocation, s.registrar, `{"kind":"attestation","id":"`+older+`"}`)
	rt.SaysOfClaim(t, s.registry, `"verdict":"verified"`)
	s.expect(201, `"kind":"claim","outcome":"revoked","state":"revoked"}`,
		postRevocation, s.registrar, `{"claim_hash":"`+hash+`"}`)
	rt.SaysOfClaim(t, s.registry, `"verdict":"not_verified"`)
	s.expect(200, "already_revoked", postRevocation, s.registrar, `{"kind":"claim","id":"`+hash+`"}`)
}

func TestRepeatedWrites(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		var retries sync.WaitGroup
		for range 4 {
			retries.Go(func() { s.expect(201, "added", postRecord, s.registrar, kettle, idempotencyKey, "one") })
		}
		retries.Wait()
		s.expect(409, "conflict", postRecord, s.registrar, with(kettle, "Kettle", "Pot"), idempotencyKey, "one")
		s.expect(409, "conflict", postRevocation, s.registrar, revokeKettle, idempotencyKey, "one")

		// A late repeat undoes nothing, and does not vouch for what is no longer so.
		s.expect(200, "updated", postRecord, s.registrar, with(kettle, "Kettle", "Pot"))
		first := s.expect(201, "revoked", postRevocation, s.registrar, revokeKettle, idempotencyKey, "two")
		s.expect(201, first, postRevocation, s.registrar, " "+revokeKettle, idempotencyKey, "two")
		s.expect(201, `"outcome":"added","state":"revoked"`, postRecord, s.registrar, kettle, idempotencyKey, "one")
		s.expect(200, `"name":"Pot"`, "GET /v1/products/shop-1", s.verifier, "")

		fitsTwoRoutes := with(failedTest("agent", "a-1"), "{", `{"kind":"attestation",`)
		s.expect(201, "att_", postAttestation, s.registrar, fitsTwoRoutes, idempotencyKey, "three")
		s.expect(409, "conflict", postRecord, s.registrar, fitsTwoRoutes, idempotencyKey, "three")
		s.expect(409, "conflict", postRecord, s.registrar, revokeKettle, idempotencyKey, "two")
	})
}

func TestKeptReceiptsHoldNothingThatErasureMustRemove(t *testing.T) {
	place := rt.SQLite(t)
	s := newSite(t, place, server.Options{})
	renamed := with(with(diploma, "Quux", "Xyzzy"), "2090", "2091")
	s.expect(201, "added", postRecord, s.registrar, diploma, idempotencyKey, "one")
	receipt := s.expect(200, "changes its holder", postRecord, s.registrar, renamed, idempotencyKey, "two")
	if !strings.Contains(receipt, "is valid for longer") {
		t.Errorf("no warning of the later end: %s", receipt)
	}
	s.expect(201, "revoked", postRevocation, s.registrar,
		`{"kind":"credential","id":"d-1","reason":"Zedekiah cheated"}`, idempotencyKey, "three")
	rt.Must(s.registry.Scrub(t.Context(), rt.Must(s.registry.Erase(t.Context(), "d-1"))))

	database := rt.Must(os.ReadFile(filepath.Join(place.Data, "registry.db")))
	for text, want := range map[string]bool{
		"changes its holder": true,
		"Zedekiah":           false,
		"2091-01-05":         false,
		npcwire.Digest(npcwire.Canonical(json.RawMessage(diploma))): false,
	} {
		if bytes.Contains(database, []byte(text)) != want {
			t.Errorf("%s is in the database: %v", text, !want)
		}
	}
	s.expect(201, `"state":"erased"`, postRecord, s.registrar, diploma, idempotencyKey, "one")
	s.expect(404, "unknown", "GET /v1/credentials/d-1", s.verifier, "")
}

func TestANegativeAttestationSaysThatItsSubjectStands(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		for body, want := range map[string]string{
			failedTest("product", "p-1"):      "the product p-1 is still authentic",
			failedTest("agent", "a-1"):        "the agent a-1 is still verified",
			failedTest("credential", "c-1"):   "the credential c-1 is still valid",
			failedTest("product", "P-1"):      "holds no product",
			failedTest("product", "any text"): "holds no product",
		} {
			s.expect(201, want, postAttestation, s.issuer, body)
			s.expect(201, want, postRecord, s.registrar, with(body, "{", `{"kind":"attestation",`))
		}
		s.expect(200, `"status":"authentic"`, "GET /v1/products/p-1", s.verifier, "")
		for _, body := range []string{
			failedTest("credential", "c-old"),
			failedTest("claim", "p-1"),
			with(failedTest("product", "p-1"), "not_verified", "verified"),
		} {
			if receipt := s.expect(201, "att_", postAttestation, s.issuer, body); strings.Contains(receipt, "warnings") {
				t.Errorf("%s: %s", body, receipt)
			}
		}
	})
}

func TestADemonstrationTakesNoWrites(t *testing.T) {
	place := rt.SQLite(t)
	place.Demo = true
	r := rt.Open(t, place, "")
	keys, _, _ := r.KeyList(t.Context())
	s := &site{Server: rt.Must(server.New(t.Context(), r, server.Options{})), t: t, key: *keys.Responses.Current}
	registrar := rt.APIKey(t, r, registry.Registrar, 9)
	s.expect(403, "demonstration", postRecord, registrar, kettle)
	s.expect(403, "demonstration", postRevocation, registrar, `{"kind":"credential","id":"demo-welding"}`)
}
