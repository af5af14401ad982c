package registry_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
)

const college = "https://college.example/verify"

func resolves(t *testing.T, r *registry.Registry, token string) bool {
	t.Helper()
	_, err := r.Resolve(t.Context(), token)
	if err != nil && !errors.Is(err, registry.ErrUnknown) {
		t.Fatal(err)
	}
	return err == nil
}

func TestALinkLastsUntilItIsReplacedOrItsRecordErased(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		first := rt.Link(t, r, record.KindCredential, "c-1", college)
		other := rt.Link(t, r, record.KindCredential, "c-old", college)

		rt.Import(t, r, strings.Replace(rt.Records, "Example Institute", "Example College", 1))
		revoke(t, r, record.KindCredential, "c-1")
		restored := restore(t, rt.SQLite(t), backUp(t, r))
		if again := rt.Link(t, restored, record.KindCredential, "c-1", college); again != first {
			t.Errorf("after an edit, a revocation and a restore, %v became %v", first, again)
		}
		moved := rt.Link(t, r, record.KindCredential, "c-1", "https://new.example")
		if stored := rt.Must(r.Resolve(t.Context(), first.Token)); stored.Link != moved || moved.Registry == college {
			t.Errorf("at a new address, %v became %v and is stored as %v", first, moved, stored)
		}

		replace := registry.LinkRequest{Kind: record.KindCredential, IDs: []string{"c-1"}, BaseURL: college, Replace: true}
		second := rt.Links(t, r, replace)[0]
		if resolves(t, r, first.Token) || !resolves(t, r, second.Token) {
			t.Error("the old link lives, or the new one does not")
		}
		rt.Must(r.Erase(t.Context(), "c-1"))
		if resolves(t, r, second.Token) || !resolves(t, r, other.Token) {
			t.Error("erasing did not kill exactly that record's link")
		}
		if !resolves(t, r, strings.ToLower(other.Token)) {
			t.Error("a token that is typed in lower case opens nothing")
		}
		for _, token := range []string{"c-old", "", "\x00", other.Token[1:]} {
			if resolves(t, r, token) {
				t.Errorf("%q opens a record", token)
			}
		}
	})
}

func TestARefusedRequestChangesNoLink(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), rt.Records)
	link := rt.Link(t, r, record.KindCredential, "c-1", college)
	rt.Must(r.Erase(t.Context(), "c-old"))
	for want, request := range map[error]registry.LinkRequest{
		registry.ErrUnknown:     {Kind: record.KindCredential, IDs: []string{"c-1", "C-1"}},
		store.ErrErased:         {Kind: record.KindCredential, IDs: []string{"c-1", "c-old"}},
		registry.ErrReplaceAll:  {Kind: record.KindCredential},
		registry.ErrNotLinkable: {Kind: record.KindAttestation, IDs: []string{"att_1"}},
	} {
		request.Replace = true
		err := r.Links(t.Context(), request, func(link store.Link) error { return fmt.Errorf("got %v", link) })
		if !errors.Is(err, want) || !resolves(t, r, link.Token) {
			t.Errorf("got %v, want %v and the old link", err, want)
		}
	}
}

func TestEveryRecordOfAKindGetsOneLink(t *testing.T) {
	const count = 2001 // more than one batch
	var records strings.Builder
	for i := range count {
		fmt.Fprintf(&records, `{"kind":"product","tag_id":"t/%d","status":"authentic","name":"N","creator":"C"}`+"\n", i)
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records+records.String())
		rt.Import(t, r, `{"kind":"product","tag_id":"t/0","status":"authentic","name":"Renamed","creator":"C"}`)
		links := rt.Links(t, r, registry.LinkRequest{Kind: record.KindProduct, BaseURL: college})
		tokens := map[string]bool{}
		for _, link := range links {
			tokens[link.Token] = true
		}
		if len(links) != count+1 || len(tokens) != count+1 {
			t.Errorf("got %d links with %d tokens", len(links), len(tokens))
		}

		rt.Must(r.Erase(t.Context(), "c-old"))
		links = rt.Links(t, r, registry.LinkRequest{Kind: record.KindCredential, BaseURL: college})
		if len(links) != 1 || links[0].ID != "c-1" {
			t.Errorf("with one of two credentials erased: %v", links)
		}
	})
}

func TestParseBaseURL(t *testing.T) {
	got, err := registry.ParseBaseURL("HTTPS://College.example:443/prüfen/")
	if got != "https://college.example/pr%C3%BCfen" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, text := range []string{
		"college.example", "https://prüfen.example", "https://a.example//b", "https://a.example/../b",
		"https://a.example/?b", "https://a.example/" + strings.Repeat("b", 200),
	} {
		if got, err := registry.ParseBaseURL(text); err == nil {
			t.Errorf("%q is taken for %q", text, got)
		}
	}
}
