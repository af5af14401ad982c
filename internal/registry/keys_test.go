package registry_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

func TestRotation(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, "")
		second := rt.Must(r.Rotate(t.Context(), npcwire.Responses, false))
		third := rt.Must(r.Rotate(t.Context(), npcwire.Responses, true))
		list, signer, _ := r.KeyList(t.Context())
		history := list.Responses.History
		if signer.ID != third.ID || third.Endorsement != nil {
			t.Errorf("the third key must sign, without an endorsement by the compromised second: %+v", third)
		}
		if len(history) != 1 || *history[0].RetiredAt != second.CreatedAt {
			t.Fatalf("the history must hold only the first key: %s", npcwire.Canonical(list))
		}
		if !history[0].Signed(second.EndorsedBytes(npcwire.Responses), second.Endorsement.Value) {
			t.Error("the first key did not endorse the second")
		}
		if r.Disown(t.Context(), third.ID) == nil || r.Disown(t.Context(), history[0].ID) != nil {
			t.Error("only a retired key can be disowned")
		}
		files := rt.Must(filepath.Glob(filepath.Join(place.Data, "keys", "*")))
		if len(files) != 2 {
			t.Errorf("retired keys are still on disk: %v", files)
		}
		if mode := rt.Must(os.Stat(files[0])).Mode(); runtime.GOOS != "windows" && mode != 0o600 {
			t.Errorf("a private key has mode %v", mode)
		}
	})
}

func TestKeyListGivesUpOnADamagedKeyTable(t *testing.T) {
	place := rt.SQLite(t)
	r := rt.Open(t, place, "")
	rt.Exec(t, place, `UPDATE signing_keys SET disowned = TRUE`)
	if _, _, err := r.KeyList(t.Context()); err == nil {
		t.Error("a list without a current key was returned")
	}
}
