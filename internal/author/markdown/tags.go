package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/strictjson"
)

// storeTags takes a list, or one line with commas.
func (r *reader) storeTags(f field) {
	var tags []string
	if f.value.Kind() == strictjson.Array {
		for _, item := range f.value.Elements() {
			tags = append(tags, textOf(onlyItem(item)))
		}
	} else {
		for tag := range strings.SplitSeq(textOf(f.value), ",") {
			tags = append(tags, strings.TrimSpace(tag))
		}
		if len(tags) == 1 && strings.Contains(tags[0], " ") {
			// Jekyll would split it at the spaces, and Hugo would not.
			r.warn(f, "%.60q is sealed as one tag; if it is several, put commas between them", tags[0])
		}
	}
	if tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == "" }); len(tags) > 0 {
		r.note.Draft.Tags = tags
	}
}

// lostHashtags returns the words such as #frogs that stand in a YAML field's lines, but not in its value.
func (r *reader) lostHashtags(f field) (lost []string) {
	kept := map[string]bool{}
	for _, tag := range hashtagsIn(f.value.Raw()) {
		kept[tag] = true
	}
	for _, line := range r.linesOf(f) {
		for _, tag := range hashtagsIn(line) {
			if !kept[tag] {
				lost = append(lost, tag)
			}
		}
	}
	return lost
}

func hashtagsIn(text []byte) (tags []string) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,[]"'\`, r) }
	for word := range bytes.FieldsFuncSeq(text, isSeparator) {
		name, hasHash := bytes.CutPrefix(word, []byte("#"))
		first, _ := utf8.DecodeRune(name)
		// A comment proper has a space after its #, and an item that is commented out has a dash.
		if hasHash && len(name) > 0 && first != '-' && first != '#' {
			tags = append(tags, string(word))
		}
	}
	return tags
}

// linesOf returns the line of a YAML key, and the lines below it that belong to its value.
func (r *reader) linesOf(f field) [][]byte {
	start := f.Line - r.blankLines - 1
	if start >= len(r.frontLines) {
		return nil // YAML also counts a few Unicode characters as line ends
	}
	lines := r.frontLines[start:]
	keyIndentation := indentationOf(lines[0])
	for i, line := range lines[1:] {
		content := bytes.TrimSpace(line)
		isItem := bytes.HasPrefix(content, []byte("- "))
		// A comment with a colon is a key that is switched off. Any other may be a tag.
		mayBeTag := bytes.HasPrefix(content, []byte("#")) && !bytes.Contains(content, []byte(":"))
		if len(content) > 0 && !isItem && !mayBeTag && indentationOf(line) <= keyIndentation {
			return lines[:i+1]
		}
	}
	return lines
}

func indentationOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
