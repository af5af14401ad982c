package registry_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

// readOnly returns a place to read. PostgreSQL itself refuses any write there.
func readOnly(place registry.Options) registry.Options {
	place.Create = false
	place.ReadOnly = true
	if place.Database != "" {
		return rt.WithSetting(place, "default_transaction_read_only", "on")
	}
	return place
}

// makeAndClose leaves a registry of [rt.Records] that no process has open.
func makeAndClose(t *testing.T, place registry.Options) {
	if err := rt.Open(t, place, rt.Records).Close(); err != nil {
		t.Fatal(err)
	}
}

// auditReadOnly opens a registry only for as long as its audit takes.
func auditReadOnly(t *testing.T, place registry.Options) (problems []string) {
	t.Helper()
	r := rt.Open(t, readOnly(place), "")
	defer r.Close()
	return rt.Audit(t, r)
}

func contentsOf(t *testing.T, folder string) map[string]string {
	contents := map[string]string{}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents[path] = string(rt.Must(os.ReadFile(path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestReadingLeavesAReleasedDatabaseAsItIs(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		makeAndClose(t, place)
		rt.ForgetLog(t, place)
		if problems := auditReadOnly(t, place); len(problems) != 1 || !strings.Contains(problems[0], "older copy") {
			t.Errorf("beside a checkpoint: %q", problems)
		}
		if err := os.RemoveAll(filepath.Join(place.Data, "checkpoints")); err != nil {
			t.Fatal(err)
		}

		before := contentsOf(t, place.Data)
		r := rt.Open(t, readOnly(place), "")
		result := rt.Must(r.Audit(t.Context(), func(problem error) { t.Error(problem) }))
		if result.HasLog || result.Entries != strings.Count(rt.Records, "\n") {
			t.Errorf("got %+v", result)
		}
		if exported := rt.Export(t, r); strings.Count(exported, "\n") != result.Entries {
			t.Errorf("exported:\n%s", exported)
		}
		r.Close()
		if !maps.Equal(before, contentsOf(t, place.Data)) {
			t.Error("the data folder has changed")
		}

		rt.Exec(t, place, `UPDATE entries SET not_after = not_after + 1 WHERE id = 'c-old'`)
		if problems := auditReadOnly(t, place); len(problems) != 1 {
			t.Errorf("after a change: %q", problems)
		}
	})
}

func TestAnUpgradeIsAnnouncedOnce(t *testing.T) {
	place := rt.SQLite(t)
	var warnings []error
	place.Warn = func(warning error) { warnings = append(warnings, warning) }
	makeAndClose(t, place)
	rt.ForgetLog(t, place)
	if err := os.RemoveAll(filepath.Join(place.Data, "checkpoints")); err != nil {
		t.Fatal(err)
	}
	rt.Open(t, place, "")
	rt.Open(t, place, "")
	if len(warnings) != 1 || !errors.Is(warnings[0], registry.ErrUpgraded) {
		t.Errorf("got %q", warnings)
	}
}

func TestReadingRefusesAnEmptyOrNewerDatabase(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		if _, err := registry.Open(t.Context(), readOnly(place)); !errors.Is(err, registry.ErrNoRegistry) {
			t.Errorf("empty: %v", err)
		}
		makeAndClose(t, place)
		rt.Exec(t, place, `INSERT INTO schema_versions (version) VALUES (99)`)
		_, err := registry.Open(t.Context(), readOnly(place))
		if err == nil || !strings.Contains(err.Error(), "upgrade assay") {
			t.Errorf("newer: %v", err)
		}
	})
}
