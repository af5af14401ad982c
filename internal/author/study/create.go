package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

// A Design is what the author states about a study, since no table can show it.
type Design struct {
	// Independent and UnitType are as in [nomue.Study].
	Independent bool
	UnitType    string
	// OutcomeLabel may say what was measured, in place of the column's name.
	OutcomeLabel string
}

// A Draft is a new Record that is not yet saved, with what its author should be told.
// Its texts quote the table, and are not escaped.
type Draft struct {
	Record []byte
	Digest string
	// Summary says what was read, what was left out and what the test gives, a line for each.
	Summary []string
	// Cautions are warnings about the Record, as opposed to the table.
	Cautions []string
	// Findings explain the cautions that concern arithmetic.
	Findings []verify.Finding
	// ForPaper is the result as a sentence in APA style, and then a line on the rows that it covers if
	// any were left out. It is empty if the test is nothing but rounding noise.
	ForPaper []string
}

// Create makes a Record of the study in a table. The warnings are those of [Read].
func Create(data []byte, layout Layout, design Design) (draft Draft, warnings []string, err error) {
	sample, warnings, err := Read(data, layout)
	if err != nil {
		return Draft{}, warnings, err
	}
	sample.Independent = design.Independent
	sample.UnitType = design.UnitType
	sample.Outcome = cmp.Or(design.OutcomeLabel, sample.Outcome)
	for i, label := range layout.Labels {
		sample.Groups[i].Label = label
	}
	record, err := nomue.Create(sample.Study)
	if err != nil {
		return Draft{}, warnings, err
	}

	result := nomue.Verify(record)
	findings := slices.DeleteFunc(verify.ExplainRecord(record, result), isAboutMissingOutcomes)
	test, _ := welch.Test(sample.values()) // it cannot fail, since the Record was made from it
	draft = Draft{
		Record:   record,
		Digest:   result.Report.RecordReference.ContentDigest,
		Summary:  sample.summarize(test),
		Cautions: sample.cautions(findings),
		Findings: findings,
	}
	draft.addForPaper(sample, test)
	return draft, warnings, nil
}

// isAboutMissingOutcomes picks out the findings that the author has asked for. Any others concern arithmetic.
func isAboutMissingOutcomes(finding verify.Finding) bool {
	return finding.Code == verify.CodeInadmissible || finding.Code == verify.CodeArithmeticHolds
}

// isAboutExactness tells a finding that the declared figures are off from one about another verifier.
func isAboutExactness(finding verify.Finding) bool {
	return finding.Code != verify.CodeReferenceDisagrees
}

func (s Sample) values() [2][]float64 { return [2][]float64{s.Groups[0].Values, s.Groups[1].Values} }

func (s Sample) summarize(test welch.Result) []string {
	lines := append([]string{fmt.Sprintf("outcome: %q", s.Outcome)}, s.describeChoices()...)
	if s.MissingOutcomes {
		lines = append(lines, "dropped "+s.describeMissing())
	}
	first, second := s.Groups[0], s.Groups[1]
	return append(lines,
		fmt.Sprintf("group order: %q (n = %d) minus %q (n = %d)",
			first.Label, len(first.Values), second.Label, len(second.Values)),
		fmt.Sprintf("difference %.5g, 95%% interval %.5g to %.5g; t = %.5g, df = %.5g, p = %.4g",
			test.Estimate, test.Lower, test.Upper, test.T, test.DF, test.P))
}

func (s Sample) cautions(findings []verify.Finding) []string {
	var cautions []string
	if len(s.Choices) > 0 {
		cautions = append(cautions, choicesWarning)
	}
	if s.MissingOutcomes {
		cautions = append(cautions, "the Record declares that outcomes are missing, so the protocol will call it "+
			"inadmissible; assay's check will fail it too, with a note that its arithmetic holds")
	}
	for _, finding := range findings {
		if isAboutExactness(finding) {
			cautions = append(cautions, "exact arithmetic disagrees with the figures that the protocol requires")
		} else {
			cautions = append(cautions, "nomue-verifier 0.2.1-rc.0 may fail this Record")
		}
	}
	return cautions
}
