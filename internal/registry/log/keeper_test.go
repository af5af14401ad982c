package log_test

import (
	"errors"
	"os"
	"testing"

	"github.com/assay/assay/internal/format/logwire/logtest"
	"github.com/assay/assay/internal/registry/log"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

func TestAKeptCheckpointOnlyMovesForward(t *testing.T) {
	keeper := log.Keeper{Folder: t.TempDir()}
	name := log.RegistryName("first key")
	checkpoint := func(keyID string, size int) log.Signed {
		source := logtest.New(t, log.NewOrigin(name, keyID))
		source.AddOthers(size)
		return log.Signed{Checkpoint: source.Checkpoint(), Note: source.Signed()}
	}
	if kept := rt.Must(keeper.Load(name)); kept != nil {
		t.Fatalf("got %v", kept)
	}

	small, large, newLog := checkpoint("a", 1), checkpoint("a", 5), checkpoint("b", 2)
	for _, step := range []struct {
		name       string
		save, want log.Signed
	}{
		{"the first", small, small},
		{"a larger one", large, large},
		{"a slow process's smaller one", small, large},
		{"a new log's", newLog, newLog},
		{"a slow process's, of the old log", large, newLog},
	} {
		if err := keeper.Save(step.save, small.Origin); err != nil {
			t.Fatal(err)
		}
		if kept := rt.Must(keeper.Load(name)); kept.Checkpoint != step.want.Checkpoint {
			t.Errorf("after %s: got %v", step.name, kept.Checkpoint)
		}
	}

	if err := os.WriteFile(keeper.File(name), small.Note[:20], 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := keeper.Load(name); !errors.Is(err, log.ErrCheckpointFile) {
		t.Errorf("a cut file: %v", err)
	}
	if _, err := log.RegistryNameIn("assay-log/../../keys/x"); err == nil {
		t.Error("an origin led out of the folder")
	}
}
