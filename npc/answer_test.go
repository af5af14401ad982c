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

// recordAbout returns a question, and an answer about its subject that has the given members.
func recordAbout(kind npc.Kind, members string) (npc.Question, string) {
	if kind == npc.Claim {
		body := `{"matched":true,"claim_hash":"` + claimHash + `","attestation":{` + members + `}}`
		return npc.Question{Kind: kind, Subject: claimHash}, canonical(body)
	}
	idMembers := map[npc.Kind]string{npc.Credential: "id", npc.Product: "tag_id", npc.Agent: "agent_id"}
	body := `{"` + idMembers[kind] + `":"c-1",` + members + `}`
	return npc.Question{Kind: kind, Subject: "c-1"}, canonical(body)
}

func TestStandings(t *testing.T) {
	f := newFakeRegistry(t)
	client := f.pinningClient(&pinStore{})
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
		{npc.Agent, `"verdict":"verified","valid_from":"soon"`, npc.Inconclusive},
		{npc.Claim, `"verdict":"verified","tested_at":"lately"`, npc.InForce},
		{npc.Claim, `"verdict":"verified"`, npc.InForce},
		{npc.Claim, `"verdict":"verified_with_caveats"`, npc.WithCaveats},
		{npc.Claim, `"verdict":"not_verified"`, npc.Negative},
		{npc.Claim, `"verdict":"not_verified","revoked_at":"2026-01-01"`, npc.Withdrawn},
		{npc.Claim, `"verdict":"not_verified","expires_at":"2021-01-01"`, npc.Lapsed},
		{npc.Claim, `"verdict":"unknown"`, npc.Inconclusive},
	} {
		question, body := recordAbout(c.kind, c.members)
		f.answerWith(http.StatusOK, body)
		got := mustAnswer(t, client, question)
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
		{200, unknownBody, "not a credential record"},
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
		f := newFakeRegistry(t)
		f.answerWith(c.status, c.body)
		if err := refusalOf(t, f.pinningClient(&pinStore{}), c.want); !errors.Is(err, npc.ErrWithheld) {
			t.Errorf("%v is not ErrWithheld", err)
		}
	}
}

func TestUnknownIsUnboundWithoutTheSecondSignature(t *testing.T) {
	for _, binds := range []bool{false, true} {
		f := newFakeRegistry(t)
		f.answerWith(http.StatusNotFound, unknownBody)
		f.binds = binds
		got := mustAnswer(t, f.pinningClient(&pinStore{}), aboutCredential)
		warns := strings.Contains(got.Summary(), "not bound")
		if got.Standing != npc.Unknown || got.Bound != binds || warns == binds {
			t.Errorf("binds %v: got %+v: %s", binds, got, got.Summary())
		}
	}
}

func TestBindingToAnythingElseFails(t *testing.T) {
	bindTo := func(change func(*httpsig.Exchange)) func(*fakeRegistry) {
		return func(f *fakeRegistry) { f.alterBinding = change }
	}
	for name, spoil := range map[string]func(*fakeRegistry){
		"a replay":            bindTo(func(e *httpsig.Exchange) { e.Nonce = httpsig.NewNonce() }),
		"another subject":     bindTo(func(e *httpsig.Exchange) { e.Path = "/v1/credentials/c-2" }),
		"another status":      bindTo(func(e *httpsig.Exchange) { e.Status = http.StatusNotFound }),
		"another time":        func(f *fakeRegistry) { f.clockError = -time.Hour },
		"no second signature": func(f *fakeRegistry) { f.binds = false },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeRegistry(t)
			store := &pinStore{}
			f.binds = true
			client := f.client(npc.Config{URL: "/prefix/", Pins: store, PinOnFirstUse: true})
			if !mustAnswer(t, client, aboutCredential).Bound {
				t.Fatal("not bound")
			}
			f.locked(func() { spoil(f) })
			mustRefuse(t, f.pinningClient(store), "withheld")
		})
	}
}

func TestAPromiseToBindNeedsNoPin(t *testing.T) {
	f := newFakeRegistry(t)
	f.keys.Extensions = []string{npcwire.BindingExtension}
	mustRefuse(t, f.pinningClient(&pinStore{}), "not bound")
}

// signedBy returns the two members in which a record holds key's signature over signed.
func signedBy(key string, signed any) string {
	signature := signer(key).Sign(npcwire.Canonical(signed))
	return fmt.Sprintf(`"key_id":%q,"signature":%q`, key, signature.Value)
}

// attestation returns the members of an attestation that its issuer signed as "verified".
// It shows the given verdict, and its anchor hash agrees with that verdict.
func attestation(subject, verdict string) string {
	signed := npcwire.SignedAttestation{
		ID: "att_1", SubjectType: "claim", SubjectID: subject, Verdict: "verified", Scope: []byte("{}"),
	}
	anchored := signed
	anchored.Verdict = verdict
	return fmt.Sprintf(`"id":"att_1","verdict":%q,"scope":{},"onchain_anchor":{"hash":%q},%s`,
		verdict, npcwire.Digest(npcwire.Canonical(anchored)), signedBy("issuer", signed))
}

func TestRecordSignatures(t *testing.T) {
	const saysValid = `"status":"valid",`
	valid := npcwire.SignedCredential{ID: "c-1", Status: "valid"}
	revoked := npcwire.SignedCredential{ID: "c-1", Status: "revoked"}
	wrongWholeSignature := `"record_signature":{` + signedBy("issuer", "something else") + `},`
	for _, c := range []struct {
		kind    npc.Kind
		members string
		want    npc.RecordSignature
	}{
		{npc.Credential, saysValid + signedBy("issuer", valid), npc.RecordValid},
		{npc.Credential, saysValid + signedBy("issuer", revoked), npc.RecordInvalid},
		{npc.Credential, saysValid + wrongWholeSignature + signedBy("issuer", valid), npc.RecordInvalid},
		{npc.Credential, saysValid + signedBy("stranger", valid), npc.RecordNotCheckable},
		{npc.Credential, saysValid + `"key_id":"","signature":""`, npc.RecordNotCheckable},
		{npc.Claim, attestation(npcwire.ClaimSubject(claimHash), "verified"), npc.RecordValid},
		{npc.Claim, attestation(npcwire.ClaimSubject(claimHash), "verified_with_caveats"), npc.RecordInvalid},
		{npc.Claim, attestation("unconventional", "verified"), npc.RecordNotCheckable},
	} {
		f := newFakeRegistry(t)
		question, body := recordAbout(c.kind, c.members)
		f.body = body
		got := mustAnswer(t, f.pinningClient(&pinStore{}), question)
		wantStanding := npc.InForce
		if c.want == npc.RecordInvalid {
			wantStanding = npc.Inconclusive
		}
		if got.RecordSignature != c.want || got.Standing != wantStanding {
			t.Errorf("%s: got %s and %s, want %s", body, got.RecordSignature, got.Standing, c.want)
		}
	}
}

func TestARegistryThatBindsMustSignRecordsWhole(t *testing.T) {
	aboutProduct, product := recordAbout(npc.Product, `"status":"authentic","verdict":"verified"`)
	v1Signature := signedBy("issuer", npcwire.SignedCredential{ID: "c-1", Status: "valid"})
	_, credential := recordAbout(npc.Credential, `"status":"valid",`+v1Signature)
	for question, body := range map[npc.Question]string{aboutProduct: product, aboutCredential: credential} {
		for served, want := range map[string]npc.Standing{
			signedWhole(body, "issuer"):   npc.InForce,
			signedWhole(body, "stranger"): npc.Inconclusive,
			body:                          npc.Inconclusive,
		} {
			f := newFakeRegistry(t)
			f.body = served
			f.binds = true
			got := mustAnswer(t, f.pinningClient(&pinStore{}), question)
			advisesAudit := strings.Contains(got.Summary(), "audit")
			if got.Standing != want || advisesAudit != (want == npc.Inconclusive) {
				t.Errorf("%s: got %s, want %s", served, got.Summary(), want)
			}
		}
	}
}

func TestANewIssuerKeyIsFetchedAtOnce(t *testing.T) {
	f := newFakeRegistry(t)
	f.body = signedWhole(validCredential, "issuer")
	f.binds = true
	client := f.pinningClient(&pinStore{})
	mustAnswer(t, client, aboutCredential)
	f.locked(func() {
		f.keys.Issuers = append(f.keys.Issuers, keyEntry("next"))
		f.body = signedWhole(validCredential, "next")
	})
	if got := mustAnswer(t, client, aboutCredential); got.Standing != npc.InForce || f.keyFetches != 2 {
		t.Errorf("got %s after %d fetches", got.Summary(), f.keyFetches)
	}
}
