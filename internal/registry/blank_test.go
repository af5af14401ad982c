package registry_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
)

func blankCredential(t *testing.T, r *registry.Registry, id string) error {
	issuer := rt.Must(r.Signer(t.Context(), npcwire.Records))
	erasure := store.NewEntry(record.NewErasure(id, npcwire.FormatTime(r.Now())), issuer, r.Now())
	return r.Write(t.Context(), func(tx *store.Tx) error { return tx.Erase(t.Context(), erasure) })
}

func TestAnErasureIsLoggedAndOutlastsANewLog(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		saved := rt.Prove(t, r, "credential", "c-1")
		mustImport(t, r, strings.Replace(rt.Records, "Private Holder", "Another Holder", 1))
		revoke(t, r, record.KindCredential, "c-1")
		if err := blankCredential(t, r, "c-1"); err != nil {
			t.Fatal(err)
		}
		if got := rt.Follow(t, r, saved); got != (logwire.Changes{Updated: true, Revoked: true, Erased: true}) {
			t.Errorf("got %+v", got)
		}

		staysErased := func() {
			t.Helper()
			auditsClean(t, r)
			if _, err := r.Lookup(t.Context(), record.KindCredential, "c-1"); !errors.Is(err, registry.ErrUnknown) {
				t.Errorf("a look-up: %v", err)
			}
			if err := blankCredential(t, r, "c-1"); !errors.Is(err, store.ErrErased) {
				t.Errorf("erasing again: %v", err)
			}
			rt.Import(t, r, rt.Records)
			if exported := rt.Export(t, r); strings.Contains(exported, "c-1") || !strings.Contains(exported, "c-old") {
				t.Errorf("the export, after an import of the old file:\n%s", exported)
			}
		}
		staysErased()
		if err := r.RestartLog(t.Context(), "A test."); err != nil {
			t.Fatal(err)
		}
		staysErased()

		// One erasure must not excuse the blanking of another record.
		rt.Exec(t, place, `UPDATE entries SET id = 'c-1', answer = $1, private = NULL,
			not_after = (SELECT not_after FROM entries WHERE seq = 1) WHERE id = 'c-old'`, []byte("{}"))
		if problems := strings.Join(rt.Audit(t, r), "\n"); !strings.Contains(problems, "holds no erasure") {
			t.Errorf("got %q", problems)
		}
	})
}
