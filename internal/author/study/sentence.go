package study

import (
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/internal/stats/apa"
	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

const standInCaution = "the name of a group or of the outcome reads like a figure, so the sentence has plain words " +
	"in its place; give it another label"

// addForPaper words the Record's own figures, unless exact arithmetic has shown them to be off.
func (d *Draft) addForPaper(sample Sample, test welch.Result) {
	if slices.ContainsFunc(d.Findings, isAboutExactness) {
		exact, failure := welch.Exact(sample.values())
		if failure != welch.None {
			return
		}
		test = exact
	}
	sentence, hasOwnNames := sample.sentence(test)
	if !hasOwnNames {
		d.Cautions = append(d.Cautions, standInCaution)
	}
	d.ForPaper = []string{sentence}
	if scope := sample.scope(); scope != "" {
		d.ForPaper = append(d.ForPaper, scope)
	}
}

// sentence returns a sentence that an editor's check of printed results will pass.
//
// A name such as "t(3) = 1" or "n = 5" would be read as part of the result, by that check and by
// people too. So the sentence is checked here, and as few names as possible give way to plain words.
func (s Sample) sentence(test welch.Result) (sentence string, hasOwnNames bool) {
	const plainOutcome = "the outcome"
	plainGroups := [2]string{"The first group", "the second group"}
	groups := [2]string{s.Groups[0].Label, s.Groups[1].Label}
	candidates := []string{
		apa.Sentence(groups, s.Outcome, test),
		apa.Sentence(groups, plainOutcome, test),
		apa.Sentence(plainGroups, s.Outcome, test),
		apa.Sentence(plainGroups, plainOutcome, test),
	}

	record, _ := nomue.Create(s.Study) // it cannot fail, since the real Record was made from the same study
	for i, candidate := range candidates {
		if passesAsPrinted(candidate, record) {
			return candidate, i == 0
		}
	}
	return candidates[0], true // the names are not the cause
}

// passesAsPrinted checks a sentence as the front ends show it.
func passesAsPrinted(sentence string, record []byte) bool {
	excerpt, err := verify.ReadExcerpt(printable.Escape(sentence))
	if err != nil {
		return false
	}
	result := verify.Bytes(context.Background(), "", record, verify.Policy{Paper: excerpt})
	if len(result.Printed) != 1 || result.Printed[0].Status != verify.Passed {
		return false
	}
	// A name that looks like mark-up could hide the end of the sentence, where p is.
	return slices.ContainsFunc(result.Printed[0].Figures, func(f verify.PrintedFigure) bool { return f.Name == "p" })
}

// scope tells a paper's reader which rows the result covers. It is empty if it covers the whole table.
func (s Sample) scope() string {
	var choices, clauses []string
	for _, choice := range s.Choices {
		choices = append(choices, choice.String())
	}
	if len(choices) > 0 {
		clauses = append(clauses, "covers the rows with "+strings.Join(choices, " and with "))
	}
	if s.MissingOutcomes {
		clauses = append(clauses, "leaves out "+printable.Count(len(s.missing), "missing outcome"))
	}
	if len(clauses) == 0 {
		return ""
	}
	return "The analysis " + strings.Join(clauses, ", and ") + "."
}
