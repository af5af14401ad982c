package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

// Explanation returns findings as the text that goes beside a protocol's own output.
func Explanation(findings []verify.Finding, colour bool) string {
	if len(findings) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("assay's findings, which are not part of the protocol's verdict:\n")
	text := Text{Out: &out, Colour: colour}
	text.Findings("  ", Abridge(findings))
	return out.String()
}

// Abridge keeps a long list of findings readable: past the first few, only new codes are listed.
func Abridge(findings []verify.Finding) []verify.Finding {
	const enough = 16
	kept := make([]verify.Finding, 0, len(findings))
	lastKept := map[verify.Code]int{}
	omitted := map[verify.Code]int{}
	for _, finding := range findings {
		if _, listed := lastKept[finding.Code]; listed && len(kept) >= enough {
			omitted[finding.Code]++
			continue
		}
		lastKept[finding.Code] = len(kept)
		kept = append(kept, finding)
	}
	for code, count := range omitted {
		kept[lastKept[code]].Message += fmt.Sprintf(" (assay verify lists %d more with this code)", count)
	}
	return kept
}

// RecordSummary writes the nomue protocol's summary for people.
func RecordSummary(out io.Writer, result *nomue.Result) {
	if refusal := result.Refusal; refusal != nil {
		fmt.Fprintf(out, "refused (%s): %s\n", refusal.Kind, printable.Escape(refusal.Message))
		return
	}
	for _, c := range result.Report.Checks() {
		line := strings.TrimSpace(fmt.Sprintf("%s: %s %s", c.Name(), c.Execution, c.Outcome))
		if len(c.ReasonCodes) > 0 {
			line += " [" + strings.Join(c.ReasonCodes, ", ") + "]"
		}
		fmt.Fprintln(out, line)
	}
	boundary := result.Report.GuaranteeBoundary
	fmt.Fprintln(out, "scientific_validity:", boundary.ScientificValidity)
	fmt.Fprintln(out, "declaration_truth:", boundary.DeclarationTruth)
	fmt.Fprintln(out, "distributional_model_validity:", boundary.DistributionalModelValidity)
	fmt.Fprintln(out, "causal_interpretation:", boundary.CausalInterpretation)
	fmt.Fprintln(out, "standardized_effect_size:", boundary.StandardizedEffectSize)
}

// KnobeReport writes the KNOBE protocol's plain report.
func KnobeReport(out io.Writer, file *knobe.File) {
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(out, "%-18s %s\n", name+":", printable.Value(value))
		}
	}
	for _, name := range []string{"title", "spec_version", "quarantine_status", "privacy_level"} {
		value, _ := file.Field(name)
		row(name, value)
	}
	v := file.Verdict
	row("stored hash", strings.Trim(string(v.Stored), `"`))
	row("computed hash", string(v.Computed))
	row("state", string(v.State))
	row("body verified", string(v.BodyVerified))
	if v.MultipleBlocks {
		row("blocks", fmt.Sprintf("%d, of which number %d was used", v.BlockCount, v.BlockUsed))
	}
	row("conformance", string(v.Conformance))
	for _, issue := range v.Issues {
		fmt.Fprintf(out, "  - %s\n", issue)
	}
	fmt.Fprintln(out, "\nA matching seal shows integrity, not truth or authorship: "+
		"anyone can edit a file and seal it again.")
}
