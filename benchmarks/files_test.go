//go:build unix

package benchmarks

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

func BenchmarkColdStart(b *testing.B) {
	p := build(b)
	for _, name := range []string{"notes.knobe.md", "seedlings.json"} {
		b.Run(name, func(b *testing.B) {
			path := testkit.Repo("examples", name)
			compare(b, running(b, 0, p.assay, "verify", path), running(b, 0, p.empty))
			p.reportPeak(b, nil, "verify", path)
		})
	}
}

// inProcess measures all that "assay verify" does to a file once it is read.
func (p programs) inProcess(b *testing.B, name string, data []byte, want verify.Gate) {
	compare(b, func() {
		if file := verify.Bytes(b.Context(), name, data, verify.Policy{OmitSHA256: true}); file.Gate != want {
			b.Fatalf("the gate is %s: %v", file.Gate, file.Findings)
		}
	}, func() { sha256.Sum256(data) })
	b.ReportMetric(float64(len(data))/(1<<20), "input-MiB")
	p.reportPeak(b, nil, "verify", testkit.Write(b, b.TempDir(), name, data))
}

// largeRecord has long ids, which is how 10,000 observations come to fill 5 MiB.
func largeRecord(b *testing.B, observations int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	study := nomue.Study{Independent: true, UnitType: "unit", Outcome: "outcome"}
	for g, name := range []string{"a", "b"} {
		study.Groups[g] = nomue.Group{ID: strings.Repeat(name, 120), Label: name}
		for i := range observations / 2 {
			study.Groups[g].Values = append(study.Groups[g].Values, 50+10*random.NormFloat64())
			study.Units[g] = append(study.Units[g], fmt.Sprintf("%s%0226d", name, i))
		}
	}
	record, err := nomue.Create(study)
	if err != nil {
		b.Fatal(err)
	}
	return record
}

// Ten times the largest Record is over the limit, so the smaller size shows the scaling.
func BenchmarkRecord(b *testing.B) {
	p := build(b)
	for _, observations := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(observations), func(b *testing.B) { p.inProcess(b, "r.json", largeRecord(b, observations), verify.Pass) })
	}
}

func BenchmarkKnobe(b *testing.B) {
	p := build(b)
	const english = "The gauge at the weir read low at dawn, and rose by noon - as it did last week.\n\n"
	for _, size := range []struct {
		name, line string
		bytes      int
	}{
		{"10MB", english, 10e6},
		{"10MB-Japanese", "堰の水位計は夜明けに低く、正午までに上昇した。先週と同じである。\n\n", 10e6},
		{"60MB", english, 60e6},
	} {
		b.Run(size.name, func(b *testing.B) {
			file, err := knobe.Create(knobe.Draft{Title: "Log", License: "CC0", Body: strings.Repeat(size.line, size.bytes/len(size.line))})
			if err != nil {
				b.Fatal(err)
			}
			p.inProcess(b, "k.knobe.md", file.Bytes(), verify.Pass)
		})
	}
}

// Ten times each usual size is past a limit, so what counts there is how quick the refusal is.
func BenchmarkOverTheLimit(b *testing.B) {
	p := build(b)
	for name, size := range map[string]int{"nomue": 10 * nomue.MaxSize, "knobe": 100e6} {
		b.Run(name, func(b *testing.B) {
			path := testkit.Write(b, b.TempDir(), "file", make([]byte, size))
			exitCode := map[string]int{"nomue": 4, "knobe": 2}[name]
			compare(b, running(b, exitCode, p.assay, name, "verify", path), running(b, 0, p.empty))
			p.reportPeak(b, nil, name, "verify", path)
		})
	}
}

// Half of the files are Records, and half KNOBEs.
func BenchmarkFolder(b *testing.B) {
	p, names := build(b), []string{"notes.knobe.md", "seedlings.json"}
	samples := [][]byte{testkit.Example(b, names[0]), testkit.Example(b, names[1])}
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			folder := b.TempDir()
			for i := range count {
				testkit.Write(b, filepath.Join(folder, fmt.Sprint(i/1000)), fmt.Sprint(i, "-", names[i%2]), samples[i%2])
			}
			compare(b, running(b, 0, p.assay, "verify", folder), hashing(b, folder))
			p.reportPeak(b, nil, "verify", folder)
		})
	}
}

func hashing(b *testing.B, folder string) func() {
	return running(b, 0, "find", folder, "-type", "f", "-exec", testkit.Program(b, "sha256sum"), "{}", "+")
}
