package registry_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

func TestVersionOneDatabase(t *testing.T) {
	place := rt.SQLite(t)
	if err := os.MkdirAll(place.Data, 0o700); err != nil {
		t.Fatal(err)
	}
	rt.Exec(t, place, string(testkit.Read(t, "testdata/v1/registry.sql")))
	r := rt.Open(t, place, "")
	if got := rt.Export(t, r); got != string(testkit.Read(t, "testdata/v1/export.jsonl")) {
		t.Errorf("got:\n%s", got)
	}
	// Its private keys were not kept, so this folder is not the place for the log's key.
	result := rt.Must(r.Audit(t.Context(), func(problem error) { t.Error(problem) }))
	if result.HasLog || result.HasPrivateKeys {
		t.Errorf("got %+v", result)
	}
	if err := r.CheckLog(t.Context()); !errors.Is(err, registry.ErrKeyMissing) {
		t.Errorf("without keys: %v", err)
	}

	rt.Must(r.Rotate(t.Context(), npcwire.Responses, true))
	r = rt.Open(t, place, "")
	if err := r.CheckLog(t.Context()); err != nil {
		t.Error(err)
	}
	if got := rt.Export(t, r); got != string(testkit.Read(t, "testdata/v1/export.jsonl")) {
		t.Errorf("with a log:\n%s", got)
	}
	if problems := rt.Audit(t, r); len(problems) != 1 || !strings.Contains(problems[0], "not in the key folder") {
		t.Errorf("only the issuer's key is lost, but got %q", problems)
	}
}

// The sample has no private keys. Its audit pins how stored entries become leaves.
func TestVersionTwoDatabase(t *testing.T) {
	place := rt.SQLite(t)
	if err := os.CopyFS(filepath.Join(place.Data, "checkpoints"), os.DirFS("testdata/v2/checkpoints")); err != nil {
		t.Fatal(err)
	}
	rt.Exec(t, place, string(testkit.Read(t, "testdata/v2/registry.sql")))
	r := rt.Open(t, place, "")
	if got := rt.Export(t, r); got != string(testkit.Read(t, "testdata/v2/export.jsonl")) {
		t.Errorf("got:\n%s", got)
	}
	result := rt.Must(r.Audit(t.Context(), func(problem error) { t.Error(problem) }))
	if !result.HasLog || !result.HasCheckpoint || result.Entries != 12 {
		t.Errorf("got %+v", result)
	}
	rt.Exec(t, place, `UPDATE entries SET stored_at = 0 WHERE seq = 1`)
	if problems := rt.Audit(t, r); len(problems) != 1 {
		t.Errorf("after a change: %q", problems)
	}
}

// Version 3 only adds tables, so its sample holds what it has beyond that of version 2.
func TestVersionThreeDatabase(t *testing.T) {
	place := rt.SQLite(t)
	if err := os.MkdirAll(place.Data, 0o700); err != nil {
		t.Fatal(err)
	}
	rt.Exec(t, place, string(testkit.Read(t, "testdata/v2/registry.sql")))
	rt.Exec(t, place, string(testkit.Read(t, "testdata/v3/additions.sql")))
	r := rt.Open(t, place, "")
	link, err := r.Resolve(t.Context(), "NUG67Q62TYIIEL6YIUPIKVXMAH")
	if err != nil || link.ID != "demo-welding" || link.Registry != college {
		t.Errorf("got %+v, %v", link, err)
	}
	if _, err := r.Resolve(t.Context(), "NUG67Q62TYIIEL6YIUPIKVXMAJ"); err == nil {
		t.Error("another token has a link too")
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		rt.Open(t, place, "")
		rt.Exec(t, place, `INSERT INTO schema_versions (version) VALUES (99)`)
		if _, err := registry.Open(t.Context(), place); err == nil || !strings.Contains(err.Error(), "upgrade assay") {
			t.Errorf("got %v", err)
		}
	})
}

func TestConcurrentFirstStart(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		var starts errgroup.Group
		for range 6 {
			starts.Go(func() error {
				r, err := registry.Open(t.Context(), place)
				if err == nil {
					err = r.Close()
				}
				return err
			})
		}
		if err := starts.Wait(); err != nil {
			t.Fatal(err)
		}
		result := rt.Must(rt.Open(t, place, "").Audit(t.Context(), func(problem error) { t.Error(problem) }))
		if result.Keys != 3 || !result.HasCheckpoint {
			t.Errorf("got %+v", result)
		}
	})
}

func TestDemoAndRealDataNeverMix(t *testing.T) {
	genuine := rt.SQLite(t)
	rt.Open(t, genuine, rt.Records)
	genuine.Demo = true
	if _, err := registry.Open(t.Context(), genuine); err == nil {
		t.Error("a real registry was opened as the demonstration")
	}

	demo := rt.SQLite(t)
	demo.Demo = true
	rt.Says(t, rt.Open(t, demo, ""), record.KindProduct, "demo-kettle", `"authentic"`)
	demo.Demo = false
	if err := rt.Import(t, rt.Open(t, demo, ""), rt.Records).Err; !errors.Is(err, registry.ErrDemo) {
		t.Errorf("got %v", err)
	}
}
