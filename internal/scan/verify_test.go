package scan

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/verify"
)

// inSampleFolder moves the test into a folder of sound, broken and unrelated files.
func inSampleFolder(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	folder := t.TempDir()
	for name, content := range map[string][]byte{
		"notes/b.knobe.md":       note,
		"notes/b.knobe.md.sig":   testkit.Read(t, testkit.Repo("tests", "testdata", "signed", "note.knobe.md.sig")),
		"notes/a/c.knobe.md":     testkit.Replace(t, note, "2.4", "4.2"),
		"notes/plain.txt":        []byte("Plain."),
		"notes/.git/d.knobe.md":  nil,
		"pictures/photograph.jp": {0xFF, 0xD8},
	} {
		testkit.Write(t, folder, name, content)
	}
	t.Chdir(folder)
}

// run returns each result as PATH=GATE, and then the number of files that were skipped.
func run(t *testing.T, verifier Verifier, paths []string, exclude ...string) string {
	t.Helper()
	var outline strings.Builder
	items := Walk(t.Context(), safefile.FS{}, paths, exclude)
	summary, err := verifier.Run(t.Context(), items, func(result *verify.Result) {
		if result != nil {
			fmt.Fprintf(&outline, "%s=%s ", filepath.ToSlash(result.Path), result.Gate)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%sskipped %d", &outline, summary.Skipped)
}

func TestWhichFilesGetAResult(t *testing.T) {
	inSampleFolder(t)
	strict := Verifier{Policy: verify.Policy{Strict: true}}
	for _, c := range []struct{ got, want string }{
		{run(t, Verifier{}, []string{"notes"}), "notes/a/c.knobe.md=fail notes/b.knobe.md=pass skipped 2"},
		{run(t, strict, []string{"notes"}, "a"), "notes/b.knobe.md=pass notes/plain.txt=unchecked skipped 2"},
		{run(t, strict, []string{"notes"}, "**/c.*", "*.txt"), "notes/b.knobe.md=pass skipped 3"},
		{
			run(t, Verifier{}, []string{"notes/plain.txt", "absent", "notes/b.knobe.md"}),
			"notes/plain.txt=unchecked absent=unchecked notes/b.knobe.md=pass skipped 0",
		},
		{
			run(t, Verifier{}, []string{"notes/b.knobe.md", "pictures"}),
			"notes/b.knobe.md=pass pictures=unchecked skipped 1",
		},
	} {
		if c.got != c.want {
			t.Errorf("got  %s\nwant %s", c.got, c.want)
		}
	}
}

func TestATemporaryNameGetsNothingPastAPolicy(t *testing.T) {
	inSampleFolder(t)
	const leftover = "notes/.assay-X.tmp"
	testkit.Write(t, ".", leftover, testkit.Example(t, "notes.knobe.md"))
	strict := Verifier{Policy: verify.Policy{Strict: true}}
	for _, c := range []struct{ got, want string }{
		{run(t, Verifier{}, []string{"notes"}, "a"), "notes/b.knobe.md=pass skipped 4"},
		{run(t, strict, []string{"notes"}, "a", "*.txt"), leftover + "=unchecked notes/b.knobe.md=pass skipped 3"},
		{run(t, Verifier{}, []string{leftover}), leftover + "=unchecked skipped 0"},
	} {
		if c.got != c.want {
			t.Errorf("got  %s\nwant %s", c.got, c.want)
		}
	}
}

func TestContentIsShownOnlyToInspect(t *testing.T) {
	inSampleFolder(t)
	var inspected atomic.Int32
	verifier := Verifier{Inspect: func(result *verify.Result) {
		if result.Content.Knobe != nil {
			inspected.Add(1)
		}
	}}
	items := Walk(t.Context(), safefile.FS{}, []string{"notes"}, nil)
	_, err := verifier.Run(t.Context(), items, func(result *verify.Result) {
		if result != nil && (result.Content.Knobe != nil || result.Content.Bytes != nil) {
			t.Errorf("%s still holds its content", result.Path)
		}
	})
	if err != nil || inspected.Load() != 2 {
		t.Errorf("%d files were inspected, %v", inspected.Load(), err)
	}
}

func TestALargeFileWaitsItsTurnAndCanGiveUp(t *testing.T) {
	path := testkit.Write(t, t.TempDir(), "large", make([]byte, smallFile+1))
	if err := inMemory().Acquire(t.Context(), maxInMemory); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, release, err := Read(ctx, safefile.FS{}, path, verify.MaxSize)
	release()
	if !errors.Is(err, context.Canceled) {
		t.Errorf("with no memory to spare: got %v", err)
	}

	inMemory().Release(maxInMemory)
	data, release, err := Read(t.Context(), safefile.FS{}, path, verify.MaxSize)
	release()
	if err != nil || len(data) != smallFile+1 {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
	if !inMemory().TryAcquire(maxInMemory) {
		t.Fatal("a share of the memory was not given back")
	}
	inMemory().Release(maxInMemory)
}
