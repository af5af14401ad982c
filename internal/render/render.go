// Package render writes reports for people and programs. It escapes whatever came
// from a file for the place where it lands.
package render

import (
	"fmt"
	"slices"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// A Writer takes a report one file at a time, so that a large run needs little memory.
// It returns no errors: give it a buffered output, which keeps any write error for its owner.
type Writer interface {
	File(*verify.Result)
	End(verify.Summary)
}

// Counts puts a summary in one sentence.
func Counts(s verify.Summary) string {
	text := fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed)
	if s.Unchecked > 0 {
		text += fmt.Sprintf(", %d could not be checked", s.Unchecked)
	}
	if s.Skipped > 0 {
		text += "; " + printable.Count(s.Skipped, "other file") + " skipped"
	}
	if s.Reported() == 0 {
		text += "; checking nothing is a failure"
	}
	return text + "."
}

// outOfScope gathers, without repeats, the questions that a run's results leave unanswered.
type outOfScope []string

func (questions *outOfScope) add(result *verify.Result) {
	for _, check := range result.Checks {
		if check.OutOfScope && !slices.Contains(*questions, check.Summary) {
			*questions = append(*questions, check.Summary)
		}
	}
}
