package registry_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/testkit"
)

func TestMoveKeepsEveryRowAndRetiresTheFile(t *testing.T) {
	folder := rt.SQLite(t)
	stillOpen := wellUsed(t, folder)
	before := rowsIn(t, backUp(t, stillOpen))
	target := rt.Postgres(t)
	if !rt.Must(registry.Move(t.Context(), folder, target.Database)).Copied {
		t.Error("nothing was copied")
	}

	if answer, err := stillOpen.Lookup(t.Context(), record.KindCredential, "c-1"); err == nil {
		t.Errorf("the old file answers %s", answer)
	}
	if _, err := stillOpen.Revoke(t.Context(), record.KindCredential, "c-1", ""); !errors.Is(err, registry.ErrMoved) {
		t.Errorf("a write to the old file: %v", err)
	}

	moved := rt.Open(t, folder, "")
	if after := rowsIn(t, backUp(t, moved)); !slices.Equal(after, before) {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
	revoke(t, moved, record.KindCredential, "c-1")
	target.Data = folder.Data
	rt.Says(t, rt.Open(t, target, ""), record.KindCredential, "c-1", `"revoked"`)
	auditsClean(t, moved)

	if rt.Must(registry.Move(t.Context(), folder, target.Database)).Copied {
		t.Error("the old file was copied again")
	}
	if _, err := registry.Move(t.Context(), folder, rt.Postgres(t).Database); !errors.Is(err, registry.ErrNoFileToMove) {
		t.Errorf("a second move: %v", err)
	}
}

func TestMoveLosesNoWriteThatWasAcknowledged(t *testing.T) {
	folder := rt.SQLite(t)
	writer := rt.Open(t, folder, rt.Records)
	var acknowledged []string
	var writes sync.WaitGroup
	writes.Go(func() {
		for {
			_, key, err := writer.CreateAPIKey(t.Context(), "test", registry.Verifier, 60)
			if err != nil {
				return
			}
			acknowledged = append(acknowledged, key.ID)
			time.Sleep(5 * time.Millisecond) // SQLite's lock is not fair
		}
	})
	rt.Must(registry.Move(t.Context(), folder, rt.Postgres(t).Database))
	writes.Wait()
	if moved := rt.Must(rt.Open(t, folder, "").APIKeys(t.Context())); len(moved) != len(acknowledged) {
		t.Errorf("%d writes were acknowledged, and %d moved", len(acknowledged), len(moved))
	}
}

func TestMoveTakesARegistryFromBeforeTheLog(t *testing.T) {
	folder := rt.SQLite(t)
	rt.Open(t, folder, rt.Records).Close()
	makeReleased(t, folder)
	rt.Must(registry.Move(t.Context(), folder, rt.Postgres(t).Database))
	rt.Prove(t, rt.Open(t, folder, ""), "credential", "c-1")
}

// makeReleased turns a registry into one from the release that had no log.
func makeReleased(t *testing.T, place registry.Options) {
	rt.ForgetLog(t, place)
	if err := os.RemoveAll(filepath.Join(place.Data, "checkpoints")); err != nil {
		t.Fatal(err)
	}
}

func TestMoveRefusesATargetThatIsNotEmpty(t *testing.T) {
	folder := rt.SQLite(t)
	r := rt.Open(t, folder, rt.Records)
	foreign := rt.Postgres(t)
	rt.Open(t, foreign, "")
	makeReleased(t, foreign)
	copied := rt.Postgres(t)
	restore(t, copied, backUp(t, r))

	for _, target := range []registry.Options{foreign, copied} {
		if _, err := registry.Move(t.Context(), folder, target.Database); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("got %v", err)
		}
	}
	revoke(t, r, record.KindCredential, "c-1")
	// This would fail if the refusal had migrated someone else's database.
	rt.Exec(t, foreign, `CREATE TABLE log_head (unused BIGINT)`)
}

func TestMoveRefusesAFileThatIsBehind(t *testing.T) {
	folder := rt.SQLite(t)
	r := rt.Open(t, folder, rt.Records)
	goBack := rt.SaveDatabase(t, folder, "old")
	revoke(t, r, record.KindCredential, "c-1")
	goBack()
	target := rt.Postgres(t)
	if _, err := registry.Move(t.Context(), folder, target.Database); !errors.Is(err, log.ErrMismatch) {
		t.Errorf("got %v", err)
	}
	holdsNoRegistry(t, target)
}

// movedButNotNoted returns the state of a move that ended just before its last step.
func movedButNotNoted(t *testing.T) (folder, target registry.Options) {
	folder = rt.SQLite(t)
	rt.Open(t, folder, rt.Records)
	target = rt.Postgres(t)
	target.Data = folder.Data
	rt.Must(registry.Move(t.Context(), folder, target.Database))
	if err := os.Remove(filepath.Join(folder.Data, "database.json")); err != nil {
		t.Fatal(err)
	}
	if _, err := registry.Open(t.Context(), folder); !errors.Is(err, registry.ErrMoveUnfinished) {
		t.Fatalf("opening the retired file: %v", err)
	}
	return folder, target
}

func TestAnInterruptedMoveIsFinishedByRunningItAgain(t *testing.T) {
	t.Run("before the database's commit", func(t *testing.T) {
		folder, _ := movedButNotNoted(t)
		rt.Must(registry.Move(t.Context(), folder, rt.Postgres(t).Database))
		rt.Prove(t, rt.Open(t, folder, ""), "credential", "c-1")
	})
	t.Run("after it, and after a revocation there", func(t *testing.T) {
		folder, target := movedButNotNoted(t)
		revoke(t, rt.Open(t, target, ""), record.KindCredential, "c-1")
		if _, err := registry.Move(t.Context(), folder, rt.Postgres(t).Database); !errors.Is(err, log.ErrMismatch) {
			t.Errorf("copying the old file elsewhere: %v", err)
		}
		rt.Must(registry.Move(t.Context(), folder, target.Database))
		rt.Says(t, rt.Open(t, folder, ""), record.KindCredential, "c-1", `"revoked"`)
	})
	t.Run("but not with the folder's second registry", func(t *testing.T) {
		folder, _ := movedButNotNoted(t)
		second := rt.Postgres(t)
		second.Data = folder.Data
		rt.Open(t, second, rt.Records)
		if _, err := registry.Move(t.Context(), folder, second.Database); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAFolderNeverFallsBackFromItsDatabase(t *testing.T) {
	folder := rt.SQLite(t)
	rt.Open(t, folder, rt.Records)
	target := rt.Postgres(t)
	rt.Must(registry.Move(t.Context(), folder, target.Database))
	rt.Exec(t, target, `DELETE FROM registry`)
	if _, err := registry.Open(t.Context(), folder); !errors.Is(err, registry.ErrNoRegistry) {
		t.Errorf("with an emptied database: %v", err)
	}
	testkit.Write(t, folder.Data, "database.json", []byte("{}"))
	if _, err := registry.Open(t.Context(), folder); err == nil || !strings.Contains(err.Error(), "database.json") {
		t.Errorf("with a damaged note: %v", err)
	}
}

func TestTheFirstVersionOfTheFoldersNoteIsFollowed(t *testing.T) {
	place := rt.Postgres(t)
	rt.Open(t, place, rt.Records)
	note := `{"schema":"assay.location/1","database":"` + place.Database + `","registry":"5c1f0e9a7d3b48e2"}`
	testkit.Write(t, place.Data, "database.json", []byte(note))
	rt.Prove(t, rt.Open(t, registry.Options{Data: place.Data}, ""), "credential", "c-1")
}

func TestMoveNeitherStoresNorShowsAPassword(t *testing.T) {
	const password = "hunter2"
	folder := rt.SQLite(t)
	rt.Open(t, folder, rt.Records)
	address := rt.Must(url.Parse(rt.WithSetting(rt.Postgres(t), "sslpassword", password).Database))
	// Only a server that asks for no password lets a made-up one through.
	if _, hasOwn := address.User.Password(); !hasOwn && os.Getenv("PGPASSWORD") == "" {
		address.User = url.UserPassword(address.User.Username(), password)
	}
	for _, malformed := range []string{"a:1/" + password, "a:1?" + password, "a:1#" + password, "a:%" + password} {
		_, err := registry.Move(t.Context(), folder, "postgres://"+malformed+"@"+address.Host+"/name")
		if err == nil || !strings.Contains(err.Error(), "malformed") || strings.Contains(err.Error(), password) {
			t.Errorf("%s: %v", malformed, err)
		}
	}

	moved, err := registry.Move(t.Context(), folder, address.String())
	note := string(testkit.Read(t, folder.Data, "database.json"))
	if err != nil || !moved.LacksPassword || strings.Contains(moved.Database+note, "hunter") {
		t.Errorf("got %+v, %v and %s", moved, err, note)
	}
}

func TestASecondRegistryInAFolderDrawsAWarning(t *testing.T) {
	var warnings []error
	first := rt.Postgres(t)
	first.Warn = func(warning error) { warnings = append(warnings, warning) }
	rt.Open(t, first, "")
	rt.Open(t, first, "")
	if warnings != nil {
		t.Errorf("the first registry: %v", warnings)
	}
	second := first
	second.Database = ""
	rt.Open(t, second, "")
	if len(warnings) != 1 || !errors.Is(warnings[0], registry.ErrSecondRegistry) {
		t.Errorf("the second: %v", warnings)
	}
}
