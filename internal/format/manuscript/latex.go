package manuscript

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A latexReader reads LaTeX as far as it decides what is printed. It does not run TeX:
// it expands simple macros, follows simple conditions, and takes the arguments of other commands for text.
type latexReader struct {
	out    *writer
	macros map[string]macro
	// switches has the value of each condition that \newif has made.
	switches map[string]bool
	// conditions has, for each \if that is open, whether its \else is known to be left out.
	conditions []bool
	// footnotes wait for the end, so that none falls in the middle of a result.
	footnotes []deferredText
	includes  []string

	// keepsPercentages reads the sign of "95%" as text, and not as the start of a comment.
	keepsPercentages bool

	tableDepth int
	// extraColumns is how many more columns than one the current cell spans.
	extraColumns int
	// depth counts the arguments and macros that are being read, one within another.
	depth int
	// budget is how many more bytes of them may be read. It stops a macro that grows without end.
	budget  int
	isEnded bool
	err     error
}

type deferredText struct {
	text  string
	place Place
}

const (
	latexSpecials = "\n\\%{}$~&"
	maxDepth      = 32
)

func newLaTeXReader(out *writer, text string) *latexReader {
	return &latexReader{
		out:      out,
		macros:   map[string]macro{},
		switches: map[string]bool{"iftrue": true, "iffalse": false},
		budget:   min(4*len(text), MaxText) + 1<<20,
	}
}

// readLaTeX takes mayBeOther for text that only looks like LaTeX.
func readLaTeX(text string, mayBeOther bool) (*Document, error) {
	r := newLaTeXReader(&writer{}, text)
	r.keepsPercentages = mayBeOther
	whole := &source{text: text}
	for !whole.isAtEnd() && !r.isEnded && r.err == nil {
		r.out.place = whole.place()
		r.readNext(whole)
	}
	return r.finish()
}

func (r *latexReader) finish() (*Document, error) {
	r.out.tableDepth = 0
	r.out.isMuted = false
	// A footnote may add another, so the list can grow meanwhile.
	for i := 0; i < len(r.footnotes) && r.err == nil; i++ {
		r.out.endParagraph()
		r.out.place = r.footnotes[i].place
		r.readNested(r.footnotes[i].text)
	}
	if r.err != nil {
		return nil, fmt.Errorf("%s: %w", r.out.place, r.err)
	}
	document := r.out.document()
	document.Includes = slices.Compact(r.includes)
	return document, nil
}

// readNested reads an argument, or what a macro stands for.
func (r *latexReader) readNested(text string) {
	r.budget -= len(text) + 1
	if r.depth >= maxDepth || r.budget < 0 {
		r.err = errors.New("its macros are nested too deeply, or grow too large; give the text of its PDF instead")
		return
	}
	r.depth++
	for nested := (&source{text: text}); !nested.isAtEnd() && r.err == nil; {
		r.readNext(nested)
	}
	r.depth--
}

func (r *latexReader) readNext(s *source) {
	switch s.byteAt(0) {
	case '\\':
		r.readCommand(s)
	case '%':
		r.readPercentSign(s)
	case '{', '}', '$':
		s.at++
	case '~':
		s.at++
		r.out.write(" ")
	case '\n':
		s.at++
		r.out.write("\n")
	case '&':
		s.at++
		r.endCell()
	default:
		r.out.write(strings.ReplaceAll(s.takePlain(latexSpecials), "--", "–"))
	}
}

func (r *latexReader) readPercentSign(s *source) {
	if r.keepsPercentages && (isDigit(s.byteAt(-1)) || strings.HasPrefix(s.rest(), "% CI")) {
		s.at++
		r.out.write("%")
		return
	}
	s.takeThrough("\n")
	s.takeWhile(isSpace)
}

func (r *latexReader) endCell() {
	if r.tableDepth == 0 {
		r.out.space()
		return
	}
	r.out.endCell(1 + r.extraColumns)
	r.extraColumns = 0
}

// takeCommandName takes a backslash, and the letters or the one sign after it.
func takeCommandName(s *source) string {
	s.take(`\`)
	if name := s.takeWhile(isLetter); name != "" || s.isAtEnd() || isWordByte(s.byteAt(0)) {
		return name
	}
	s.at++
	return s.text[s.at-1 : s.at]
}

func (r *latexReader) readCommand(s *source) {
	name := takeCommandName(s)
	known := latexCommands()[name]
	// A paper may define \deleted for itself, to show old text in red. It is still deleted.
	if macro, isDefined := r.macros[name]; isDefined && !known.isRevision {
		r.expand(macro, s)
		return
	}
	if r.readCondition(name, s) || r.readDefinition(name, s) || r.readStructure(name, s) {
		return
	}
	if known == (latexCommand{}) {
		r.out.space()
		return
	}
	r.out.write(known.text)
	if known.dropped > 0 || known.isRevision {
		s.take("*")
		skipOptions(s)
	}
	for range known.dropped {
		r.takeArgument(s)
	}
}

// readStructure reads the commands that need more than a line in the table of commands.
func (r *latexReader) readStructure(name string, s *source) bool {
	switch name {
	case "begin":
		r.beginEnvironment(r.takeArgument(s), s)
	case "end":
		r.endEnvironment(r.takeArgument(s))
	case `\`, "tabularnewline":
		r.endLine(s)
	case "multicolumn":
		columns, _ := strconv.Atoi(r.takeArgument(s)) // anything else counts as one column
		r.extraColumns = columns - 1
		r.takeArgument(s)
	case "bar", "overline":
		barred := r.takeArgument(s)
		r.readNested(barred)
		if len(barred) == 1 {
			r.out.write(bar)
		}
	case "cmidrule":
		skipEnclosed(s, "(", ")")
		r.takeArgument(s)
	case "replaced":
		skipOptions(s)
		current := r.takeArgument(s)
		r.takeArgument(s)
		r.readNested(current)
	case "footnote":
		skipOptions(s)
		if text := r.takeArgument(s); !r.out.isMuted {
			r.footnotes = append(r.footnotes, deferredText{text, r.out.place})
		}
	case "input", "include", "subfile":
		r.includes = append(r.includes, r.takeArgument(s))
	case "verb":
		if !s.isAtEnd() && !isWordByte(s.byteAt(0)) {
			s.at++
			r.out.write(s.takeThrough(s.text[s.at-1 : s.at]))
		}
	case "endinput":
		r.isEnded = true
	default:
		return false
	}
	return true
}

func (r *latexReader) endLine(s *source) {
	// Only a length is an option here, since the next row may start with an interval.
	if option, _, _ := strings.Cut(s.rest()[:min(len(s.rest()), 12)], "]"); !strings.Contains(option, ",") {
		skipEnclosed(s, "[", "]")
	}
	if r.tableDepth == 0 {
		r.out.write("\n")
		return
	}
	r.endCell()
	r.out.endRow()
}

// argumentsOfTable returns how many arguments an environment has before its rows, or 0 if it is not a table.
func argumentsOfTable(environment string) int {
	switch environment {
	case "tabular", "longtable", "tblr", "supertabular":
		return 1
	case "tabular*", "tabularx", "tabulary":
		return 2
	}
	return 0
}

func (r *latexReader) beginEnvironment(name string, s *source) {
	closer := `\end{` + name + `}`
	switch {
	case name == "comment" || r.macros[closer].isExcluded:
		s.takeThrough(closer)
	case isOneOf(name, "verbatim Verbatim lstlisting Soutput"):
		r.out.write(s.takeThrough(closer))
	case argumentsOfTable(name) > 0:
		for range argumentsOfTable(name) {
			skipOptions(s)
			r.takeArgument(s)
		}
		r.out.endParagraph()
		r.tableDepth++
		r.out.tableDepth++
	case name == "minipage":
		skipOptions(s)
		r.takeArgument(s)
	}
}

func (r *latexReader) endEnvironment(name string) {
	if name == "document" {
		r.isEnded = true
	}
	if argumentsOfTable(name) > 0 && r.tableDepth > 0 {
		r.endCell()
		r.out.endRow()
		r.tableDepth--
		r.out.tableDepth--
		r.out.endParagraph()
	}
}

// takeArgument returns the text in the next braces, or else the next command or character.
func (r *latexReader) takeArgument(s *source) string {
	skipGaps(s)
	start := s.at
	switch {
	case s.isAtEnd():
		return ""
	case s.byteAt(0) == '\\':
		takeCommandName(s)
		return s.text[start:s.at]
	case !s.take("{"):
		s.at++
		s.takeWhile(func(b byte) bool { return b&0xC0 == 0x80 }) // the rest of a character of several bytes
		return s.text[start:s.at]
	}
	for depth := 1; !s.isAtEnd(); {
		switch s.byteAt(0) {
		case '\\':
			takeCommandName(s)
			continue
		case '%':
			s.takeThrough("\n")
			continue
		case '{':
			depth++
		case '}':
			depth--
		}
		s.at++
		if depth == 0 {
			return s.text[start+1 : s.at-1]
		}
	}
	r.err = errors.New("a { is never closed, so the rest cannot be read; close it, or write \\% for a percent sign")
	return ""
}

// skipGaps passes the white space and comments before an argument.
func skipGaps(s *source) {
	for {
		s.takeWhile(func(b byte) bool { return isSpace(b) || b == '\n' })
		if !s.take("%") {
			return
		}
		s.takeThrough("\n")
	}
}

func skipOptions(s *source) {
	for {
		if _, ok := skipEnclosed(s, "[", "]"); !ok {
			return
		}
	}
}

// skipEnclosed passes a short text between two signs, and returns it.
func skipEnclosed(s *source, opener, closer string) (string, bool) {
	const longest = 300
	if !strings.HasPrefix(s.rest(), opener) || s.find(closer) >= min(s.at+longest, len(s.text)) {
		return "", false
	}
	s.at++
	return s.takeThrough(closer), true
}
