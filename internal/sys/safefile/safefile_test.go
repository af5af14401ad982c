package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestReadHoldsToItsLimit(t *testing.T) {
	path := testkit.Write(t, t.TempDir(), "five", []byte("12345"))
	if data, err := Read(path, 5); err != nil || string(data) != "12345" {
		t.Errorf("at the limit: %q, %v", data, err)
	}
	_, err := Read(path, 4)
	tooLarge, ok := errors.AsType[*TooLargeError](err)
	if !ok || tooLarge.Size != 5 || string(tooLarge.Head) != "12345" {
		t.Errorf("over the limit: %v", err)
	}
	if data, err := ReadAll(strings.NewReader("12345"), 5); err != nil || string(data) != "12345" {
		t.Errorf("a stream at the limit: %q, %v", data, err)
	}
	if _, err := ReadAll(endless{}, 1<<20); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("an endless stream: %v", err)
	}
	if _, err := Read(filepath.Dir(path), 5); !errors.Is(err, ErrFolder) {
		t.Errorf("a folder: %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestOnlyOneRacingWriterWins(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	errs := make([]error, 16)
	var writers sync.WaitGroup
	for i := range errs {
		writers.Go(func() { errs[i] = Write(path, fmt.Append(nil, i), WriteOptions{}) })
	}
	writers.Wait()
	content := testkit.Read(t, path)
	for i, err := range errs {
		want := fs.ErrExist
		if bytes.Equal(content, fmt.Append(nil, i)) {
			want = nil
		}
		if !errors.Is(err, want) {
			t.Errorf("writer %d got %v, and the file holds %s", i, err, content)
		}
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestAFailedWriteLeavesNoFolders(t *testing.T) {
	folder := t.TempDir()
	if err := Write(filepath.Join(folder, "a", "b", strings.Repeat("x", 300)), nil, WriteOptions{}); err == nil {
		t.Fatal("an overlong name was written")
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 0 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestReplaceKeepsAnEditSavedMeanwhile(t *testing.T) {
	folder := t.TempDir()
	path := testkit.Write(t, folder, "note", []byte("first"))
	if err := (FS{}).Replace(path, []byte("first"), []byte("second")); err != nil {
		t.Fatal(err)
	}
	for _, stale := range []string{"first", "secone", "secon", "second and more"} {
		if err := (FS{}).Replace(path, []byte(stale), []byte("third")); !errors.Is(err, ErrChanged) {
			t.Errorf("replacing %q: got %v", stale, err)
		}
	}
	if err := (FS{}).Replace(path+"-deleted", []byte("first"), []byte("third")); !errors.Is(err, ErrChanged) {
		t.Errorf("replacing a deleted file: got %v", err)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 || string(testkit.Read(t, path)) != "second" {
		t.Errorf("the folder has %v, and the file holds %q", entries, testkit.Read(t, path))
	}
}

func TestTemporaryFilesAreKnownByName(t *testing.T) {
	folder := t.TempDir()
	var during []os.DirEntry
	w := atomicWrite{sys: unconfined{}, content: contentOf(nil), name: filepath.Join(folder, "out"), lastCheck: func() (err error) {
		during, err = os.ReadDir(folder)
		return err
	}}
	if err := w.run(); err != nil || len(during) != 1 || !IsTemporary(filepath.Join(folder, during[0].Name())) {
		t.Errorf("the write used %v: %v", during, err)
	}
	for _, path := range []string{"notes.tmp", ".assay-notes.knobe.md", filepath.Join(".assay-a.tmp", "b")} {
		if IsTemporary(path) {
			t.Errorf("%s counts as temporary", path)
		}
	}
}
