//go:build unix

package benchmarks

import "testing"

// A target bounds one piece of work. A zero field sets no bound.
type target struct {
	ratio   float64 // of its time to its baseline's
	peakMiB float64 // of resident memory, for the whole command
}

var (
	coldStartTarget = target{ratio: 8, peakMiB: 24}    // beside an empty Go program
	mcpCallTarget   = target{ratio: 8}                 // beside a ping
	recordTarget    = target{ratio: 6.7, peakMiB: 48}  // 5 MiB, beside SHA-256
	knobeTarget     = target{ratio: 1.8, peakMiB: 48}  // 10 MB, beside SHA-256
	folderTarget    = target{ratio: 2.7, peakMiB: 128} // 10,000 files, beside sha256sum

	// noTarget is for the sizes that only show how the work scales.
	noTarget = target{}
)

// folderReplyTargetKB bounds the first reply of verify_file about a folder of 300 files.
const folderReplyTargetKB = 12

// awkwardInputTarget is for an input of the given size, beside one that is a tenth as large.
func awkwardInputTarget(inputMiB float64) target {
	return target{ratio: 15, peakMiB: 96 + 25*inputMiB}
}

// report prints a figure and its upper bound, unless that is zero.
func report(b *testing.B, unit string, figure, bound float64) {
	b.Helper()
	b.ReportMetric(figure, unit)
	if bound == 0 {
		return
	}
	b.ReportMetric(bound, unit+"-target")
	if figure > bound {
		b.Logf("misses its target: %s is %.2f, and should be at most %.2f", unit, figure, bound)
	}
}
