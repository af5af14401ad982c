package frontmatter

import (
	"bytes"
	"iter"
	"strings"
)

// Visible yields whatever a person or a program could take for a top-level entry:
// those of [Parse], and every other line that looks like one.
func Visible(text []byte) (iter.Seq[Entry], *Problem) {
	parsed, problem := Parse(text)
	return func(yield func(Entry) bool) {
		parsedKeyAt := make(map[int]string, len(parsed))
		for _, entry := range parsed {
			parsedKeyAt[entry.Line] = entry.Key
			if !yield(entry) {
				return
			}
		}
		for entry := range apparent(text, parsed != nil) {
			if parsedKeyAt[entry.Line] != entry.Key && !yield(entry) {
				return
			}
		}
	}, problem
}

// apparent reads entries as a person would, without YAML's rules. If the text is sound
// YAML, only lines at the margin count, since any other belongs to another key.
func apparent(text []byte, isYAML bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		lineNumber := 1
		var pending Entry // held back, since its value may go on in the next line
		for line := range bytes.Lines(text) {
			lineNumber++
			if bytes.IndexByte(line, ':') < 0 {
				isIndented := line[0] == ' ' || line[0] == '\t'
				if !isYAML && isIndented && pending.Line == lineNumber-1 {
					pending.Value = continued(pending.Value, line)
				}
				continue
			}
			if isYAML && strings.IndexByte(" \t-{", line[0]) >= 0 {
				continue
			}
			for part := range partsOf(line) {
				if pending.Line > 0 && !yield(pending) {
					return
				}
				pending = Entry{}
				if bytes.IndexByte(part, ':') >= 0 && part[0] != '#' {
					pending = splitLine(part)
					pending.Line = lineNumber
				}
			}
		}
		if pending.Line > 0 {
			yield(pending)
		}
	}
}

// continued joins a value to its next line, without the marks of a block scalar such as ">-".
func continued(value string, line []byte) string {
	return strings.TrimSpace(strings.Trim(value, "|>-") + " " + strings.TrimSpace(string(line)))
}

// partsOf splits a line where a reader sees a new entry start: at a bare CR, and
// between the members of a mapping in braces.
func partsOf(line []byte) iter.Seq[[]byte] {
	separators := "\r"
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		separators = "\r{,}"
	}
	return bytes.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// splitLine reads "key: value # comment" by eye, without quotes or the comment.
func splitLine(line []byte) Entry {
	key, written, _ := strings.Cut(string(line), ":")
	written = strings.TrimSpace(written)
	value, _, _ := strings.Cut(written, " #")
	return Entry{Key: strings.Trim(key, " \t\r\"'-"), Value: strings.Trim(value, " \"'"), Written: written}
}
