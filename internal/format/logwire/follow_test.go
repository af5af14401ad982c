package logwire_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
)

// A step adds one leaf to a log.
type step func(*logtest.Log)

func version(event logwire.Event, kind, record string) step {
	return func(log *logtest.Log) { log.AddRecord(event, kind, []byte(record)) }
}

func withdrawal(event logwire.Event, record logwire.Subject) step {
	return func(log *logtest.Log) { log.Add(event, logwire.Withdrawal(record, revokedAt)) }
}

func changesSince(t *testing.T, log *logtest.Log, answer logwire.Answer, proof logwire.Proof) logwire.Changes {
	t.Helper()
	inclusion, err := log.Verify(answer, proof)
	if err != nil {
		t.Fatal(err)
	}
	var changes logwire.Changes
	err = logwire.NewTree(log.Checkpoint(), log.Fetch).Leaves(0, func(index int64, leaf logwire.Leaf) error {
		changes = inclusion.Follow(changes, index, leaf)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func TestFollowFindsLaterChanges(t *testing.T) {
	type changes = logwire.Changes
	rival := strings.Replace(claim, "a1", "a2", 1)
	theRival := logwire.Subject{Kind: "attestation", ID: "a2"}
	for _, c := range []struct {
		name, kind string
		later      []step
		want       changes
	}{
		{"others", "credential", []step{withdrawal(logwire.Revoke, theProduct)}, changes{}},
		{"signed anew", "credential", []step{version(logwire.Resign, "credential", credential)}, changes{}},
		{"updated", "credential", []step{version(logwire.Update, "credential", credential)}, changes{Updated: true}},
		{"revoked", "credential", []step{withdrawal(logwire.Revoke, theCredential)}, changes{Revoked: true}},
		{"erased", "credential", []step{withdrawal(logwire.Erase, theCredential)}, changes{Erased: true}},
		{"link revoked", "agent", []step{withdrawal(logwire.Revoke, theAttestation)}, changes{LinkRevoked: true}},
		{"link stored", "product", []step{version(logwire.Issue, "attestation", claim)}, changes{LinkUpdated: true}},
		{"link's claim attested", "product", []step{version(logwire.Issue, "attestation", rival)}, changes{}},
		{"revoked", "claim", []step{withdrawal(logwire.Revoke, theAttestation)}, changes{Revoked: true}},
		{"another attestation revoked", "claim", []step{withdrawal(logwire.Revoke, theRival)}, changes{}},
		{"attested again", "claim", []step{version(logwire.Issue, "attestation", rival)}, changes{Superseded: true}},
		{"both signed anew", "claim", []step{
			version(logwire.Resign, "attestation", rival), version(logwire.Resign, "attestation", claim),
		}, changes{}},
	} {
		t.Run(c.kind+" "+c.name, func(t *testing.T) {
			log, entry := logRecord(t, c.kind)
			proof := log.Prove(entry, nil)
			for _, add := range c.later {
				add(log)
			}
			if got := changesSince(t, log, answerIn(t, 2027, c.kind), proof); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestFollowFindsARevocationThatTheAnswerLeftOut(t *testing.T) {
	log, _ := logRecord(t, "product")
	revocation := log.Add(logwire.Revoke, logwire.Withdrawal(theProduct, revokedAt))
	entry := log.AddRecord(logwire.Update, "product", []byte(product))

	if got := changesSince(t, log, revokedProduct(t), log.Prove(entry, revocation)); got != (logwire.Changes{}) {
		t.Errorf("an honest answer: %+v", got)
	}
	got := changesSince(t, log, answerIn(t, 2027, "product"), log.Prove(entry, nil))
	if got != (logwire.Changes{Revoked: true}) {
		t.Errorf("a wrong yes: %+v", got)
	}
}
