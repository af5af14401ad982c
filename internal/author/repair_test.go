package author

import (
	"bytes"
	"errors"
	"testing"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
)

func withCRLF(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) }

func TestRepairSavesOnlyOverWhatItRead(t *testing.T) {
	sound := testkit.Example(t, "notes.knobe.md")
	damaged := withCRLF(sound)
	edited := testkit.Replace(t, damaged, "2.4 cm", "4.2 cm")
	for _, test := range []struct {
		savedMeanwhile, want []byte
		wantErr              error
	}{
		{damaged, sound, nil},
		{edited, edited, safefile.ErrChanged},
	} {
		path := testkit.Write(t, t.TempDir(), "notes.knobe.md", test.savedMeanwhile)
		repaired, err := Repair(t.Context(), path, damaged)
		if err != nil {
			t.Fatal(err)
		}
		err = repaired.Save(safefile.FS{})
		if got := testkit.Read(t, path); !errors.Is(err, test.wantErr) || !bytes.Equal(got, test.want) {
			t.Errorf("got %v, want %v; the file holds %q", err, test.wantErr, got)
		}
	}
}

func TestRepairRefusesWhatItCannotProve(t *testing.T) {
	edited := testkit.Replace(t, withCRLF(testkit.Example(t, "notes.knobe.md")), "2.4 cm", "4.2 cm")
	_, err := Repair(t.Context(), "notes.knobe.md", edited)
	if _, ok := errors.AsType[*UnprovenError](err); !ok {
		t.Errorf("an edited file: got %v", err)
	}
	if _, err := Repair(t.Context(), "a.json", testkit.Example(t, "seedlings.json")); !errors.Is(err, ErrNotKnobe) {
		t.Errorf("a Record: got %v", err)
	}
}
