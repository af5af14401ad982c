//go:build unix

package benchmarks

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/testkit"
)

const bytesPerMiB = 1 << 20

// programs holds the paths of assay and of the two programs in testdata.
type programs struct{ assay, empty, peak string }

// buildPrograms builds with the settings of a release.
func buildPrograms(b *testing.B) programs {
	folder := b.TempDir()
	command := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", folder,
		testkit.Repo("cmd", "assay"), "./testdata/empty", "./testdata/peak")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return programs{
		assay: filepath.Join(folder, "assay"),
		empty: filepath.Join(folder, "empty"),
		peak:  filepath.Join(folder, "peak"),
	}
}

// compare alternates the work with its baseline, and reports their median times and the ratio.
func compare(b *testing.B, goal target, work, baseline func()) {
	var workTimes, baselineTimes []time.Duration
	for b.Loop() {
		workTimes = append(workTimes, timeOf(work))
		baselineTimes = append(baselineTimes, timeOf(baseline))
	}
	workMedian := medianMilliseconds(workTimes)
	baselineMedian := medianMilliseconds(baselineTimes)
	b.ReportMetric(0, "ns/op") // hides the usual figure, which would be the sum of the two
	b.ReportMetric(workMedian, "assay-ms")
	b.ReportMetric(baselineMedian, "baseline-ms")
	report(b, "ratio", workMedian/baselineMedian, goal.ratio)
}

func timeOf(step func()) time.Duration {
	start := time.Now()
	step()
	return time.Since(start)
}

func medianMilliseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// commandStep returns a step that runs a program, which must exit with the given code.
func commandStep(b *testing.B, exitCode int, program string, args ...string) func() {
	return func() {
		command := exec.Command(program, args...)
		err := command.Run()
		if command.ProcessState.ExitCode() != exitCode {
			b.Fatalf("%v: %v, want exit %d", command, err, exitCode)
		}
	}
}

// sha256sumStep returns a step that hashes every file in a folder.
func sha256sumStep(b *testing.B, folder string) func() {
	return commandStep(b, 0, "find", folder, "-type", "f", "-exec", testkit.Program(b, "sha256sum"), "{}", "+")
}

// reportPeak runs assay once, and reports its peak memory. stdin may be nil.
func (p programs) reportPeak(b *testing.B, goal target, stdin io.Reader, args ...string) {
	command := exec.Command(p.peak, append([]string{p.assay}, args...)...)
	command.Stdin = stdin
	output, err := command.Output()
	if err != nil {
		b.Fatal(err)
	}
	peak, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	if err != nil {
		b.Fatal(err)
	}
	report(b, "peak-MiB", peak/bytesPerMiB, goal.peakMiB)
}
