package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// ReplaceFolder makes target a copy of source that no other user can read, as a registry's keys must be.
func ReplaceFolder(t testing.TB, target, source string) {
	t.Helper()
	makePrivate := func(path string, _ os.DirEntry, _ error) error { return os.Chmod(path, 0o700) }
	err := os.RemoveAll(target)
	if err == nil {
		err = os.CopyFS(target, os.DirFS(source))
	}
	if err == nil {
		err = filepath.WalkDir(target, makePrivate)
	}
	if err != nil {
		t.Fatal(err)
	}
}
