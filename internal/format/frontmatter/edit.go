package frontmatter

import (
	"bytes"
	"slices"
	"strings"
)

// An Edit is a change to a page's frontmatter. Each of its texts is whole lines of YAML.
type Edit struct {
	// Added has one text for each new entry. They go above the page's own.
	Added []string
	// Replaced has the new text of some of the page's keys. An empty one removes the key.
	Replaced map[string]string
	// SealedFields goes in a comment at the end, in place of an earlier one. See [Page.SealedFields].
	SealedFields []string
}

// Edited returns the page's YAML with an edit made, and every other line exactly as its author wrote it.
// It is not ok if the page is in another syntax, or if the edit would change the meaning of those other lines.
func (p Page) Edited(edit Edit) (text []byte, ok bool) {
	if p.Syntax != YAML {
		return nil, false
	}
	replacementAt := map[int]string{}
	for _, entry := range p.Entries {
		if replacement, isReplaced := edit.Replaced[entry.Key]; isReplaced {
			replacementAt[entry.Line-p.linesAbove-1] = replacement
		}
	}

	text = []byte(strings.Join(edit.Added, ""))
	lines := slices.Collect(bytes.Lines(p.Text))
	for at := 0; at < len(lines); at++ {
		if replacement, isReplaced := replacementAt[at]; isReplaced {
			text = append(text, replacement...)
			at += countContinuations(lines[at+1:])
		} else if !bytes.HasPrefix(lines[at], []byte(sealedFieldsPrefix)) {
			text = append(text, lines[at]...)
		}
	}
	text = append(text, sealedFieldsComment(edit.SealedFields)...)
	return text, p.isKeptIn(text, edit)
}

// countContinuations counts the lines that belong to the value of the key above them.
func countContinuations(lines [][]byte) (count int) {
	for i, line := range lines {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		isItem := bytes.HasPrefix(line, []byte("- "))
		if !isItem && line[0] != ' ' && line[0] != '\t' {
			break
		}
		count = i + 1
	}
	return count
}

// isKeptIn reports whether a text has each entry that an edit left alone, with the same value, and no stray one.
func (p Page) isKeptIn(text []byte, edit Edit) bool {
	entries, problem := parse(text, 1, decodeYAML)
	if problem != nil {
		return false
	}
	byKey := map[string]Entry{}
	for _, entry := range entries {
		byKey[entry.Key] = entry
	}
	wanted := len(edit.Added)
	for _, entry := range p.Entries {
		replacement, isReplaced := edit.Replaced[entry.Key]
		if !isReplaced && !entry.hasValueOf(byKey[entry.Key]) {
			return false
		}
		if !isReplaced || replacement != "" {
			wanted++
		}
	}
	return len(entries) == wanted
}

func (e Entry) hasValueOf(other Entry) bool {
	if other.node == nil {
		return false
	}
	value, err := e.JSON()
	otherValue, otherErr := other.JSON()
	return err == nil && otherErr == nil && bytes.Equal(value, otherValue)
}

// Rewritten returns the page's entries as YAML, with an edit made. It works for every syntax, and keeps each
// value and its type, but no comment. Each entry that the edit leaves alone must have a sound [Entry.JSON].
func (p Page) Rewritten(edit Edit) []byte {
	w := yamlWriter{fromYAML: p.Syntax == YAML}
	w.out.WriteString(strings.Join(edit.Added, ""))
	for _, entry := range p.Entries {
		if replacement, isReplaced := edit.Replaced[entry.Key]; isReplaced {
			w.out.WriteString(replacement)
		} else {
			w.entry(entry.Key, entry.node)
		}
	}
	w.out.WriteString(sealedFieldsComment(edit.SealedFields))
	return w.out.Bytes()
}
