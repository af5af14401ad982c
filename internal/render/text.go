package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// maxPathWidth keeps one long path from pushing every line's verdict off the screen.
const maxPathWidth = 100

// Text is a [Writer] for a terminal. Colour only repeats what the words say.
type Text struct {
	Out    io.Writer
	Colour bool
	// AlsoUnchecked, if set, is one more question that the run leaves unanswered.
	AlsoUnchecked string

	pathWidth int
	limits    outOfScope
}

// Expect widens the path column for a file that may be reported.
func (t *Text) Expect(path string) {
	if cells := displayWidth(printable.Escape(path)); cells <= maxPathWidth {
		t.pathWidth = max(t.pathWidth, cells)
	}
}

// The terminal's codes for each style.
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

// File writes one line, and any findings below it.
func (t *Text) File(result *verify.Result) {
	t.limits.add(result)
	headline := printable.Escape(result.Headline)
	var gate string
	switch result.Gate {
	case verify.Pass:
		gate = t.paint(green, "pass")
	case verify.Fail:
		gate = t.paint(red, "FAIL")
	default:
		gate = t.paint(yellow, "????")
		headline = "unchecked: " + headline
	}
	path := printable.Escape(result.Path)
	path += strings.Repeat(" ", max(t.pathWidth-displayWidth(path), 0))
	fmt.Fprintf(t.Out, "%s  %s  %-6s  %s\n", gate, path, cmp.Or(result.Format.Title(), "-"), headline)
	t.Findings("      ", result.Findings)
}

// Findings writes each finding with its place. A fix that neighbours share is given once, after the last.
func (t *Text) Findings(indent string, findings []verify.Finding) {
	for i, finding := range findings {
		severity := t.paint(styleOf(finding.Severity), string(finding.Severity))
		heading := severity + " " + t.paint(bold, string(finding.Code))
		if place := finding.Place(); place != "" {
			heading += " at " + printable.Value(place)
		}
		fmt.Fprintf(t.Out, "%s%s\n%s  %s\n", indent, heading, indent, printable.Escape(finding.Message))

		if i+1 < len(findings) && findings[i+1].Fix == finding.Fix {
			continue
		}
		label := "Fix:"
		if finding.Severity == verify.Note {
			label = "Next:"
		}
		fmt.Fprintf(t.Out, "%s  %s %s\n", indent, t.paint(dim, label), printable.Escape(finding.Fix))
	}
}

func styleOf(severity verify.Severity) string {
	switch severity {
	case verify.Error:
		return red
	case verify.Warning:
		return yellow
	}
	return dim
}

// End writes the counts, and what the run did not check.
func (t *Text) End(summary verify.Summary) {
	fmt.Fprintf(t.Out, "\n%s\n", t.paint(bold, Counts(summary)))
	t.Unbacked(summary.Paper)
	t.Limits()
}

// Limits writes the questions that the results so far leave unanswered, and then any others that it is given.
func (t *Text) Limits(others ...string) {
	limits := slices.Concat(t.limits, others)
	if t.AlsoUnchecked != "" {
		limits = append(limits, t.AlsoUnchecked)
	}
	for i, limit := range limits {
		if i == 0 {
			fmt.Fprintln(t.Out, "Not checked:")
		}
		fmt.Fprintf(t.Out, "  - %s\n", limit)
	}
}

// displayWidth counts terminal cells, closely enough to align a column.
func displayWidth(text string) int {
	isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
	if isASCII {
		return len(text)
	}
	cells := 0
	for _, r := range text {
		kind := width.LookupRune(r).Kind()
		switch {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		case !unicode.Is(unicode.Mn, r): // a combining mark takes no cell of its own
			cells++
		}
	}
	return cells
}
