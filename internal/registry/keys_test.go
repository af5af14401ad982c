package registry_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/testkit"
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
		if len(files) != 3 {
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

// leaveRetiredKey puts a registry in the state of a rotation that was killed after
// its commit. It returns the file of the retired key.
func leaveRetiredKey(t *testing.T, place registry.Options) string {
	r := rt.Open(t, place, "")
	name := rt.Must(r.Signer(t.Context(), npcwire.Records)).ID + ".pem"
	folder := filepath.Join(place.Data, "keys")
	content := testkit.Read(t, folder, name)
	rt.Must(r.Rotate(t.Context(), npcwire.Records, false))
	return testkit.Write(t, folder, name, content)
}

func TestARetiredKeyIsReportedAndDestroyed(t *testing.T) {
	for name, use := range map[string]func(*testing.T, *registry.Registry){
		"a rotation": func(t *testing.T, r *registry.Registry) { rt.Must(r.Rotate(t.Context(), npcwire.Responses, false)) },
		"any change": func(t *testing.T, r *registry.Registry) { rt.Attest(t, r, "verified") },
		"serving":    func(t *testing.T, r *registry.Registry) { rt.Serve(t, r, server.Options{}) },
	} {
		t.Run(name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
				retired := leaveRetiredKey(t, place)
				unknown := testkit.Write(t, filepath.Dir(retired), "of-another-database.pem", nil)
				r := rt.Open(t, place, "")
				if problems := rt.Audit(t, r); len(problems) != 1 || !strings.Contains(problems[0], retired) {
					t.Errorf("got %q", problems)
				}

				use(t, r)
				if _, err := os.Stat(retired); err == nil || rt.Audit(t, r) != nil {
					t.Errorf("the retired key is still there, or a current one is gone: %q", rt.Audit(t, r))
				}
				if _, err := os.Stat(unknown); err != nil {
					t.Errorf("a key that the database does not name was destroyed: %v", err)
				}
			})
		})
	}
}
