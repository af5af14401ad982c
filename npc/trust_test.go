package npc_test

import (
	"crypto/ed25519"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

func TestKindsOfTrust(t *testing.T) {
	f, store := newFake(t), &pins{}
	distrusts(t, f.client(npc.Config{Pins: store}), "no key is configured or pinned")
	distrusts(t, f.client(npc.Config{TrustedKeys: []ed25519.PublicKey{public("other")}, PinOnFirstUse: true}), "not a configured key")
	if f.lookups > 0 {
		t.Error("the API key went to a server with an untrusted key")
	}
	for _, step := range []struct {
		client *npc.Client
		want   npc.Trust
	}{
		{f.client(npc.Config{TrustedKeys: []ed25519.PublicKey{public("other"), public("first")}, Pins: store}), npc.Configured},
		{f.pinning(store), npc.FirstUse},
		{f.client(npc.Config{Pins: store}), npc.Pinned},
	} {
		if got := answers(t, step.client, aboutCredential); got.Trust != step.want || got.KeyID != "first" {
			t.Errorf("got %s by %s, want %s", got.Trust, got.KeyID, step.want)
		}
	}
	if f.keysGotAuth != "" {
		t.Error("the API key was sent to /v1/keys")
	}
}

func TestAFailedAnswerPinsNothing(t *testing.T) {
	f, store := newFake(t), &pins{}
	f.signsBody.Key = signer("forger").Key
	if refuses(t, f.pinning(store), "does not match"); store.Current.Public != nil {
		t.Error("a key was pinned")
	}
}

func TestKeyListMustBeSignedByItsCurrentKey(t *testing.T) {
	for name, spoil := range map[string]func(*fake){
		"a stranger":    func(f *fake) { f.signsKeys.Key = signer("forger").Key },
		"a retired key": func(f *fake) { f.rotate("second", "first", time.Now()); f.signsKeys = signer("first") },
		"no current":    func(f *fake) { f.keys.Responses.Current = nil },
		"a repeated id": func(f *fake) { f.keys.Responses.History = []npcwire.Key{entry("first")} },
		"a short key":   func(f *fake) { f.keys.Responses.Current.PublicKey = "AAAA" },
		"not Ed25519":   func(f *fake) { f.keys.Responses.Current.Algorithm = "none" },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t)
			spoil(f)
			refuses(t, f.pinning(&pins{}), "key list")
		})
	}
}

func TestKnownIDWithNewBytes(t *testing.T) {
	f, store := newFake(t), &pins{}
	answers(t, f.pinning(store), aboutCredential)
	f.with(func() {
		f.keys.Responses.Current.PublicKey = entry("forger").PublicKey
		f.signsKeys.Key, f.signsBody.Key = signer("forger").Key, signer("forger").Key
	})
	distrusts(t, f.pinning(store), "stands for another key")
}

func TestEndorsedRotationsAreFollowed(t *testing.T) {
	f, store := newFake(t), &pins{}
	running, configured := f.pinning(store), f.client(npc.Config{TrustedKeys: []ed25519.PublicKey{public("first")}})
	answers(t, running, aboutCredential)
	f.rotate("second", "first", time.Now())
	f.rotate("third", "second", time.Now())
	for _, client := range []*npc.Client{running, configured} {
		if got := answers(t, client, aboutCredential); got.KeyID != "third" || got.Trust == npc.FirstUse {
			t.Errorf("got %s by %s", got.Trust, got.KeyID)
		}
	}
	if store.Current.ID != "third" || len(store.Retired) != 2 {
		t.Errorf("the pin is %+v", store.Pin)
	}
}

func TestOtherRotationsNeedApproval(t *testing.T) {
	for name, rotate := range map[string]func(*fake){
		"not endorsed":              func(f *fake) { f.rotate("next", "", time.Now()) },
		"endorsed by a retired key": func(f *fake) { f.rotate("next", "first", time.Now()) },
		"endorsed by itself":        func(f *fake) { f.rotate("next", "next", time.Now()) },
		"a forged endorsement": func(f *fake) {
			f.rotate("next", "forger", time.Now())
			f.with(func() { f.keys.Responses.Current.Endorsement.KeyID = "second" })
		},
		"a gap in the line": func(f *fake) { f.rotate("between", "", time.Now()); f.rotate("next", "between", time.Now()) },
	} {
		t.Run(name, func(t *testing.T) {
			f, store := newFake(t), &pins{}
			f.rotate("second", "first", time.Now())
			running := f.pinning(store)
			answers(t, running, aboutCredential)
			rotate(f)
			distrusts(t, running, "did not endorse")
			store.Current = npc.PinnedKey{Public: public("next")}
			answers(t, running, aboutCredential)
		})
	}
}

func TestUnknownKeyIDsCannotForceEndlessFetches(t *testing.T) {
	f := newFake(t)
	f.signsBody = signer("stranger")
	client := f.pinning(&pins{})
	for range 10 {
		refuses(t, client, "not one that the registry publishes")
	}
	if f.keyFetches != 2 {
		t.Errorf("the keys were fetched %d times, want 2", f.keyFetches)
	}
}

func TestRetiredKeysCountOnlyBriefly(t *testing.T) {
	for age, counts := range map[time.Duration]bool{10 * time.Second: true, 2 * time.Minute: false, -time.Hour: false} {
		f := newFake(t)
		f.rotate("second", "first", time.Now().Add(-age))
		f.signsBody = signer("first")
		if answer, err := f.pinning(&pins{}).Ask(t.Context(), aboutCredential); (err == nil) != counts || counts && !answer.KeyRetired {
			t.Errorf("retired %v ago: got %+v, %v", age, answer, err)
		}
	}
}

func TestRetirementsAreRemembered(t *testing.T) {
	f, store := newFake(t), &pins{}
	f.rotate("second", "first", time.Now().Add(-time.Hour))
	answers(t, f.pinning(store), aboutCredential)

	f.with(func() {
		f.keys.Responses.History[0].RetiredAt, f.signsBody = new(npcwire.FormatTime(time.Now())), signer("first")
	})
	refuses(t, f.pinning(store), "was retired on")
	f.with(func() {
		f.keys.Responses.Current, f.keys.Responses.History, f.signsKeys = new(entry("first")), nil, signer("first")
	})
	refuses(t, f.pinning(store), "presents a retired key")
}

func TestIssuerKeysCannotSignAnswers(t *testing.T) {
	f := newFake(t)
	f.signsBody = signer("issuer")
	refuses(t, f.pinning(&pins{}), "not one that the registry publishes")
}

func TestConcurrentQuestionsAcrossRotations(t *testing.T) {
	f := newFake(t)
	client := f.pinning(&pins{})
	answers(t, client, aboutCredential)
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
	for _, names := range [][2]string{{"second", "first"}, {"third", "second"}, {"fourth", "third"}} {
		answers(t, client, aboutCredential)
		f.rotate(names[0], names[1], time.Now())
	}
	callers.Wait()
}

func TestEvidenceOutlivesItsKey(t *testing.T) {
	f, store := newFake(t), &pins{}
	f.body, f.binds = signedWhole(validCredential, "issuer"), true
	evidence := answers(t, f.pinning(store), aboutCredential).Evidence
	f.rotate("second", "first", time.Now())
	answers(t, f.pinning(store), aboutCredential)

	answer, err := evidence.Check(nil, store.Pin, time.Now().Add(time.Hour))
	if err != nil || answer.Standing != npc.InForce || !answer.Bound || !answer.KeyRetired || answer.Trust != npc.Pinned {
		t.Fatalf("got %+v, %v", answer, err)
	}
	for name, keys := range map[string][]ed25519.PublicKey{"no key": nil, "another key": {public("other")}} {
		if _, err := evidence.Check(keys, npc.Pin{}, time.Now()); !errors.As(err, new(*npc.UntrustedKeyError)) {
			t.Errorf("%s: got %v", name, err)
		}
	}

	retiredEarlier := store.Pin
	retiredEarlier.Retired = []npc.PinnedKey{{ID: "first", Public: public("first"), RetiredAt: time.Now().Add(-time.Hour)}}
	if _, err := evidence.Check(nil, retiredEarlier, time.Now()); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("signed after its key was retired: got %v", err)
	}
	f.with(func() { f.keys.Responses.History = nil })
	answers(t, f.pinning(store), aboutCredential)
	if _, err := evidence.Check(nil, store.Pin, time.Now()); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("signed by a disowned key: got %v", err)
	}
}

func TestARestoredKeyNamesTheFix(t *testing.T) {
	f, store := newFake(t), &pins{}
	backup := f.keys
	f.rotate("second", "first", time.Now())
	answers(t, f.pinning(store), aboutCredential)
	f.with(func() { f.keys, f.signsKeys, f.signsBody = backup, signer("first"), signer("first") })
	refuses(t, f.pinning(store), "assay pins forget, then assay pins add")
}
