package npc_test

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

func publicKeys(names ...string) []ed25519.PublicKey {
	var keys []ed25519.PublicKey
	for _, name := range names {
		keys = append(keys, publicKey(name))
	}
	return keys
}

func TestKindsOfTrust(t *testing.T) {
	f := newFakeRegistry(t)
	store := &pinStore{}
	mustDistrust(t, f.client(npc.Config{Pins: store}), "no key is configured or pinned")
	mustDistrust(t, f.client(npc.Config{TrustedKeys: publicKeys("other"), PinOnFirstUse: true}), "not a configured key")
	if f.lookups > 0 {
		t.Error("the API key went to a server with an untrusted key")
	}
	for _, step := range []struct {
		client *npc.Client
		want   npc.Trust
	}{
		{f.client(npc.Config{TrustedKeys: publicKeys("other", "first"), Pins: store}), npc.Configured},
		{f.pinningClient(store), npc.FirstUse},
		{f.client(npc.Config{Pins: store}), npc.Pinned},
	} {
		if got := mustAnswer(t, step.client, aboutCredential); got.Trust != step.want || got.KeyID != "first" {
			t.Errorf("got %s by %s, want %s", got.Trust, got.KeyID, step.want)
		}
	}
	if f.keyListAuthorization != "" {
		t.Error("the API key was sent to /v1/keys")
	}
}

func TestAFailedAnswerPinsNothing(t *testing.T) {
	f := newFakeRegistry(t)
	store := &pinStore{}
	f.answerSigner.Key = signer("forger").Key
	mustRefuse(t, f.pinningClient(store), "does not match")
	if store.Current.Public != nil {
		t.Error("a key was pinned")
	}
}

func TestKeyListMustBeSignedByItsCurrentKey(t *testing.T) {
	for name, spoil := range map[string]func(*fakeRegistry){
		"a stranger":    func(f *fakeRegistry) { f.keyListSigner.Key = signer("forger").Key },
		"no current":    func(f *fakeRegistry) { f.keys.Responses.Current = nil },
		"a repeated id": func(f *fakeRegistry) { f.keys.Responses.History = []npcwire.Key{keyEntry("first")} },
		"a short key":   func(f *fakeRegistry) { f.keys.Responses.Current.PublicKey = "AAAA" },
		"not Ed25519":   func(f *fakeRegistry) { f.keys.Responses.Current.Algorithm = "none" },
		"a retired key": func(f *fakeRegistry) {
			f.rotate("second", "first", time.Now())
			f.keyListSigner = signer("first")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeRegistry(t)
			spoil(f)
			mustRefuse(t, f.pinningClient(&pinStore{}), "key list")
		})
	}
}

func TestKnownIDWithNewBytes(t *testing.T) {
	f := newFakeRegistry(t)
	store := &pinStore{}
	mustAnswer(t, f.pinningClient(store), aboutCredential)
	f.locked(func() {
		f.keys.Responses.Current.PublicKey = keyEntry("forger").PublicKey
		f.signWith(npcwire.Signer{ID: "first", Key: signer("forger").Key})
	})
	mustDistrust(t, f.pinningClient(store), "stands for another key")
}

func TestEndorsedRotationsAreFollowed(t *testing.T) {
	f := newFakeRegistry(t)
	store := &pinStore{}
	running := f.pinningClient(store)
	configured := f.client(npc.Config{TrustedKeys: publicKeys("first")})
	mustAnswer(t, running, aboutCredential)
	f.rotate("second", "first", time.Now())
	f.rotate("third", "second", time.Now())
	for _, client := range []*npc.Client{running, configured} {
		if got := mustAnswer(t, client, aboutCredential); got.KeyID != "third" || got.Trust == npc.FirstUse {
			t.Errorf("got %s by %s", got.Trust, got.KeyID)
		}
	}
	if store.Current.ID != "third" || len(store.Retired) != 2 {
		t.Errorf("the pin is %+v", store.Pin)
	}
}

func TestOtherRotationsNeedApproval(t *testing.T) {
	for name, rotate := range map[string]func(*fakeRegistry){
		"not endorsed":              func(f *fakeRegistry) { f.rotate("next", "", time.Now()) },
		"endorsed by a retired key": func(f *fakeRegistry) { f.rotate("next", "first", time.Now()) },
		"endorsed by itself":        func(f *fakeRegistry) { f.rotate("next", "next", time.Now()) },
		"a forged endorsement": func(f *fakeRegistry) {
			f.rotate("next", "forger", time.Now())
			f.locked(func() { f.keys.Responses.Current.Endorsement.KeyID = "second" })
		},
		"a gap in the chain": func(f *fakeRegistry) {
			f.rotate("between", "", time.Now())
			f.rotate("next", "between", time.Now())
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeRegistry(t)
			store := &pinStore{}
			f.rotate("second", "first", time.Now())
			running := f.pinningClient(store)
			mustAnswer(t, running, aboutCredential)
			rotate(f)
			mustDistrust(t, running, "did not endorse")

			// The user approves the new key.
			store.Current = npc.PinnedKey{Public: publicKey("next")}
			mustAnswer(t, running, aboutCredential)
		})
	}
}

func TestUnknownKeyIDsCannotForceEndlessFetches(t *testing.T) {
	f := newFakeRegistry(t)
	f.answerSigner = signer("stranger")
	client := f.pinningClient(&pinStore{})
	for range 10 {
		mustRefuse(t, client, "not one that the registry publishes")
	}
	if f.keyFetches != 2 {
		t.Errorf("the keys were fetched %d times, want 2", f.keyFetches)
	}
}

func TestRetiredKeysCountOnlyBriefly(t *testing.T) {
	for age, wantAccepted := range map[time.Duration]bool{
		10 * time.Second: true,
		2 * time.Minute:  false,
		-time.Hour:       false,
	} {
		f := newFakeRegistry(t)
		f.rotate("second", "first", time.Now().Add(-age))
		f.answerSigner = signer("first")
		answer, err := f.pinningClient(&pinStore{}).Ask(t.Context(), aboutCredential)
		accepted := err == nil
		if accepted != wantAccepted || (accepted && !answer.KeyRetired) {
			t.Errorf("retired %v ago: got %+v, %v", age, answer, err)
		}
	}
}

func TestRetirementsAreRemembered(t *testing.T) {
	f := newFakeRegistry(t)
	store := &pinStore{}
	f.rotate("second", "first", time.Now().Add(-time.Hour))
	mustAnswer(t, f.pinningClient(store), aboutCredential)

	// The registry moves the retirement later, and signs with the old key.
	f.locked(func() {
		f.keys.Responses.History[0].RetiredAt = new(npcwire.FormatTime(time.Now()))
		f.answerSigner = signer("first")
	})
	mustRefuse(t, f.pinningClient(store), "was retired on")

	// The registry makes the old key its current one again.
	f.locked(func() {
		f.keys.Responses.Current = new(keyEntry("first"))
		f.keys.Responses.History = nil
		f.keyListSigner = signer("first")
	})
	mustRefuse(t, f.pinningClient(store), "presents a retired key")
}

func TestIssuerKeysCannotSignAnswers(t *testing.T) {
	f := newFakeRegistry(t)
	f.answerSigner = signer("issuer")
	mustRefuse(t, f.pinningClient(&pinStore{}), "not one that the registry publishes")
}

func TestConcurrentQuestionsAcrossRotations(t *testing.T) {
	f := newFakeRegistry(t)
	client := f.pinningClient(&pinStore{})
	mustAnswer(t, client, aboutCredential)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 25 {
				if _, err := client.Ask(t.Context(), aboutCredential); err != nil {
					t.Error(err)
				}
			}
		})
	}
	previous := "first"
	for _, next := range []string{"second", "third", "fourth"} {
		mustAnswer(t, client, aboutCredential)
		f.rotate(next, previous, time.Now())
		previous = next
	}
	callers.Wait()
}

func TestEvidenceOutlivesItsKey(t *testing.T) {
	f := newFakeRegistry(t)
	store := &pinStore{}
	f.body = signedWhole(validCredential, "issuer")
	f.binds = true
	saved, err := json.Marshal(mustAnswer(t, f.pinningClient(store), aboutCredential).Evidence)
	if err != nil {
		t.Fatal(err)
	}
	evidence := testkit.JSON[npc.Evidence](t, saved)
	f.rotate("second", "first", time.Now())
	mustAnswer(t, f.pinningClient(store), aboutCredential)

	answer, err := evidence.Check(nil, store.Pin, time.Now().Add(time.Hour))
	if err != nil {
		t.Fatal(err)
	}
	if answer.Standing != npc.InForce || !answer.Bound || !answer.KeyRetired || answer.Trust != npc.Pinned {
		t.Fatalf("got %+v", answer)
	}
	for name, keys := range map[string][]ed25519.PublicKey{"no key": nil, "another key": {publicKey("other")}} {
		if _, err := evidence.Check(keys, npc.Pin{}, time.Now()); !errors.As(err, new(*npc.UntrustedKeyError)) {
			t.Errorf("%s: got %v", name, err)
		}
	}

	retiredEarlier := store.Pin
	anHourAgo := time.Now().Add(-time.Hour)
	retiredEarlier.Retired = []npc.PinnedKey{{ID: "first", Public: publicKey("first"), RetiredAt: anHourAgo}}
	if _, err := evidence.Check(nil, retiredEarlier, time.Now()); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("signed after its key was retired: got %v", err)
	}
	f.locked(func() { f.keys.Responses.History = nil })
	mustAnswer(t, f.pinningClient(store), aboutCredential)
	if _, err := evidence.Check(nil, store.Pin, time.Now()); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("signed by a disowned key: got %v", err)
	}
}

func TestARestoredKeyIsARollback(t *testing.T) {
	f := newFakeRegistry(t)
	store := &pinStore{}
	backup := f.keys
	f.rotate("second", "first", time.Now())
	mustAnswer(t, f.pinningClient(store), aboutCredential)
	f.locked(func() {
		f.keys = backup
		f.signWith(signer("first"))
	})
	err := refusalOf(t, f.pinningClient(store), "an old backup")
	if !errors.Is(err, npc.ErrKeyRollback) || !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("%v is not both ErrKeyRollback and ErrWithheld", err)
	}
}
