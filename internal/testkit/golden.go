package testkit

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Golden compares output with the file at path, which pins what a release gave.
// With ASSAY_UPDATE_GOLDEN set, it writes the file instead. Read the diff before you
// commit it: a member or a flag may be added, but none may change or go.
func Golden(t testing.TB, path string, output []byte) {
	t.Helper()
	if os.Getenv("ASSAY_UPDATE_GOLDEN") != "" {
		Write(t, filepath.Dir(path), filepath.Base(path), output)
		return
	}
	got := strings.Split(string(output), "\n")
	want := strings.Split(string(Read(t, path)), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s, line %d:\n got: %s\nwant: %s\n"+
				"If the change is meant, run the test with ASSAY_UPDATE_GOLDEN=1.",
				path, i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: got %d lines, want %d", path, len(got), len(want))
	}
}

// Indented lays JSON out one member to a line, so that a golden file's diff can be read.
// It keeps the order of the members and the spelling of every value.
func Indented(t testing.TB, data []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := json.Indent(&out, bytes.TrimSpace(data), "", "  "); err != nil {
		t.Fatalf("%v in %.200s", err, data)
	}
	out.WriteByte('\n')
	return out.Bytes()
}
