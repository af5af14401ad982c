package folder

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

var underMIT = Options{Overrides: author.Overrides{Draft: knobe.Draft{License: "MIT"}}}

// sealOneInto seals a folder that holds one file.
func sealOneInto(t *testing.T, place Copy, options Options) (result Result) {
	t.Helper()
	items := List(t.Context(), []string{place.From}, nil)
	if err := SealInto(t.Context(), items, place, options, func(r Result) { result = r }); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestACopyFromAnEarlierDayIsUnchanged(t *testing.T) {
	place := Copy{From: t.TempDir(), To: t.TempDir()}
	testkit.Write(t, place.From, "a.md", []byte("Text."))
	earlier := underMIT
	earlier.Overrides.CreatedDate = "2020-01-02"
	sealOneInto(t, place, earlier)
	if result := sealOneInto(t, place, underMIT); result.Outcome != Unchanged {
		t.Errorf("got %+v", result)
	}
	testkit.Write(t, place.From, "a.md", []byte("Test."))
	if result := sealOneInto(t, place, underMIT); !errors.Is(result.Err, ErrTargetDiffers) {
		t.Errorf("after an edit: got %+v", result)
	}
}

func TestTheCopyOfAPrivateNoteIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such permissions")
	}
	place := Copy{From: t.TempDir(), To: t.TempDir()}
	if err := os.WriteFile(filepath.Join(place.From, "a.md"), []byte("Text."), 0o600); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(sealOneInto(t, place, underMIT).Target)
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestANoteThatIsSavedMeanwhileIsKept(t *testing.T) {
	saved := []byte("Saved a moment ago.")
	path := testkit.Write(t, t.TempDir(), "a.md", saved)
	r := &run{}
	result := r.replace(scan.Item{Path: path}, []byte("What was read."), knobe.Verify([]byte("Sealed.")), Result{})
	if !errors.Is(result.Err, safefile.ErrChanged) || !bytes.Equal(testkit.Read(t, path), saved) {
		t.Errorf("got %+v", result)
	}
}
