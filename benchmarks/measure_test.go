//go:build unix

package benchmarks

import (
	"errors"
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

// programs are built as a release is.
type programs struct{ assay, empty, peak string }

func build(b *testing.B) programs {
	folder := b.TempDir()
	command := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", folder, testkit.Repo("cmd", "assay"), "./testdata/empty", "./testdata/peak")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return programs{filepath.Join(folder, "assay"), filepath.Join(folder, "empty"), filepath.Join(folder, "peak")}
}

// compare alternates the work with its baseline, and reports their medians and the ratio.
func compare(b *testing.B, work, baseline func()) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, step := range []func(){work, baseline} {
			start := time.Now()
			step()
			times[i] = append(times[i], time.Since(start))
		}
	}
	var median [2]float64
	for i := range times {
		slices.Sort(times[i])
		median[i] = times[i][len(times[i])/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median[0], "assay-ms")
	b.ReportMetric(median[1], "baseline-ms")
	b.ReportMetric(median[0]/median[1], "ratio")
}

// running returns a step that runs a command, which must exit with the given code.
func running(b *testing.B, exitCode int, command ...string) func() {
	return func() {
		err := exec.Command(command[0], command[1:]...).Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); (err != nil || exitCode != 0) && (!ok || exit.ExitCode() != exitCode) {
			b.Fatalf("%v: %v, want exit %d", command, err, exitCode)
		}
	}
}

func (p programs) reportPeak(b *testing.B, stdin io.Reader, args ...string) {
	command := exec.Command(p.peak, append([]string{p.assay}, args...)...)
	command.Stdin = stdin
	output, err := command.Output()
	peak, parseErr := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	if err := errors.Join(err, parseErr); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(peak/(1<<20), "peak-MiB")
}
