package server_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
)

const (
	anyBase     = "https://college.example/verify"
	resolveLine = "POST " + npcwire.ResolveLinkPath
	holderLine  = "POST " + npcwire.VerifyHolderPath
)

func holderRequest(id, name string) string {
	return string(npcwire.Canonical(npcwire.HolderRequest{CredentialID: id, Name: name}))
}

func TestALinkAdmitsQuestionsAboutItsRecordAlone(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{})
		token := rt.Link(t, s.registry, record.KindCredential, "c-1", anyBase).Token
		s.expect(200, `{"subject_id":"c-1","subject_kind":"credential"}`, resolveLine, "", `{"token":"`+token+`"}`)
		s.expect(404, `{"verdict":"unknown"}`, resolveLine, "", `{"token":"c-1"}`)
		s.expect(400, "token", resolveLine, "", `{"token":1}`)
		s.expect(400, "limit", resolveLine, "", `{"token":"`+strings.Repeat("A", 9000)+`"}`)

		for _, c := range []struct {
			status           int
			want, line, body string
		}{
			{200, `"id":"c-1"`, "GET /v1/credentials/c-1", ""},
			{200, `"holder":"match"`, holderLine, holderRequest("c-1", "private holder")},
			{200, `"holder":"mismatch"`, holderLine, holderRequest("c-1", "Public Holder")},
			{400, "empty", holderLine, holderRequest("c-1", " ")},
			{403, "another record", "GET /v1/credentials/c-old", ""},
			{403, "another record", "GET /v1/credentials/absent", ""},
			{403, "another record", "GET /v1/products/c-1", ""},
			{403, "another record", holderLine, holderRequest("c-old", "Public Holder")},
			{401, "", "POST /v1/claims/verify", `{"claim_text":"x"}`},
			{401, "", "POST /v1/revocations", `{"kind":"credential","id":"c-1"}`},
		} {
			s.expect(c.status, c.want, c.line, "", c.body, npcwire.LinkHeader, token)
			s.expect(401, "", c.line, "", c.body, npcwire.LinkHeader, token+"A")
			s.expect(401, "", c.line, "", c.body)
		}
		s.expect(404, `{"verdict":"unknown"}`, holderLine, s.verifier, holderRequest("absent", "Anyone"))
	})
}

func TestAnIDMayHoldSlashes(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	rt.Import(t, s.registry, strings.NewReplacer(`"c-1"`, `"2026/WLD/0104"`, `"agent_id":"a-1"`, `"agent_id":"a/1"`).
		Replace(rt.Records))
	s.expect(200, `"2026/WLD/0104"`, "GET /v1/credentials/2026/WLD/0104", s.verifier, "")
	s.expect(200, `"2026/WLD/0104"`, "GET /v1/credentials/2026%2FWLD%2f0104", s.verifier, "")
	s.expect(200, `"a/1"`, "GET /v1/agents/a/1/attestation", s.verifier, "")
	s.expect(404, `{"verdict":"unknown"}`, "GET /v1/credentials/2026/wld/0104", s.verifier, "")
	s.expect(404, "not_found", "GET /v1/credentials/2026//WLD/0104", s.verifier, "")
	s.expect(404, "not_found", "GET /v1/credentials/x/../c-1", s.verifier, "")
}
