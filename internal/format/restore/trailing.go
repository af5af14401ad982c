package restore

import (
	"bytes"
	"iter"

	"github.com/assay/assay/internal/format/envelope"
)

// trimLineEnds removes the trailing blanks that hide a KNOBE's markers and delimiters.
// Those in its text may be Markdown line breaks, so they go only if every line gained them.
func trimLineEnds(text []byte) []byte {
	if !hidesStructure(text) {
		return text
	}
	gained := commonPadding(text)
	out := make([]byte, 0, len(text))
	for l := range paddedLines(text) {
		out = append(out, l.content...)
		if !l.isStructure {
			out = append(out, bytes.TrimSuffix(l.padding, gained)...)
		}
		out = append(out, l.end...)
	}
	return out
}

// hidesStructure reports whether a marker or a delimiter has trailing blanks.
func hidesStructure(text []byte) bool {
	for l := range paddedLines(text) {
		if l.isStructure && len(l.padding) > 0 {
			return true
		}
	}
	return false
}

// commonPadding returns the first line's trailing blanks, if every line with text ends in them.
func commonPadding(text []byte) []byte {
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	padding := firstLine[len(bytes.TrimRight(firstLine, blanks)):]
	for l := range paddedLines(text) {
		if len(l.content) > 0 && !bytes.HasSuffix(l.padding, padding) {
			return nil
		}
	}
	return padding
}

// A paddedLine is a line in three parts: its content, its trailing blanks and its line feed.
type paddedLine struct {
	content, padding, end []byte
	// isStructure is true of a block's markers and of the frontmatter's two delimiters.
	isStructure bool
}

func paddedLines(text []byte) iter.Seq[paddedLine] {
	return func(yield func(paddedLine) bool) {
		delimiters := 0
		for line := range bytes.Lines(text) {
			padded := bytes.TrimSuffix(line, []byte("\n"))
			content := bytes.TrimRight(padded, blanks)
			l := paddedLine{content: content, padding: padded[len(content):], end: line[len(padded):]}
			switch string(content) {
			case "---":
				delimiters++
				l.isStructure = delimiters <= 2 // a later one is a rule in the text
			case envelope.Begin, envelope.End:
				l.isStructure = true
			}
			if !yield(l) {
				return
			}
		}
	}
}
