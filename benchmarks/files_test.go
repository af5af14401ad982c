//go:build unix

package benchmarks

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

func BenchmarkColdStart(b *testing.B) {
	p := buildPrograms(b)
	for _, name := range []string{"notes.knobe.md", "seedlings.json"} {
		b.Run(name, func(b *testing.B) {
			path := testkit.Repo("examples", name)
			compare(b, coldStartTarget, commandStep(b, 0, p.assay, "verify", path), commandStep(b, 0, p.empty))
			p.reportPeak(b, coldStartTarget, nil, "verify", path)
		})
	}
}

// measureInProcess compares all that "assay verify" does to a file that it has read with hashing that file.
func (p programs) measureInProcess(b *testing.B, goal target, name string, data []byte) {
	check := func() {
		file := verify.Bytes(b.Context(), name, data, verify.Policy{OmitSHA256: true})
		if file.Gate != verify.Pass {
			b.Fatalf("the gate is %s: %v", file.Gate, file.Findings)
		}
	}
	compare(b, goal, check, func() { sha256.Sum256(data) })
	b.ReportMetric(float64(len(data))/bytesPerMiB, "input-MiB")
	p.reportPeak(b, goal, nil, "verify", testkit.Write(b, b.TempDir(), name, data))
}

// A sizedTarget is the target of a benchmark at one size.
type sizedTarget struct {
	count int
	goal  target
}

// Ten times the largest Record is over the limit, so a smaller size shows the scaling.
func BenchmarkRecord(b *testing.B) {
	p := buildPrograms(b)
	for _, size := range []sizedTarget{{1000, noTarget}, {10_000, recordTarget}} {
		b.Run(fmt.Sprint(size.count), func(b *testing.B) {
			p.measureInProcess(b, size.goal, "r.json", largeRecord(b, size.count))
		})
	}
}

func BenchmarkKnobe(b *testing.B) {
	const english = "The gauge at the weir read low at dawn, and rose by noon - as it did last week.\n\n"
	const japanese = "堰の水位計は夜明けに低く、正午までに上昇した。先週と同じである。\n\n"
	p := buildPrograms(b)
	for _, size := range []struct {
		name, line string
		bytes      int
		goal       target
	}{
		{"10MB", english, 10e6, knobeTarget},
		{"10MB-Japanese", japanese, 10e6, knobeTarget},
		{"60MB", english, 60e6, noTarget},
	} {
		b.Run(size.name, func(b *testing.B) {
			body := strings.Repeat(size.line, size.bytes/len(size.line))
			p.measureInProcess(b, size.goal, "k.knobe.md", seal(b, "Log", body).Bytes())
		})
	}
}

// Ten times each usual size is past a limit, so this measures how quick the refusal is.
func BenchmarkOverTheLimit(b *testing.B) {
	p := buildPrograms(b)
	for _, format := range []struct {
		name     string
		bytes    int
		exitCode int
	}{
		{"nomue", 10 * nomue.MaxSize, 4},
		{"knobe", 100e6, 2},
	} {
		b.Run(format.name, func(b *testing.B) {
			path := testkit.Write(b, b.TempDir(), "file", make([]byte, format.bytes))
			args := []string{format.name, "verify", path}
			compare(b, noTarget, commandStep(b, format.exitCode, p.assay, args...), commandStep(b, 0, p.empty))
			p.reportPeak(b, noTarget, nil, args...)
		})
	}
}

// Half of the files are Records, and half are KNOBEs.
func BenchmarkFolder(b *testing.B) {
	p := buildPrograms(b)
	note := testkit.Example(b, "notes.knobe.md")
	record := testkit.Example(b, "seedlings.json")
	for _, size := range []sizedTarget{{10_000, folderTarget}, {100_000, noTarget}} {
		b.Run(fmt.Sprint(size.count), func(b *testing.B) {
			folder := b.TempDir()
			for i := 0; i < size.count; i += 2 {
				writeNumbered(b, folder, i, "-notes.knobe.md", note)
				writeNumbered(b, folder, i+1, "-seedlings.json", record)
			}
			compare(b, size.goal, commandStep(b, 0, p.assay, "verify", folder), sha256sumStep(b, folder))
			p.reportPeak(b, size.goal, nil, "verify", folder)
		})
	}
}
