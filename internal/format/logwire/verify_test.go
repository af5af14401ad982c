package logwire_test

import (
	"bytes"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
	"github.com/assay/assay/internal/format/strictjson"
)

const (
	credential = `{"expires_at":"2030-01-01","holder_name":null,"id":"c1","key_id":"k1",` +
		`"record_signature":{"key_id":"k1","signature":"a"},"signature":"a","status":"valid","title":"Welding"}`
	product = `{"attestation_id":"a1","name":"Kettle","status":"authentic","tag_id":"p1","verdict":"verified"}`
	agent   = `{"agent_id":"g1","attestation_id":"a1","onchain_anchor":null,"scope":{"status":"draft"},` +
		`"valid_from":"2026-01-01","valid_until":"2030-01-01","verdict":"verified_with_caveats"}`
	claim = `{"attestation":{"expires_at":null,"id":"a1","signature":"a","verdict":"verified"},` +
		`"claim_hash":"ab","matched":true,"record_signature":{"key_id":"k1","signature":"a"}}`

	revokedAt = "2027-01-01T00:00:00+00:00"
)

var (
	records = map[string]string{"credential": credential, "product": product, "agent": agent, "claim": claim}

	theCredential  = logwire.Subject{Kind: "credential", ID: "c1"}
	theProduct     = logwire.Subject{Kind: "product", ID: "p1"}
	theAttestation = logwire.Subject{Kind: "attestation", ID: "a1"}
)

// logRecord returns a log that holds, among others, the record that answers a kind of question.
func logRecord(t testing.TB, kind string) (*logtest.Log, *logtest.Entry) {
	log := logtest.New(t, "registry.example.org/log")
	log.AddOthers(3)
	entry := log.AddRecord(logwire.Issue, strings.Replace(kind, "claim", "attestation", 1), []byte(records[kind]))
	log.AddOthers(2)
	return log, entry
}

// answerIn returns an answer that was given in a year. Each pair of edits replaces a part of the stored record.
func answerIn(t testing.TB, year int, kind string, edits ...string) logwire.Answer {
	t.Helper()
	text := strings.NewReplacer(edits...).Replace(records[kind])
	if len(edits) > 0 && text == records[kind] {
		t.Fatalf("the edits %q change nothing", edits)
	}
	body, err := strictjson.Decode([]byte(text), 8)
	if err != nil {
		t.Fatal(err)
	}
	return logwire.Answer{Kind: kind, Body: body, Time: time.Date(year, 6, 1, 0, 0, 0, 0, time.UTC)}
}

func TestAnAnswerMustFollowFromItsEntry(t *testing.T) {
	for _, c := range []struct {
		name, kind string
		year       int
		edits      []string
		accepted   bool
	}{
		{"as stored", "credential", 2027, nil, true},
		{"as stored", "product", 2027, nil, true},
		{"as stored", "agent", 2027, nil, true},
		{"as stored", "claim", 2027, nil, true},
		{"signed by a new key", "credential", 2027, []string{`"k1"`, `"k2"`, `"a"`, `"b"`}, true},
		{"signed by a new key", "claim", 2027, []string{`"k1"`, `"k2"`, `"a"`, `"b"`}, true},
		{"another title", "credential", 2027, []string{"Welding", "Surgery"}, false},
		{"another id", "credential", 2027, []string{"c1", "c2"}, false},
		{"a holder", "credential", 2027, []string{"null", `"Ada"`}, false},
		{"a later expiry", "credential", 2027, []string{"2030", "2040"}, false},
		{"one more member", "product", 2027, []string{`"name"`, `"mark":1,"name"`}, false},
		{"another link", "product", 2027, []string{"a1", "a2"}, false},
		{"another claim", "claim", 2027, []string{`"ab"`, `"ac"`}, false},
		{"a verdict beside the attestation", "claim", 2027, []string{`"matched"`, `"verdict":"x","matched"`}, false},
		{"a nested status", "agent", 2027, []string{"draft", "final"}, false},
		{"expired in time", "credential", 2031, []string{"valid", "expired"}, true},
		{"expired early", "credential", 2027, []string{"valid", "expired"}, false},
		{"revoked with no revocation", "credential", 2031, []string{"valid", "revoked"}, false},
		{"unknown with no revocation", "product", 2027, []string{"authentic", "unknown"}, false},
		{"lapsed", "agent", 2031, []string{"verified_with_caveats", "not_verified"}, true},
		{"not started", "agent", 2025, []string{"verified_with_caveats", "not_verified"}, true},
		{"refused within its dates", "agent", 2027, []string{"verified_with_caveats", "not_verified"}, false},
		{"refused with no expiry", "claim", 2031, []string{"verified", "not_verified"}, false},
		{"without its caveats", "agent", 2027, []string{"verified_with_caveats", "verified"}, false},
		{"with its attestation's anchor and end", "agent", 2027, []string{"null", "{}", "2030", "2029"}, true},
		{"with a later end", "agent", 2027, []string{"2030", "2031"}, false},
		{"with no end", "agent", 2027, []string{`"2030-01-01"`, "null"}, false},
	} {
		t.Run(c.kind+" "+c.name, func(t *testing.T) {
			log, entry := logRecord(t, c.kind)
			inclusion, err := log.Verify(answerIn(t, c.year, c.kind, c.edits...), log.Prove(entry, nil))
			if (err == nil) != c.accepted {
				t.Fatalf("accepted should be %v, and the error is %v", c.accepted, err)
			}
			if c.accepted && (inclusion.Index != entry.Index || inclusion.Checkpoint != log.Checkpoint()) {
				t.Errorf("got %+v", inclusion)
			}
		})
	}
}

func TestAStoredNoCannotBeAnsweredAsAYes(t *testing.T) {
	log := logtest.New(t, "log")
	entry := log.AddRecord(logwire.Issue, "credential", []byte(strings.Replace(credential, "valid", "revoked", 1)))
	proof := log.Prove(entry, nil)
	if _, err := log.Verify(answerIn(t, 2027, "credential", "valid", "revoked"), proof); err != nil {
		t.Fatal(err)
	}
	if _, err := log.Verify(answerIn(t, 2027, "credential"), proof); err == nil {
		t.Error("the status was changed")
	}
	proof.Entry.Opening.Stored.Status = "valid"
	if _, err := log.Verify(answerIn(t, 2027, "credential"), proof); err == nil {
		t.Error("the status was changed in the opening too")
	}
}

func TestAnAttestationMustDecideItsClaim(t *testing.T) {
	log := logtest.New(t, "log")
	answer := answerIn(t, 2027, "claim")
	statement := logwire.ReadStatement("attestation", answer.Body)
	statement.Related = logwire.Subject{}
	_, err := log.Verify(answer, log.Prove(log.Add(logwire.Issue, statement), nil))
	if err == nil || !strings.Contains(err.Error(), "decides its claim") {
		t.Errorf("got %v", err)
	}
}

// revokedProduct returns the answer about the product once it is revoked.
func revokedProduct(t testing.TB) logwire.Answer {
	return answerIn(t, 2027, "product",
		`"status":"authentic"`, `"revoked_at":"`+revokedAt+`","status":"unknown"`, `"verified"`, `"unknown"`)
}

func TestARevocationMustBeLogged(t *testing.T) {
	for _, c := range []struct {
		name     string
		event    logwire.Event
		target   logwire.Subject
		at       string
		accepted bool
	}{
		{"of the record", logwire.Revoke, theProduct, revokedAt, true},
		{"of its attestation", logwire.Revoke, theAttestation, revokedAt, true},
		{"of another record", logwire.Revoke, theCredential, revokedAt, false},
		{"at another time", logwire.Revoke, theProduct, "2028-01-01", false},
		{"as another event, which no monitor would report", logwire.Resign, theProduct, revokedAt, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			log, entry := logRecord(t, "product")
			proof := log.Prove(entry, log.Add(c.event, logwire.Withdrawal(c.target, c.at)))
			inclusion, err := log.Verify(revokedProduct(t), proof)
			if (err == nil) != c.accepted || inclusion.Revoked != c.accepted {
				t.Errorf("got %+v and %v", inclusion, err)
			}
			if _, err := log.Verify(answerIn(t, 2027, "product"), proof); err == nil {
				t.Error("a yes passed with the proof of a revocation")
			}
			if _, err := log.Verify(revokedProduct(t), log.Prove(entry, nil)); err == nil {
				t.Error("a revocation passed with no proof of it")
			}
		})
	}
}

func provedRevocation(t testing.TB) (*logtest.Log, logwire.Proof) {
	log, entry := logRecord(t, "product")
	return log, log.Prove(entry, log.Add(logwire.Revoke, logwire.Withdrawal(theProduct, revokedAt)))
}

// alterations returns text once for each byte, with one bit of that byte changed.
func alterations(text string) []string {
	var altered []string
	for i := range len(text) {
		changed := []byte(text)
		changed[i] ^= 4
		altered = append(altered, string(changed))
	}
	return altered
}

func TestEveryByteOfTheHeadersCounts(t *testing.T) {
	log, proof := provedRevocation(t)
	header := http.Header{}
	proof.SetHeaders(header.Set)
	verify := func(header http.Header) error {
		parsed, err := logwire.ParseHeaders(header.Get)
		if err == nil {
			_, err = log.Verify(revokedProduct(t), parsed)
		}
		return err
	}
	if err := verify(header); err != nil || len(header) != 3 {
		t.Fatalf("got %v for %v", err, header)
	}
	for name := range header {
		for _, value := range alterations(header.Get(name)) {
			altered := header.Clone()
			altered.Set(name, value)
			if verify(altered) == nil {
				t.Errorf("%s: %s was accepted", name, value)
			}
		}
	}

	header.Del(logwire.EntryHeader)
	if err := verify(header); !errors.Is(err, logwire.ErrNoEntry) {
		t.Errorf("without an entry: %v", err)
	}
	if err := verify(http.Header{}); !errors.Is(err, logwire.ErrNoCheckpoint) {
		t.Errorf("without headers: %v", err)
	}
}

func TestEveryByteOfASavedProofCounts(t *testing.T) {
	log, proof := provedRevocation(t)
	saved := proof.Save()
	if parsed, err := saved.Parse(); err != nil || !reflect.DeepEqual(parsed, proof) {
		t.Fatalf("got %+v and %v", parsed, err)
	}
	var altered []logwire.SavedProof
	for _, text := range alterations(saved.Entry) {
		altered = append(altered, logwire.SavedProof{Entry: text, Revocation: saved.Revocation})
	}
	for _, text := range alterations(saved.Revocation) {
		altered = append(altered, logwire.SavedProof{Entry: saved.Entry, Revocation: text})
	}
	for _, saved := range altered {
		parsed, err := saved.Parse()
		if err == nil {
			_, err = log.Verify(revokedProduct(t), parsed)
		}
		if err == nil {
			t.Errorf("%+v was accepted", saved)
		}
	}
}

func TestAProofMovesToAnotherCheckpoint(t *testing.T) {
	log, entry := logRecord(t, "product")
	beforeRevocation := log.Copy()
	revocation := log.Add(logwire.Revoke, logwire.Withdrawal(theProduct, revokedAt))
	older := log.Copy()
	log.AddOthers(300)
	proof := log.Prove(entry, revocation)
	if proof.MinSize() != older.Checkpoint().Size {
		t.Errorf("the least size is %d", proof.MinSize())
	}

	moved, err := proof.Against(older.Signed(), logwire.NewTree(older.Checkpoint(), log.Fetch))
	if err != nil {
		t.Fatal(err)
	}
	if inclusion, err := log.Verify(revokedProduct(t), moved); err != nil || inclusion.Checkpoint != older.Checkpoint() {
		t.Errorf("got %+v and %v", inclusion, err)
	}
	tooOld := logwire.NewTree(beforeRevocation.Checkpoint(), log.Fetch)
	if _, err := proof.Against(beforeRevocation.Signed(), tooOld); err == nil {
		t.Error("a checkpoint from before the revocation was accepted")
	}
}

func FuzzSavedProof(f *testing.F) {
	log, proof := provedRevocation(f)
	f.Add(proof.Save().Entry, proof.Save().Revocation)
	signedText := []byte(log.Checkpoint().Text())
	f.Fuzz(func(t *testing.T, entry, revocation string) {
		saved := logwire.SavedProof{Entry: entry, Revocation: revocation}
		parsed, err := saved.Parse()
		if err != nil {
			return
		}
		if parsed.Save() != saved {
			t.Error("a proof has two spellings")
		}
		_, err = log.Verify(revokedProduct(t), parsed)
		if err == nil && !bytes.HasPrefix(parsed.Checkpoint, signedText) {
			t.Error("a checkpoint that the log did not sign was accepted")
		}
	})
}
