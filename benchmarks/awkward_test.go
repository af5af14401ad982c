//go:build unix

package benchmarks

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// An awkwardInput is a file that is within every limit, but has a shape that invites
// quadratic time or outsized memory.
type awkwardInput struct {
	name     string
	fileName string
	format   string // of the report
	// content returns the file, with a length that is proportional to scale.
	content func(b *testing.B, scale int) []byte
}

var awkwardInputs = []awkwardInput{
	{"indentation", "a.knobe.md", "text", func(_ *testing.B, scale int) []byte {
		return []byte(strings.Repeat(" ", 3000*scale) + "x" + strings.Repeat("\n", 3000*scale))
	}},
	{"repeated-frontmatter-keys", "a.knobe.md", "text", func(b *testing.B, scale int) []byte {
		sealed := seal(b, strings.Repeat("a ", 1500*scale)+"z", "Text.").Bytes()
		return testkit.Replace(b, sealed, "---\n", "---\n"+strings.Repeat("title: x\n", 300*scale))
	}},
	{"many-parents", "a.knobe.md", "html", func(_ *testing.B, scale int) []byte {
		return knobeWithPayload(`"parents":[` + strings.Repeat("0,", 100_000*scale) + "0]")
	}},
	{"many-terms", "a.knobe.md", "html", func(_ *testing.B, scale int) []byte {
		var terms []string
		for i := range 20_000 * scale {
			terms = append(terms, fmt.Sprintf(`"ext-%06d":""`, i))
		}
		return knobeWithPayload(strings.Join(terms, ","))
	}},
	{"many-faults", "a.json", "json", func(b *testing.B, scale int) []byte {
		return bytes.ReplaceAll(largeRecord(b, 1000*scale), []byte(`"group_id"`), []byte(`"group_no"`))
	}},
}

// knobeWithPayload returns a KNOBE whose payload has the given members. The seal does not
// match, but the file is read and reported all the same.
func knobeWithPayload(members string) []byte {
	payload := `{"spec_version":"1.0","title":"T","payload_hash":"` + strings.Repeat("0", 64) + `",` + members + `}`
	const layout = "---\nspec_version: \"1.0\"\n---\n\nText.\n\n" +
		"-----BEGIN KNOBE B64-----\n%s\n-----END KNOBE B64-----\n"
	return fmt.Appendf(nil, layout, base64.StdEncoding.EncodeToString([]byte(payload)))
}

// The baseline of each input is the same input at a tenth of the size.
func BenchmarkAwkwardInput(b *testing.B) {
	p := buildPrograms(b)
	for _, input := range awkwardInputs {
		b.Run(input.name, func(b *testing.B) {
			argsFor := func(content []byte) []string {
				path := testkit.Write(b, b.TempDir(), input.fileName, content)
				return []string{"verify", "--format", input.format, path}
			}
			large := input.content(b, 10)
			largeArgs := argsFor(large)
			smallArgs := argsFor(input.content(b, 1))
			inputMiB := float64(len(large)) / bytesPerMiB
			goal := awkwardInputTarget(inputMiB)

			compare(b, goal, p.reportingStep(b, largeArgs), p.reportingStep(b, smallArgs))
			b.ReportMetric(inputMiB, "input-MiB")
			p.reportPeak(b, goal, nil, largeArgs...)
		})
	}
}

// reportingStep returns a step that runs assay, which may give any verdict but must print a report.
func (p programs) reportingStep(b *testing.B, args []string) func() {
	return func() {
		if output, err := exec.Command(p.assay, args...).Output(); len(output) == 0 {
			b.Fatalf("assay %v printed no report: %v", args, err)
		}
	}
}
