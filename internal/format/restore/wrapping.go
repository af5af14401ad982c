package restore

import (
	"bytes"
	"slices"

	"github.com/assay/assay/internal/format/envelope"
)

const (
	blanks = " \t"
	// maxLayers bounds how often a file may have been fenced, quoted or indented.
	maxLayers = 6
)

// unwrapped removes what was put around the file and around its lines.
func (c Candidate) unwrapped() Candidate {
	bom := []byte("\uFEFF")
	for range maxLayers {
		// A byte order mark does no harm alone, but goes with the re-save that added it.
		next := c
		next.Data = bytes.TrimPrefix(c.Data, bom)
		peeled := next.dropBlankLines()
		peeled = next.unfence() || next.unprefix() || peeled
		if !peeled && len(c.Damage) == 0 {
			break
		}
		if c = next; !peeled {
			break
		}
	}
	c.undo("trailing spaces", trimLineEnds(c.Data))
	return c
}

func (c *Candidate) dropBlankLines() bool {
	space := c.Data[:len(c.Data)-len(bytes.TrimLeft(c.Data, blanks+"\n"))]
	c.LinesDropped += bytes.Count(space, []byte("\n"))
	return c.undo("blank lines at the top", c.Data[bytes.LastIndexByte(space, '\n')+1:])
}

// unfence removes a code fence that is the first and the last line, and holds no words of its own.
func (c *Candidate) unfence() bool {
	first, rest, _ := bytes.Cut(c.Data, []byte("\n"))
	tag := bytes.TrimLeft(first, "`~")
	fence := first[:len(first)-len(tag)]
	if len(fence) < 3 || !slices.Contains([]string{"", "markdown", "md", "json"}, string(bytes.ToLower(bytes.Trim(tag, blanks)))) {
		return false
	}
	inside, closed := bytes.CutSuffix(bytes.TrimRight(rest, blanks+"\n"), fence)
	if !closed {
		return false
	}
	c.LinesDropped++
	return c.undo("a code fence", inside)
}

// unprefix removes the first line's indentation or quoting, if every line that is not blank has it.
func (c *Candidate) unprefix() bool {
	prefix := c.Data[:len(c.Data)-len(bytes.TrimLeft(c.Data, blanks+">"))]
	if len(prefix) == 0 {
		return c.unindentAfterFirstLine()
	}
	damage := "indentation"
	// Quoting goes one level at a time, with the one space that may follow its mark.
	if at := bytes.IndexByte(prefix, '>'); at >= 0 {
		damage, prefix = "> quoting", prefix[:at+1:at+1]
		if next := c.Data[at+1:]; len(next) > 0 && (next[0] == ' ' || next[0] == '\n') {
			prefix = append(prefix, ' ')
		}
	}
	out := make([]byte, 0, len(c.Data))
	for line := range bytes.Lines(c.Data) {
		rest, found := bytes.CutPrefix(line, prefix)
		if !found {
			// Mail and editors shorten the prefix of an empty line.
			rest = bytes.TrimPrefix(line, bytes.TrimRight(prefix, blanks))
			if len(bytes.Trim(rest, blanks+"\n")) > 0 {
				return false
			}
			rest = bytes.TrimLeft(rest, blanks)
		}
		out = append(out, rest...)
	}
	return c.undo(damage, out)
}

// unindentAfterFirstLine covers an indented KNOBE whose start was trimmed when it was pasted.
func (c *Candidate) unindentAfterFirstLine() bool {
	before, found := bytes.CutSuffix(bytes.TrimRight(c.Data, blanks+"\n"), []byte(envelope.End))
	indent := before[len(bytes.TrimRight(before, blanks)):]
	if !found || len(indent) == 0 {
		return false
	}
	whole := *c
	if whole.Data = slices.Concat(indent, c.Data); !whole.unprefix() {
		return false
	}
	*c = whole
	return true
}

// fromNoBreakIndentation spares the no-break spaces inside a line, which may be the author's own.
func fromNoBreakIndentation(text []byte) []byte {
	if !bytes.Contains(text, []byte("\u00A0")) {
		return text
	}
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \u00A0")
		out = append(append(out, replace(line[:len(line)-len(content)], "\u00A0", " ")...), content...)
	}
	return out
}

// trimLineEnds removes the blanks that hide a KNOBE's markers and delimiters. Those
// in its text may be Markdown line breaks, so they go only if every line gained them.
func trimLineEnds(text []byte) []byte {
	var gained []byte
	hidden, everyLine, delimiters := false, true, 0
	isStructure := func(content []byte) bool {
		if string(content) == "---" {
			delimiters++
			return delimiters <= 2
		}
		return string(content) == envelope.Begin || string(content) == envelope.End
	}
	for line := range bytes.Lines(text) {
		content, tail, _ := splitLine(line)
		if gained == nil {
			gained = tail
		}
		hidden = isStructure(content) && len(tail) > 0 || hidden
		everyLine = everyLine && (len(content) == 0 || bytes.HasSuffix(tail, gained))
	}
	if !hidden {
		return text
	}
	out := make([]byte, 0, len(text))
	delimiters = 0
	for line := range bytes.Lines(text) {
		content, tail, end := splitLine(line)
		if isStructure(content) {
			tail = nil
		} else if everyLine {
			tail = bytes.TrimSuffix(tail, gained)
		}
		out = append(append(append(out, content...), tail...), end...)
	}
	return out
}

// splitLine returns a line's content, its trailing blanks and its line feed.
func splitLine(line []byte) (content, tail, end []byte) {
	padded := bytes.TrimSuffix(line, []byte("\n"))
	content = bytes.TrimRight(padded, blanks)
	return content, padded[len(content):], line[len(padded):]
}
