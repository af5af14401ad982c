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

// unwrapped removes what was put around the file and around its lines, one layer at a time.
func (c Candidate) unwrapped() Candidate {
	for range maxLayers {
		inner := c
		inner.Data = bytes.TrimPrefix(c.Data, []byte("\uFEFF"))
		hadBlankLines := inner.dropBlankLines()
		hadLayer := inner.unfence() || inner.unprefix()
		// A byte order mark does no harm alone, so it is removed only along with other damage.
		if len(inner.Damage) > 0 {
			c = inner
		}
		if !hadBlankLines && !hadLayer {
			break
		}
	}
	c.undo("trailing spaces", trimLineEnds(c.Data))
	return c
}

// dropBlankLines removes the blank lines at the top, and keeps the indentation of the first line of text.
func (c *Candidate) dropBlankLines() bool {
	space, _ := cutLeading(c.Data, blanks+"\n")
	c.LinesDropped += bytes.Count(space, []byte("\n"))
	firstLineStart := bytes.LastIndexByte(space, '\n') + 1
	return c.undo("blank lines at the top", c.Data[firstLineStart:])
}

// unfence removes a code fence that is the first and the last line, and holds no words of its own.
func (c *Candidate) unfence() bool {
	firstLine, rest, _ := bytes.Cut(c.Data, []byte("\n"))
	fence, tag := cutLeading(firstLine, "`~")
	if len(fence) < 3 {
		return false
	}
	language := string(bytes.ToLower(bytes.Trim(tag, blanks)))
	inside, isClosed := bytes.CutSuffix(bytes.TrimRight(rest, blanks+"\n"), fence)
	if !isClosed || !slices.Contains([]string{"", "markdown", "md", "json"}, language) {
		return false
	}
	c.LinesDropped++
	return c.undo("a code fence", inside)
}

// unprefix removes the first line's indentation or quoting, if every line that is not blank has it.
func (c *Candidate) unprefix() bool {
	indentation, rest := cutLeading(c.Data, blanks)
	switch {
	case bytes.HasPrefix(rest, []byte("> ")), bytes.HasPrefix(rest, []byte(">\n")):
		return c.removePrefix("> quoting", slices.Concat(indentation, []byte("> ")))
	case bytes.HasPrefix(rest, []byte(">")):
		return c.removePrefix("> quoting", slices.Concat(indentation, []byte(">")))
	case len(indentation) > 0:
		return c.removePrefix("indentation", indentation)
	}
	return c.unindentAfterFirstLine()
}

// removePrefix takes a prefix from every line. It changes nothing if a line with text lacks it.
func (c *Candidate) removePrefix(damage string, prefix []byte) bool {
	// Mail and editors trim the prefix of an empty line. The prefix can be
	// long, so trimming it again for each line would take quadratic time.
	trimmedPrefix := bytes.TrimRight(prefix, blanks)
	out := make([]byte, 0, len(c.Data))
	for line := range bytes.Lines(c.Data) {
		rest, found := bytes.CutPrefix(line, prefix)
		if !found {
			rest = bytes.TrimLeft(bytes.TrimPrefix(line, trimmedPrefix), blanks)
			if len(rest) > 0 && rest[0] != '\n' {
				return false
			}
		}
		out = append(out, rest...)
	}
	return c.undo(damage, out)
}

// unindentAfterFirstLine covers an indented KNOBE whose start was trimmed when it was pasted.
// Its END line shows the indentation that the first line lost.
func (c *Candidate) unindentAfterFirstLine() bool {
	beforeEnd, found := bytes.CutSuffix(bytes.TrimRight(c.Data, blanks+"\n"), []byte(envelope.End))
	indentation := beforeEnd[len(bytes.TrimRight(beforeEnd, blanks)):]
	if !found || len(indentation) == 0 {
		return false
	}
	whole := *c
	whole.Data = slices.Concat(indentation, c.Data)
	if !whole.unprefix() {
		return false
	}
	*c = whole
	return true
}
