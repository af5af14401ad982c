// Package apa words a Welch t-test as a sentence for a paper, in the style of the
// American Psychological Association.
package apa

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/stats/welch"
)

// significanceLevel goes with the 95% interval of a [welch.Result].
const significanceLevel = 0.05

// Sentence reports a test of the first group minus the second.
//
// If p is not below .05, it says that the groups did not differ significantly. It never says that they are equal.
func Sentence(groups [2]string, outcome string, test welch.Result) string {
	scale := scaleFor(test.StandardError)
	claim := "differed in %s by %s"
	if test.P >= significanceLevel {
		claim = "did not differ significantly in %s, with a difference of %s"
	}
	return fmt.Sprintf("%s and %s %s, 95%% CI [%s, %s], Welch's t(%s) = %s, p %s.",
		describeGroup(groups[0], test.Groups[0], scale),
		describeGroup(groups[1], test.Groups[1], scale),
		fmt.Sprintf(claim, onOneLine(outcome), scale.format(test.Estimate)),
		scale.formatNonzero(test.Lower), scale.formatNonzero(test.Upper),
		formatDF(test.DF), formatT(test.T), formatP(test.P))
}

func describeGroup(label string, group welch.Summary, scale scale) string {
	if !strings.ContainsFunc(label, unicode.IsLetter) {
		label = "Group " + label // a bare 0 or 1 would read as a figure
	}
	deviation := math.Sqrt(group.Variance)
	return fmt.Sprintf("%s (M = %s, SD = %s, n = %d)",
		onOneLine(label), scale.format(group.Mean), scale.formatNonzero(deviation), group.N)
}

// onOneLine is for names from a spreadsheet, whose cells may hold line breaks.
func onOneLine(name string) string { return strings.Join(strings.Fields(name), " ") }
