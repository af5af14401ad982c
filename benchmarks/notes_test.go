//go:build unix

package benchmarks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sealFolderTarget is for 10,000 notes, beside copying them with each file synced.
var sealFolderTarget = target{ratio: 3}

func BenchmarkSealFolder(b *testing.B) {
	const count = 10_000
	p := buildPrograms(b)
	notes := b.TempDir()
	text := strings.Repeat("The gauge at the [[weir]] read low at dawn, and rose by noon, as it did last week.\n\n", 24)
	for i := range count {
		front := fmt.Sprintf("---\ntitle: Day %d\ndate: 2024-01-05\ntags: [river, log]\ndraft: false\n---\n\n", i)
		writeNumbered(b, notes, i, ".md", []byte(front+text))
	}

	sealArguments := func() []string {
		return []string{"knobe", "create", notes, "--license", "CC0", "--output-dir", b.TempDir()}
	}
	sealAll := func() { commandStep(b, 0, p.assay, sealArguments()...)() }
	copyAll := func() {
		if err := copySynced(notes, b.TempDir()); err != nil {
			b.Fatal(err)
		}
	}
	compare(b, sealFolderTarget, sealAll, copyAll)
	p.reportPeak(b, sealFolderTarget, nil, sealArguments()...)
}

// copySynced copies a folder one file at a time, and syncs each.
func copySynced(from, to string) error {
	source := os.DirFS(from)
	return fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, path), 0o777)
		}
		data, err := fs.ReadFile(source, path)
		if err != nil {
			return err
		}
		file, err := os.Create(filepath.Join(to, path))
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Sync(), file.Close())
	})
}
