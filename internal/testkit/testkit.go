// Package testkit holds what tests in several packages need. No product code imports it.
package testkit

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"pgregory.net/rapid"
)

// Repo returns a path inside the checkout.
func Repo(parts ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "..", ".."}, parts...)...)
}

// Corpus returns a path in the conformance corpus, which holds other people's
// material and so lies beside the checkout. The test is skipped where there is no such
// material. Where there is, a missing part fails the test, so that none is skipped unseen.
func Corpus(t testing.TB, parts ...string) string {
	t.Helper()
	// .ci/run sets the variable, so that it and the tests agree on whether there is a corpus.
	folder := os.Getenv("ASSAY_TEST_CORPUS")
	if folder == "" {
		folder = Repo("..", "shared", "corpus")
		if _, err := os.Stat(filepath.Dir(folder)); err != nil {
			t.Skip("the conformance corpus is not beside the checkout")
		}
	}
	path := filepath.Join(append([]string{folder}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("the conformance corpus is incomplete: %v", err)
	}
	return path
}

// Missing skips a test that needs more than Go. Under .ci/run, which installs
// everything, it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("ASSAY_TEST_ALL") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Program returns the path of an installed program, or calls [Missing].
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on the PATH")
	}
	return path
}

// Binary returns the assay binary: the one that ASSAY_TEST_BINARY names, or a fresh build.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("ASSAY_TEST_BINARY"); path != "" {
		return path
	}
	path := filepath.Join(t.TempDir(), "assay")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/assay")
	build.Dir = Repo()
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building assay: %v\n%s", err, output)
	}
	return path
}

// Read returns a file's content.
func Read(t testing.TB, parts ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Write creates a file, with its folders, and returns its path.
func Write(t testing.TB, folder, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Rows decodes a JSON Lines file that must not be empty.
func Rows[Row any](t testing.TB, path string) []Row {
	t.Helper()
	var rows []Row
	for line := range bytes.Lines(Read(t, path)) {
		rows = append(rows, JSON[Row](t, line))
	}
	if len(rows) == 0 {
		t.Fatalf("%s is empty", path)
	}
	return rows
}

// JSON decodes one value.
func JSON[T any](t testing.TB, data []byte) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %.200s", err, data)
	}
	return value
}

// Replace swaps the first occurrence of old, and fails if there is none, so that
// a tampered twin cannot silently equal its original.
func Replace(t testing.TB, data []byte, old, replacement string) []byte {
	t.Helper()
	if !bytes.Contains(data, []byte(old)) {
		t.Fatalf("%q is not in the sample", old)
	}
	return bytes.Replace(data, []byte(old), []byte(replacement), 1)
}

// Property checks a property with a fixed seed, unless -rapid.seed gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, setting := range map[string]string{"rapid.seed": "20261225", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(setting); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Example returns one of the samples in examples/.
func Example(t testing.TB, name string) []byte {
	t.Helper()
	return Read(t, Repo("examples", name))
}

// EachCorpus runs test on the package's own testdata, and again on the protocol's
// whole corpus if that is present.
func EachCorpus(t *testing.T, protocol string, test func(t *testing.T, folder string)) {
	t.Run("testdata", func(t *testing.T) { test(t, "testdata") })
	t.Run("corpus", func(t *testing.T) { test(t, Corpus(t, protocol)) })
}
