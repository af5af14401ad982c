//go:build unix

package benchmarks

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

// The files form chains 10,000 deep, and all share one title.
func BenchmarkLineage(b *testing.B) {
	p := build(b)
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			folder := b.TempDir()
			var last *knobe.File
			for i := range count {
				draft := knobe.Draft{Title: "Link", License: "CC0", Body: fmt.Sprint("Number ", i)}
				var err error
				if i%10_000 == 0 {
					last, err = knobe.Create(draft)
				} else {
					last, err = knobe.Transform(draft, knobe.Derivation{Originals: []*knobe.File{last}})
				}
				if err != nil {
					b.Fatal(err)
				}
				testkit.Write(b, filepath.Join(folder, fmt.Sprint(i/1000)), fmt.Sprint(i, ".knobe.md"), last.Bytes())
			}
			compare(b, running(b, 0, p.assay, "knobe", "lineage", folder), hashing(b, folder))
			p.reportPeak(b, nil, "knobe", "lineage", folder)
		})
	}
}
