package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/sys/printable"
)

// maxPathWidth keeps one long path from pushing every line's verdict off the screen.
const maxPathWidth = 100

// Text is a [Writer] for a terminal. Colour only repeats what the words say.
type Text struct {
	Out    io.Writer
	Colour bool

	pathWidth int
	scope     scope
}

// Expect widens the path column for a file that may be reported.
func (t *Text) Expect(path string) {
	if w := displayWidth(printable.Escape(path)); w <= maxPathWidth {
		t.pathWidth = max(t.pathWidth, w)
	}
}

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
)

func (t *Text) paint(style, text string) string {
	if !t.Colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func formatName(format check.Format) string {
	switch format {
	case check.Nomue:
		return "Record"
	case check.Knobe:
		return "KNOBE"
	case check.Answer:
		return "Answer"
	}
	return "-"
}

// File writes one line, and any findings below it.
func (t *Text) File(file *check.File) {
	t.scope.add(file)
	gate := t.paint(green, "pass")
	switch file.Gate {
	case check.Fail:
		gate = t.paint(red, "FAIL")
	case check.Unchecked:
		gate = t.paint(yellow, "????")
	}
	path, headline := printable.Escape(file.Path), printable.Escape(file.Headline)
	if file.Gate == check.Unchecked {
		headline = "unchecked: " + headline
	}
	fmt.Fprintf(t.Out, "%s  %s%*s  %-6s  %s\n", gate, path, max(t.pathWidth-displayWidth(path), 0), "", formatName(file.Format), headline)
	t.Findings("      ", file.Findings)
}

// Findings writes each finding with its place. A fix that a run of them share is given once.
func (t *Text) Findings(indent string, findings []check.Finding) {
	for i, finding := range findings {
		style := map[check.Severity]string{check.Error: red, check.Warning: yellow, check.Note: dim}[finding.Severity]
		place := ""
		if at := finding.Place(); at != "" {
			place = " at " + printable.Value(at)
		}
		fmt.Fprintf(t.Out, "%s%s %s%s\n%s  %s\n", indent, t.paint(style, string(finding.Severity)), t.paint(bold, finding.Code), place,
			indent, printable.Escape(finding.Message))
		if i+1 == len(findings) || findings[i+1].Fix != finding.Fix {
			label := "Fix:"
			if finding.Severity == check.Note {
				label = "Next:"
			}
			fmt.Fprintf(t.Out, "%s  %s %s\n", indent, t.paint(dim, label), printable.Escape(finding.Fix))
		}
	}
}

// End writes the counts, and what the run did not check.
func (t *Text) End(summary check.Summary) {
	fmt.Fprintf(t.Out, "\n%s\n", t.paint(bold, Counts(summary)))
	t.Limits()
}

// Limits writes what no verdict so far speaks to.
func (t *Text) Limits() {
	for i, limit := range t.scope.limits {
		if i == 0 {
			fmt.Fprintln(t.Out, "Not checked:")
		}
		fmt.Fprintf(t.Out, "  - %s\n", limit)
	}
}

// Counts puts a summary in one sentence.
func Counts(s check.Summary) string {
	text := fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed)
	if s.Unchecked > 0 {
		text += fmt.Sprintf(", %d could not be checked", s.Unchecked)
	}
	if s.Skipped > 0 {
		text += "; " + printable.Count(s.Skipped, "other file") + " skipped"
	}
	if s.Passed+s.Failed+s.Unchecked == 0 {
		text += "; checking nothing is a failure"
	}
	return text + "."
}

// A scope gathers what no verdict of a run speaks to.
type scope struct{ limits []string }

func (s *scope) add(file *check.File) {
	for _, c := range file.Checks {
		if c.OutOfScope && !slices.Contains(s.limits, c.Summary) {
			s.limits = append(s.limits, c.Summary)
		}
	}
}

// displayWidth counts terminal cells, closely enough to align a column.
func displayWidth(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return len(text)
	}
	cells := 0
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells += 2
		} else if !unicode.Is(unicode.Mn, r) {
			cells++
		}
	}
	return cells
}
