package registry_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

func TestMatchHolder(t *testing.T) {
	const nameless = `{"kind":"credential","id":"c-2","status":"valid","title":"T","issuer":"I","issued_at":"2020-01-05"}`
	r := rt.Open(t, rt.SQLite(t), rt.Records+nameless)
	for _, c := range []struct {
		id, name string
		want     npcwire.NameMatch
		wantErr  error
	}{
		{"c-1", " private  HOLDER", npcwire.NameMatches, nil},
		{"c-1", "Private", npcwire.NameDiffers, nil},
		{"c-1", "Public Holder", npcwire.NameDiffers, nil},
		{"c-old", "Public Holder", npcwire.NameMatches, nil},
		{"c-2", "Anyone", npcwire.NoName, nil},
		{"c-2", "\u200b", "", registry.ErrBlankName},
		{"p-1", "Private Holder", "", registry.ErrUnknown},
		{"\x00", "Private Holder", "", registry.ErrUnknown},
	} {
		if got, err := r.MatchHolder(t.Context(), c.id, c.name); got != c.want || !errors.Is(err, c.wantErr) {
			t.Errorf("%q for %q: got %q, %v", c.name, c.id, got, err)
		}
	}
}

func TestANameThatWasChangedInTheDatabaseNeverMatches(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		rt.Exec(t, place, `UPDATE entries SET private = $1 WHERE id = 'c-1'`, []byte("Someone Else"))
		if got, err := r.MatchHolder(t.Context(), "c-1", "Someone Else"); err == nil {
			t.Errorf("got %q", got)
		}
	})
}

func TestWrongGuessesAreLimitedAcrossReplicas(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		replicas := []*registry.Registry{rt.Open(t, place, rt.Records), rt.Open(t, place, "")}
		r := replicas[0]
		isAnswered := func(id, name string) bool {
			_, err := r.MatchHolder(t.Context(), id, name)
			return err == nil
		}
		exhaust := func() {
			var answered atomic.Int64
			var guesses sync.WaitGroup
			for i := range 3 * registry.MaxWrongGuesses {
				guesses.Go(func() {
					_, err := replicas[i%2].MatchHolder(t.Context(), "c-1", "Someone Else")
					if err == nil {
						answered.Add(1)
					} else if _, isLimit := errors.AsType[*registry.GuessLimitError](err); !isLimit {
						t.Error(err)
					}
				})
			}
			guesses.Wait()
			if answered.Load() != registry.MaxWrongGuesses {
				t.Errorf("%d wrong guesses were answered", answered.Load())
			}
		}

		for range 2 * registry.MaxWrongGuesses {
			if !isAnswered("c-1", "Private Holder") {
				t.Fatal("the right name counts as a wrong guess")
			}
		}
		exhaust()
		if isAnswered("c-1", "Private Holder") || !isAnswered("c-old", "Public Holder") {
			t.Error("the limit spares the right name, or stops another credential")
		}

		rt.Links(t, r, registry.LinkRequest{Kind: record.KindCredential, IDs: []string{"c-1"}, Replace: true})
		exhaust()
		rt.Import(t, r, strings.Replace(rt.Records, "Private Holder", "Private Middle Holder", 1))
		exhaust()
		r.Now = func() time.Time { return time.Now().Add(23 * time.Hour) }
		if isAnswered("c-1", "Private Holder") {
			t.Error("the limit ends within a day")
		}
		r.Now = func() time.Time { return time.Now().Add(25 * time.Hour) }
		if !isAnswered("c-1", "Private Holder") {
			t.Error("the limit lasts over a day")
		}
	})
}

func TestNoNameIsAnsweredUnlessItIsCounted(t *testing.T) {
	place := rt.SQLite(t)
	r := rt.Open(t, place, rt.Records)
	rt.Must(r.MatchHolder(t.Context(), "c-1", "Private Holder"))
	rt.Exec(t, place, `CREATE TRIGGER no_room BEFORE UPDATE ON name_checks BEGIN SELECT RAISE(FAIL, 'disk full'); END`)
	for _, name := range []string{"Private Holder", "Someone Else"} {
		if got, err := r.MatchHolder(t.Context(), "c-1", name); err == nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
