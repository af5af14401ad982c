package registry_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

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
	// Its private keys were not kept, and nothing else may be wrong.
	if problems := rt.Audit(t, r); len(problems) != 2 || !strings.Contains(problems[1], "not in the key folder") {
		t.Errorf("got %q", problems)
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
		if result.Keys != 2 {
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
