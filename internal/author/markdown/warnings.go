package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/strictjson"
)

// This file finds what an author may take for a field, though it is not read as one.

// warnOfComment says when YAML takes a value, or a part of one, for a comment.
func (r *reader) warnOfComment(f field) {
	if r.page.Syntax != frontmatter.YAML {
		return
	}
	if f.name == "tags" {
		if lost := r.lostHashtags(f); len(lost) > 0 {
			r.warn(f, "the tags %.120q are not sealed, since # starts a comment; "+
				"leave the # out, or put each in quotes", strings.Join(lost, " "))
			return
		}
	}
	switch {
	case f.value.Kind() == strictjson.Bool:
		// What follows true or false can only be meant as a comment.
	case f.Value != "" && strings.HasPrefix(f.Written, f.Value+" #"):
		r.warn(f, "%.60s is sealed as %.60q, since # starts a comment; to keep the rest, put the value in quotes",
			f.Key, f.Value)
	case !f.value.IsSet() && strings.HasPrefix(f.Written, "#") && !strings.HasPrefix(f.Written, "# "):
		r.warn(f, "%.60s has no value, since # starts a comment; to keep %.60q, put it in quotes", f.Key, f.Written)
	}
}

// warnOfMisplacedTerms says when a term that can only be meant for the page stands inside another key, at any depth.
// In TOML that happens to any key that is added below a [table] line.
func (r *reader) warnOfMisplacedTerms(table, entry frontmatter.Entry) {
	// Hugo hands the keys under cascade down to a section's pages. Each seal has only its own page's terms.
	isHandedDown := strings.EqualFold(table.Key, "cascade") && FieldOf(entry.Key) == "license"
	if isHandedDown || restrictsWholePage(entry.Key) {
		r.warn(field{Entry: entry, name: FieldOf(entry.Key)},
			"%.60s is inside %.60s, so it does not apply to the page; move it to the top of the frontmatter",
			entry.Key, table.Key)
		return
	}
	for _, inner := range entry.Nested() {
		r.warnOfMisplacedTerms(table, inner)
	}
}

// restrictsWholePage is true of the keys that make sense only for a whole page. A licence may be a picture's.
func restrictsWholePage(key string) bool {
	return frontmatter.ReadsAs(key, "privacy_level", "quarantine_status", "use_conditions") ||
		optout.IsKey(strings.TrimSpace(key))
}

// warnOfMetadataInBody says when the text holds metadata in a form that is not read, such as a
// second YAML block for Pandoc, or frontmatter below a comment.
func (r *reader) warnOfMetadataInBody() {
	lineNumber := r.blankLines + len(r.frontLines) - 1
	isFirstLine := r.page.Syntax == ""
	inCode := false
	for line := range bytes.Lines(r.page.Body) {
		lineNumber++
		if bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~")) {
			inCode = !inCode
		}
		if inCode || line[0] == '\n' {
			continue
		}
		if statesTerm(line) || r.statesOnlyLicense(line) || (isFirstLine && opensOtherMetadata(line)) {
			r.warnAt(lineNumber, "%.60q looks like metadata, but is sealed only as text; "+
				"to make it apply, move it into frontmatter at the top of the file", bytes.TrimSpace(line))
			return
		}
		isFirstLine = false
	}
}

// statesTerm reports whether a line starts like "privacy_level: internal", in any syntax.
func statesTerm(line []byte) bool {
	// Most lines are ruled out by their first letter, which is much cheaper than reading a key.
	return strings.IndexByte(`aAeEnNpPqQuU"`, line[0]) >= 0 && restrictsWholePage(keyOf(line))
}

// statesOnlyLicense reports whether a line starts like "License: CC BY-NC", in a note that has no licence of its own.
func (r *reader) statesOnlyLicense(line []byte) bool {
	return r.note.Draft.License == "" && (line[0] == 'l' || line[0] == 'L') && FieldOf(keyOf(line)) == "license"
}

// opensOtherMetadata recognises the first line of Pandoc's title block, of Hexo's and Eleventy's
// other frontmatter, and of the bare keys that Pelican and MultiMarkdown read.
func opensOtherMetadata(line []byte) bool {
	hasOpening := slices.ContainsFunc([]string{"% ", ";;;", "---js"}, func(opening string) bool {
		return bytes.HasPrefix(line, []byte(opening))
	})
	return hasOpening || frontmatter.ReadsAs(keyOf(line), "title", "author", "authors", "license", "date")
}

// keyOf returns what comes before a line's first colon or equals sign, or "" if it has neither.
func keyOf(line []byte) string {
	return string(line[:max(bytes.IndexAny(line, ":="), 0)])
}
