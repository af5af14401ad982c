package registrytest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// FilesWith returns the files under a folder that hold a text.
//
// Closing a file drops this process's locks on it. So no other process may use a SQLite
// file there while this one has it open.
func FilesWith(t testing.TB, folder, text string) (files []string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(text)) {
			files = append(files, path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // a running database has just removed it
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
