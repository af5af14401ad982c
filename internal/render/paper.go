package render

import (
	"fmt"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// unbackedHeading says how many of a paper's t-tests no Record backs. It is "" if there are none.
func unbackedHeading(paper *verify.PaperSummary) string {
	if paper == nil || paper.Unbacked == 0 {
		return ""
	}
	name := printable.Escape(paper.Path)
	if paper.Path == "-" {
		name = "the paper"
	}
	verb := "are"
	if paper.Unbacked == 1 {
		verb = "is"
	}
	heading := fmt.Sprintf("In %s, %d of %s %s backed by no Record",
		name, paper.Unbacked, printable.Count(paper.Tests, "t-test"), verb)
	if listed := len(paper.UnbackedTests); listed < paper.Unbacked {
		heading += fmt.Sprintf(" (the first %d are listed)", listed)
	}
	return heading
}

// Unbacked lists the t-tests of a paper that no Record backs.
func (t *Text) Unbacked(paper *verify.PaperSummary) {
	heading := unbackedHeading(paper)
	if heading == "" {
		return
	}
	fmt.Fprintln(t.Out, heading+":")
	for _, test := range paper.UnbackedTests {
		fmt.Fprintf(t.Out, "  - %s: %s\n", test.Place, printable.Escape(test.Text))
	}
}
