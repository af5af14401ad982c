//go:build unix

package benchmarks

import (
	"fmt"
	"testing"

	"github.com/assay/assay/knobe"
)

// The files form long chains, and all share one title.
func BenchmarkLineage(b *testing.B) {
	const chainLength = 10_000
	p := buildPrograms(b)
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			folder := b.TempDir()
			var originals []*knobe.File
			for i := range count {
				if i%chainLength == 0 {
					originals = nil
				}
				file := seal(b, "Link", fmt.Sprint("Number ", i), originals...)
				writeNumbered(b, folder, i, ".knobe.md", file.Bytes())
				originals = []*knobe.File{file}
			}
			compare(b, noTarget, commandStep(b, 0, p.assay, "knobe", "lineage", folder), sha256sumStep(b, folder))
			p.reportPeak(b, noTarget, nil, "knobe", "lineage", folder)
		})
	}
}
