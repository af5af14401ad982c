package registry_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

// everySubject names each record of [rt.Records] that can be asked about.
func everySubject() []logwire.Subject {
	return []logwire.Subject{
		{Kind: "credential", ID: "c-1"}, {Kind: "credential", ID: "c-old"}, {Kind: "product", ID: "p-1"},
		{Kind: "agent", ID: "a-1"}, {Kind: "claim", ID: claimHash},
	}
}

func mustImport(t *testing.T, r *registry.Registry, text string) {
	t.Helper()
	if outcome := rt.Import(t, r, text); outcome.Err != nil {
		t.Fatal(outcome.Err, outcome.Problems)
	}
}

func revoke(t *testing.T, r *registry.Registry, kind record.Kind, id string) {
	rt.Must(r.Revoke(t.Context(), kind, id, "A private reason."))
}

func auditsClean(t *testing.T, r *registry.Registry) {
	t.Helper()
	if problems := rt.Audit(t, r); problems != nil {
		t.Errorf("the audit found %q", problems)
	}
}

// Each change is made to the usual records. Every answer must have a proof before and after it,
// and a monitor must see just the listed changes in the earlier answers, and none in the later ones.
func TestEveryChangeIsProvedAndFollowed(t *testing.T) {
	type changes = map[string]logwire.Changes
	for _, c := range []struct {
		name   string
		change func(*testing.T, *registry.Registry)
		leaves int64
		want   changes
	}{
		{"the same import again", func(t *testing.T, r *registry.Registry) { mustImport(t, r, rt.Records) }, 0, nil},
		{"a dry run", func(t *testing.T, r *registry.Registry) {
			file := strings.NewReader(strings.ReplaceAll(rt.Records, "c-1", "c-2"))
			rt.Must(r.DryRun(t.Context(), file, new(rt.Outcome).Options()))
		}, 0, nil},
		{"a private name changed", func(t *testing.T, r *registry.Registry) {
			mustImport(t, r, strings.Replace(rt.Records, "Private Holder", "Another Holder", 1))
		}, 1, changes{"c-1": {Updated: true}}},
		{"a credential revoked", func(t *testing.T, r *registry.Registry) {
			revoke(t, r, record.KindCredential, "c-old")
		}, 1, changes{"c-old": {Revoked: true}}},
		{"a linked attestation revoked", func(t *testing.T, r *registry.Registry) {
			revoke(t, r, record.KindAttestation, "att_1")
		}, 1, changes{"p-1": {LinkRevoked: true}, "a-1": {LinkRevoked: true}}},
		{"an agent and its attestation revoked", func(t *testing.T, r *registry.Registry) {
			revoke(t, r, record.KindAttestation, "att_1")
			r.Now = func() time.Time { return time.Now().Add(time.Hour) }
			revoke(t, r, record.KindAgent, "a-1")
		}, 2, changes{"p-1": {LinkRevoked: true}, "a-1": {Revoked: true, LinkRevoked: true}}},
		{"a claim revoked", func(t *testing.T, r *registry.Registry) {
			rt.Must(r.RevokeClaim(t.Context(), claimHash, ""))
		}, 1, changes{claimHash: {Revoked: true}}},
		{"a claim attested again, until that lapses", func(t *testing.T, r *registry.Registry) {
			rt.Attest(t, r, "verified")
			r.Now = func() time.Time { return time.Date(2041, 1, 1, 0, 0, 0, 0, time.UTC) }
		}, 1, changes{claimHash: {Superseded: true}}},
		{"an older attestation of a claim", func(t *testing.T, r *registry.Registry) {
			mustImport(t, r, `{"kind":"attestation","claim_text":"`+rt.Claim+`","verdict":"verified",`+
				`"tested_at":"2001-01-01","findings_summary":"Old."}`)
		}, 1, nil},
		{"every key rotated", func(t *testing.T, r *registry.Registry) {
			for _, purpose := range []npcwire.Purpose{npcwire.Responses, npcwire.Records, npcwire.Checkpoints} {
				rt.Must(r.Rotate(t.Context(), purpose, false))
			}
		}, 3, nil},
		{"all signed anew", func(t *testing.T, r *registry.Registry) {
			rt.Must(r.Rotate(t.Context(), npcwire.Records, true))
			mustImport(t, r, rt.Records)
		}, 2 + 6, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
				r := rt.Open(t, place, rt.Records)
				before := map[string]logwire.Inclusion{}
				for _, subject := range everySubject() {
					before[subject.ID] = rt.Prove(t, r, subject.Kind, subject.ID)
				}
				c.change(t, r)

				older := before["c-1"].Checkpoint
				if err := rt.Tree(t, r).Extends(older); err != nil {
					t.Error(err)
				}
				if added := rt.Must(r.Checkpoint(t.Context())).Size - older.Size; added != c.leaves {
					t.Errorf("%d leaves were added, and not %d", added, c.leaves)
				}
				for _, subject := range everySubject() {
					if got := rt.Follow(t, r, before[subject.ID]); got != c.want[subject.ID] {
						t.Errorf("%s: got %+v", subject.ID, got)
					}
					if got := rt.Follow(t, r, rt.Prove(t, r, subject.Kind, subject.ID)); got != (logwire.Changes{}) {
						t.Errorf("%s: a fresh answer has the changes %+v", subject.ID, got)
					}
				}
				auditsClean(t, r)
			})
		})
	}
}

func TestALinkIsFollowedToAnAttestationThatComesLater(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, `{"kind":"agent","agent_id":"a","verdict":"verified","valid_from":"2020-01-01",`+
			`"attestation_id":"late"}`)
		before := rt.Prove(t, r, "agent", "a")
		mustImport(t, r, `{"kind":"attestation","id":"late","subject_type":"agent","subject_id":"a",`+
			`"verdict":"verified","tested_at":"2020-01-01","expires_at":"2021-01-01","findings_summary":"Done."}`)
		rt.Says(t, r, record.KindAgent, "a", `"valid_until":"2021-01-01"`, "not_verified")
		rt.Prove(t, r, "agent", "a")

		revoke(t, r, record.KindAttestation, "late")
		if got := rt.Follow(t, r, before); got != (logwire.Changes{LinkUpdated: true, LinkRevoked: true}) {
			t.Errorf("got %+v", got)
		}
		auditsClean(t, r)
	})
}

func TestAnUnknownSubjectHasOnlyACheckpoint(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), rt.Records)
	for _, subject := range []logwire.Subject{
		{Kind: "credential", ID: "absent"}, {Kind: "product", ID: "\xff"}, {Kind: "claim", ID: npcwire.ClaimHash("x")},
	} {
		answer, err := r.Answer(t.Context(), registry.Question{Subject: subject, WithProof: true})
		if !errors.Is(err, registry.ErrUnknown) || answer.Proof.Entry != nil {
			t.Errorf("%v: got %+v and %v", subject, answer, err)
		}
		if _, err := rt.Log(t, r).Open(answer.Proof.Checkpoint); err != nil {
			t.Errorf("%v: %v", subject, err)
		}
	}
}

// manyCredentials returns enough records to fill more than one tile.
func manyCredentials() string {
	var lines strings.Builder
	for i := range 300 {
		fmt.Fprintf(&lines, `{"kind":"credential","id":"n-%d","status":"valid","title":"T","issuer":"I",`+
			`"issued_at":"2020-01-01"}`+"\n", i)
	}
	return lines.String()
}

func TestAHistoryWithoutALogGetsOneWhole(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records+manyCredentials())
		mustImport(t, r, strings.Replace(rt.Records, "First aid", "Second aid", 1))
		revoke(t, r, record.KindAttestation, "att_1")
		rt.Attest(t, r, "not_verified")
		rt.Must(r.Rotate(t.Context(), npcwire.Responses, true))
		exported := rt.Export(t, r)
		size := rt.Must(r.Checkpoint(t.Context())).Size

		rt.ForgetLog(t, place)
		if err := os.RemoveAll(filepath.Join(place.Data, "checkpoints")); err != nil {
			t.Fatal(err)
		}
		r = rt.Open(t, place, "")
		if rt.Export(t, r) != exported || rt.Must(r.Checkpoint(t.Context())).Size != size {
			t.Error("the records or the number of leaves changed")
		}
		for _, subject := range append(everySubject(), logwire.Subject{Kind: "credential", ID: "n-299"}) {
			if got := rt.Follow(t, r, rt.Prove(t, r, subject.Kind, subject.ID)); got != (logwire.Changes{}) {
				t.Errorf("%s: got %+v", subject.ID, got)
			}
		}
		auditsClean(t, r)
	})
}
