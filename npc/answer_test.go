package npc_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

var claimHash = npcwire.ClaimHash("It floats")

func canonical(text string) string { return string(npcwire.Canonical(json.RawMessage(text))) }

// record returns a question, and the answer about its subject that has the given members.
func record(kind npc.Kind, members string) (npc.Question, string) {
	if kind == npc.Claim {
		return npc.Question{Kind: kind, Subject: claimHash}, canonical(`{"matched":true,"claim_hash":"` + claimHash + `","attestation":{` + members + `}}`)
	}
	id := map[npc.Kind]string{npc.Credential: "id", npc.Product: "tag_id", npc.Agent: "agent_id"}[kind]
	return npc.Question{Kind: kind, Subject: "c-1"}, canonical(`{"` + id + `":"c-1",` + members + `}`)
}

func TestStandings(t *testing.T) {
	f := newFake(t)
	client := f.pinning(&pins{})
	for _, c := range []struct {
		kind    npc.Kind
		members string
		want    npc.Standing
	}{
		{npc.Credential, `"status":"valid","expires_at":"2999-01-01","later_member":[1]`, npc.InForce},
		{npc.Credential, `"status":"valid","expires_at":"2021-06-30 10:00"`, npc.Lapsed},
		{npc.Credential, `"status":"valid","expires_at":"0001-01-01"`, npc.Lapsed},
		{npc.Credential, `"status":"valid","expires_at":"soon"`, npc.Inconclusive},
		{npc.Credential, `"status":"valid","expires_at":20210630`, npc.Inconclusive},
		{npc.Credential, `"status":"valid","issued_at":"2999-01-01"`, npc.NotYetValid},
		{npc.Credential, `"status":"expired"`, npc.Lapsed},
		{npc.Credential, `"status":"revoked"`, npc.Withdrawn},
		{npc.Credential, `"status":"verified"`, npc.Inconclusive},
		{npc.Credential, `"status":"valid","verdict":"verified"`, npc.InForce},
		{npc.Credential, `"status":"valid","verdict":"not_verified"`, npc.Inconclusive},
		{npc.Agent, `"verdict":"verified","status":"revoked"`, npc.Inconclusive},
		{npc.Claim, `"verdict":"verified","status":"expired"`, npc.Inconclusive},
		{npc.Product, `"status":"authentic","verdict":"verified"`, npc.InForce},
		{npc.Product, `"status":"authentic","verdict":"not_verified"`, npc.Inconclusive},
		{npc.Product, `"status":"counterfeit","verdict":"verified"`, npc.Negative},
		{npc.Agent, `"verdict":"verified","valid_until":null,"kya":{"constraints":{"revoked":false}}`, npc.InForce},
		{npc.Agent, `"verdict":"verified","kya":{"constraints":{"revoked":true}}`, npc.Withdrawn},
		{npc.Agent, `"verdict":"verified","valid_until":"2021-06-30T00:00:00Z"`, npc.Lapsed},
		{npc.Agent, `"verdict":"verified","valid_from":"2999-01-01"`, npc.NotYetValid},
		{npc.Agent, `"verdict":"registered, checks pending\u001b[2J"`, npc.Inconclusive},
		{npc.Claim, `"verdict":"verified"`, npc.InForce},
		{npc.Claim, `"verdict":"verified_with_caveats"`, npc.WithCaveats},
		{npc.Claim, `"verdict":"not_verified"`, npc.Negative},
		{npc.Claim, `"verdict":"not_verified","revoked_at":"2026-01-01"`, npc.Withdrawn},
		{npc.Claim, `"verdict":"not_verified","expires_at":"2021-01-01"`, npc.Lapsed},
		{npc.Claim, `"verdict":"unknown"`, npc.Inconclusive},
	} {
		question, body := record(c.kind, c.members)
		f.with(func() { f.body = body })
		got := answers(t, client, question)
		if got.Standing != c.want || string(got.Body) != body || strings.Contains(got.Summary(), "\x1b") {
			t.Errorf("%s: got %s (%q), want %s", body, got.Standing, got.Summary(), c.want)
		}
	}
}

func TestAnswersThatDoNotFitAreWithheld(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"id":"planted","status":"valid"}`, "about another credential"},
		{200, `{"id":"C-1","status":"valid"}`, "about another credential"},
		{200, `{"key_id":"planted","status":"ok"}`, "not a credential record"},
		{200, `{"status":"authentic","tag_id":"c-1"}`, "not a credential record"},
		{200, unknown, "not a credential record"},
		{200, `{"error":"unauthorized"}`, "body of an error"},
		{404, validCredential, `does not say "unknown"`},
		{404, `{"status":"unknown","tag_id":"planted","verdict":"unknown"}`, `does not say "unknown"`},
		{404, `{"error":"not_found","verdict":"unknown"}`, "no such route"},
		{200, `{"status":"valid","id":"c-1"}`, "canonical"},
		{200, `{"id":"c-1","status":"revoked","status":"valid"}`, "strict JSON"},
		{200, `planted`, "strict JSON"},
		{200, `{"a":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + `}`, "levels"},
		{200, `{"a":"` + strings.Repeat("x", npcwire.MaxAnswer) + `"}`, "4 MiB"},
	} {
		f := newFake(t)
		f.status, f.body = c.status, c.body
		if err := refusal(t, f.pinning(&pins{}), c.want); !errors.Is(err, npc.ErrWithheld) {
			t.Errorf("%v is not ErrWithheld", err)
		}
	}
}

func TestUnknownIsUnboundWithoutTheSecondSignature(t *testing.T) {
	for _, binds := range []bool{false, true} {
		f := newFake(t)
		f.status, f.body, f.binds = http.StatusNotFound, unknown, binds
		got := answers(t, f.pinning(&pins{}), aboutCredential)
		if got.Standing != npc.Unknown || got.Bound != binds || strings.Contains(got.Summary(), "not bound") == binds {
			t.Errorf("binds %v: got %+v: %s", binds, got, got.Summary())
		}
	}
}

func TestBindingToAnythingElseFails(t *testing.T) {
	for name, spoil := range map[string]func(*fake){
		"a replay":         func(f *fake) { f.bindsTo = func(e *httpsig.Exchange) { e.Nonce = httpsig.NewNonce() } },
		"another subject":  func(f *fake) { f.bindsTo = func(e *httpsig.Exchange) { e.Path = "/v1/credentials/c-2" } },
		"another status":   func(f *fake) { f.bindsTo = func(e *httpsig.Exchange) { e.Status = http.StatusNotFound } },
		"another time":     func(f *fake) { f.clockError = -time.Hour },
		"a missing second": func(f *fake) { f.binds = false },
	} {
		t.Run(name, func(t *testing.T) {
			f, store := newFake(t), &pins{}
			f.binds = true
			if !answers(t, f.client(npc.Config{URL: "/prefix/", Pins: store, PinOnFirstUse: true}), aboutCredential).Bound {
				t.Fatal("not bound")
			}
			f.with(func() { spoil(f) })
			refuses(t, f.pinning(store), "withheld")
		})
	}
}

func TestAPromiseToBindNeedsNoPin(t *testing.T) {
	f := newFake(t)
	f.keys.Extensions = []string{npcwire.BindingExtension}
	refuses(t, f.pinning(&pins{}), "not bound")
}

func TestRecordSignatures(t *testing.T) {
	signedBy := func(key string, signed any) string {
		return fmt.Sprintf(`"key_id":%q,"signature":%q`, key, signer(key).Sign(npcwire.Canonical(signed)).Value)
	}
	credential := npcwire.SignedCredential{ID: "c-1", Status: "valid"}
	attestation := func(subject, verdict string) string {
		signed := npcwire.SignedAttestation{ID: "att_1", SubjectType: "claim", SubjectID: subject, Verdict: "verified", Scope: []byte("{}")}
		anchored := signed
		anchored.Verdict = verdict
		return fmt.Sprintf(`"id":"att_1","verdict":%q,"scope":{},"onchain_anchor":{"hash":%q},%s`,
			verdict, npcwire.Digest(npcwire.Canonical(anchored)), signedBy("issuer", signed))
	}
	for _, c := range []struct {
		kind    npc.Kind
		members string
		want    npc.RecordSignature
	}{
		{npc.Credential, `"status":"valid",` + signedBy("issuer", credential), npc.RecordValid},
		{npc.Credential, `"status":"valid",` + signedBy("issuer", npcwire.SignedCredential{ID: "c-1", Status: "revoked"}), npc.RecordInvalid},
		{npc.Credential, `"status":"valid","record_signature":{` + signedBy("issuer", "else") + `},` + signedBy("issuer", credential), npc.RecordInvalid},
		{npc.Credential, `"status":"valid",` + signedBy("stranger", credential), npc.RecordNotCheckable},
		{npc.Credential, `"status":"valid","key_id":"","signature":""`, npc.RecordNotCheckable},
		{npc.Claim, attestation(npcwire.ClaimSubject(claimHash), "verified"), npc.RecordValid},
		{npc.Claim, attestation(npcwire.ClaimSubject(claimHash), "verified_with_caveats"), npc.RecordInvalid},
		{npc.Claim, attestation("unconventional", "verified"), npc.RecordNotCheckable},
	} {
		f := newFake(t)
		question, body := record(c.kind, c.members)
		f.body = body
		got := answers(t, f.pinning(&pins{}), question)
		if got.RecordSignature != c.want || (got.Standing == npc.InForce) == (c.want == npc.RecordInvalid) {
			t.Errorf("%s: got %s and %s, want %s", body, got.RecordSignature, got.Standing, c.want)
		}
	}
}

func TestARegistryThatBindsMustSignRecordsWhole(t *testing.T) {
	aboutProduct, product := record(npc.Product, `"status":"authentic","verdict":"verified"`)
	partly := signer("issuer").Sign(npcwire.Canonical(npcwire.SignedCredential{ID: "c-1", Status: "valid"}))
	_, credential := record(npc.Credential, fmt.Sprintf(`"status":"valid","key_id":"issuer","signature":%q`, partly.Value))
	for question, body := range map[npc.Question]string{aboutProduct: product, aboutCredential: credential} {
		for served, want := range map[string]npc.Standing{
			signedWhole(body, "issuer"): npc.InForce, signedWhole(body, "stranger"): npc.Inconclusive, body: npc.Inconclusive,
		} {
			f := newFake(t)
			f.body, f.binds = served, true
			got := answers(t, f.pinning(&pins{}), question)
			if got.Standing != want || strings.Contains(got.Summary(), "audit") == (want == npc.InForce) {
				t.Errorf("%s: got %s, want %s", served, got.Summary(), want)
			}
		}
	}
}

func TestANewIssuerKeyIsFetchedAtOnce(t *testing.T) {
	f := newFake(t)
	f.body, f.binds = signedWhole(validCredential, "issuer"), true
	client := f.pinning(&pins{})
	answers(t, client, aboutCredential)
	f.with(func() {
		f.keys.Issuers, f.body = append(f.keys.Issuers, entry("next")), signedWhole(validCredential, "next")
	})
	if got := answers(t, client, aboutCredential); got.Standing != npc.InForce || f.keyFetches != 2 {
		t.Errorf("got %s after %d fetches", got.Summary(), f.keyFetches)
	}
}
