package verify

import (
	"fmt"
	"strings"

	"github.com/assay/assay/internal/stats/printed"
	"github.com/assay/assay/internal/sys/printable"
)

// checkPrinted compares the file with [Policy.Paper], if that is set.
// It runs for a file of every kind, so that none can pass without being compared.
func (e *examination) checkPrinted() {
	if e.policy.Paper == nil || e.Format == Unknown {
		return // a file of unknown format is unchecked already
	}
	if e.Format != Nomue {
		e.addCheck(CheckPrinted, Failed, "it has no observations to compare a printed result with")
		e.addFinding(CodeNotARecord, "only a Record has observations, so this file backs no printed result",
			"Give the study's Record, and check this file on its own.")
		return
	}
	study, ok := studyOf(e.Content.Observations())
	if !ok {
		// The fault that is in the way has its own error.
		e.addCheck(CheckPrinted, NotChecked, "there is no test to compare with")
		return
	}
	check := printedCheck{examination: e, paper: e.policy.Paper, study: study}
	check.report(check.paper.results.Match(study))
}

// FailsOnlyAsNotARecord reports whether a file would have passed without [Policy.Paper], and is not a Record.
// A walk of a folder can skip such a file, and still report one that is broken.
func (p Policy) FailsOnlyAsNotARecord(result *Result) bool {
	isNotARecord := false
	for _, finding := range result.Findings {
		switch {
		case finding.Code == CodeNotARecord:
			isNotARecord = true
		case finding.Severity == Error, finding.Severity == Warning && p.Strict:
			return false
		}
	}
	return isNotARecord
}

const adviceOnAMatch = "Read the sentence: its figures were compared, but not what it says of them."

// A printedCheck reports what a paper prints of one Record.
type printedCheck struct {
	*examination
	paper *Paper
	study *printed.Study
}

func (c printedCheck) report(match printed.Match) {
	c.reportEach(match.Wrong, c.reportWrong)
	c.reportEach(match.Correct, c.reportCorrect)
	c.reportEach(match.Students, c.reportStudents)
	c.reportEach(match.Doubtful, c.reportDoubtful)
	switch {
	case len(match.Wrong) > 0:
		c.addCheck(CheckPrinted, Failed, "a printed figure is not the one that the observations give")
	case len(match.Correct) == 0:
		c.addCheck(CheckPrinted, Failed, "its result was not found")
		c.reportNotFound(match)
	default:
		var rows []printed.Row
		for _, test := range match.Correct[:min(len(match.Correct), maxListedAlike)] {
			rows = append(rows, c.paper.results.Review(c.study, test).Rows...)
		}
		compared := comparedIn(rows)
		c.addCheck(CheckPrinted, Passed, "the observations give the printed "+compared)
		c.Headline += "; printed result matches (" + compared + ")"
	}
	if match.IsShared {
		c.addFinding(CodePrintedShared,
			c.paper.where(c.paper.quote(match.Correct[0]))+" fits a Record with other observations just as well, "+
				"and can report only one of them",
			"Ask the author which study it reports, and where the other is printed.")
	}
	c.reportLimits()
}

// reportEach reports the first few tests. The finding of the last of them says how many more there are.
func (c printedCheck) reportEach(tests []*printed.Test, report func(Printing, printed.Review)) {
	for i, test := range tests[:min(len(tests), maxListedAlike)] {
		review := c.paper.results.Review(c.study, test)
		added := len(c.Findings)
		report(newPrinting(c.paper.quote(test), review, c.Content.Observations()), review)
		if unlisted := len(tests) - maxListedAlike; i == maxListedAlike-1 && unlisted > 0 && added < len(c.Findings) {
			c.Findings[added].standFor(1 + unlisted)
		}
	}
}

func (c printedCheck) reportWrong(printing Printing, _ printed.Review) {
	c.Printed = append(c.Printed, printing)
	message := fmt.Sprintf("%s has “%s”: %s", c.paper.where(printing.Quotation), printing.Text, printing.differences())
	if printing.Explanation != "" {
		message += ". " + strings.TrimSuffix(printing.Explanation, ".")
	}
	c.addFinding(CodePrintedMismatch, message,
		"Have the figures corrected. If this is another test than the Record's, give that test's Record too.")
}

func (c printedCheck) reportCorrect(printing Printing, review printed.Review) {
	c.Printed = append(c.Printed, printing)
	where := c.paper.where(printing.Quotation)
	// A right excerpt shows in the headline of a pass, which a Record with missing outcomes never gets.
	if !c.paper.isExcerpt || c.Content.Record == nil {
		message := fmt.Sprintf("%s prints this result: “%s”", where, printing.Sentence)
		c.addFinding(CodePrintedFound, message, adviceOnAMatch)
	}
	if review.HasOppositeSign {
		groups := c.Content.Observations().Groups
		message := fmt.Sprintf("%s has a t of the opposite sign: it is that of %.40q minus %.40q",
			where, groups[1].Label, groups[0].Label)
		c.addFinding(CodePrintedOppositeSign, message,
			"Papers order the groups freely. Check that the words name the right group as the higher one.")
	}
	if len(review.Uncompared) > 0 {
		message := where + " has other figures in or beside the result, which were not compared: " +
			listFigures(review.Uncompared)
		c.addFinding(CodePrintedInPart, message, "If they are part of this result, check them by eye.")
	}
	if review.HasUnnamedGroups {
		groups := c.Content.Observations().Groups
		message := fmt.Sprintf(
			"%s does not plainly say which mean is of %.40q and which of %.40q, so that was not compared",
			where, groups[0].Label, groups[1].Label)
		c.addFinding(CodePrintedInPart, message, "Check by eye that each mean stands with its own group.")
	}
}

// listFigures shows the first few, and counts the rest.
func listFigures(figures []string) string {
	const mostListed, longest = 12, 60
	var listed []string
	for _, figure := range figures[:min(len(figures), mostListed)] {
		listed = append(listed, printable.Cut(figure, longest))
	}
	if len(figures) > mostListed {
		listed = append(listed, fmt.Sprintf("and %d more", len(figures)-mostListed))
	}
	return strings.Join(listed, "; ")
}

func (c printedCheck) reportStudents(printing Printing, _ printed.Review) {
	message := fmt.Sprintf("%s also prints Student's equal-variance test, which the observations give too: “%s”",
		c.paper.where(printing.Quotation), printing.Text)
	c.addFinding(CodePrintedFound, message, adviceOnAMatch)
}

func (c printedCheck) reportDoubtful(printing Printing, _ printed.Review) {
	message := fmt.Sprintf("%s has “%s”, which resembles this result. If it is the same test, %s",
		c.paper.where(printing.Quotation), printing.Text, printing.differences())
	c.addFinding(CodePrintedDoubtful, message,
		"Read the sentence. If it reports another test, give that test's Record too.")
}

func (c printedCheck) reportNotFound(match printed.Match) {
	found := c.paper.results.TTests()
	fix := "Check that this is the Record's paper. If the result is in a picture, or is printed in a way that " +
		"was not understood, give its figures as a printed result instead."
	var message string
	switch {
	case c.paper.isExcerpt:
		message = "the text has too few figures to tell this Record's result from another"
	case strings.TrimSpace(c.paper.document.Text) == "":
		message = c.paper.title() + " has no text"
		fix = "Check the file. A scanned PDF has only pictures of its pages."
	case found == 0:
		message = "no t-test was found in " + c.paper.title()
	default:
		message = fmt.Sprintf("%s has %s, and none is this Record's", c.paper.title(), printable.Count(found, "t-test"))
	}
	if len(match.Vague) > 0 && !c.paper.isExcerpt {
		nearest := c.paper.quote(match.Vague[0])
		message += fmt.Sprintf("; “%s” at %s fits it, but has too few digits to tell it from another test",
			nearest.Text, nearest.Place)
		fix = "If that is this result, have its t printed with two decimals."
	} else if len(match.Others) > 0 {
		nearest := c.paper.quote(match.Others[0])
		message += fmt.Sprintf("; “%s” at %s is like it, but fits another Record better", nearest.Text, nearest.Place)
	}
	c.addFinding(CodePrintedNotFound, message+". The observations give "+c.study.String(), fix)
}

func (c printedCheck) reportLimits() {
	if c.paper.isExcerpt {
		return
	}
	c.leaveOut(CheckOtherTests,
		"other kinds of test in the paper, such as F, χ² or r, and any p that is printed without its test")
	if includes := c.paper.document.Includes; len(includes) > 0 {
		message := c.paper.title() + " takes text from other files, which were not read: " +
			printable.Value(strings.Join(includes, ", "))
		c.addFinding(CodePaperIncomplete, message, "Give the whole paper as one file, such as the text of its PDF.")
	}
}
