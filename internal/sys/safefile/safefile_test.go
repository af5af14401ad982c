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
	if tooLarge, ok := errors.AsType[*TooLargeError](err); !ok || tooLarge.Size != 5 || string(tooLarge.Head) != "12345" {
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
		if won := bytes.Equal(content, fmt.Append(nil, i)); won && err != nil || !won && !errors.Is(err, fs.ErrExist) {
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
