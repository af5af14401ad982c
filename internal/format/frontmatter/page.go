package frontmatter

import (
	"bytes"
	"encoding/json"
	"slices"
)

// A Syntax is a language that frontmatter is written in.
type Syntax string

// The syntaxes. A page without frontmatter has the empty one.
const (
	YAML Syntax = "YAML"
	TOML Syntax = "TOML"
	JSON Syntax = "JSON"
)

// A Page is a Markdown file, split after its frontmatter.
type Page struct {
	Syntax  Syntax
	Entries []Entry
	// Text is what stands between the delimiters, or the object of a page that has none.
	Text []byte
	// Body is the rest of the text.
	Body []byte

	// linesAbove is how many lines of the file come before Text.
	linesAbove int
}

// HasComments reports whether a line of the frontmatter may be, or end in, a comment of its author's.
func (p Page) HasComments() bool {
	for line := range bytes.Lines(p.Text) {
		hasHash := line[0] == '#' || bytes.Contains(line, []byte(" # "))
		if hasHash && p.Syntax != JSON && !bytes.HasPrefix(line, []byte(sealedFieldsPrefix)) {
			return true
		}
	}
	return false
}

// A fence is a pair of delimiter lines around frontmatter.
type fence struct {
	opening  string
	closings []string
	syntax   Syntax
}

// fences has those of Jekyll, Obsidian, Pandoc and Quarto first, then Hugo's and Zola's, then Eleventy's.
var fences = []fence{
	{"---", []string{"---", "..."}, YAML},
	{"+++", []string{"+++"}, TOML},
	{"---yaml", []string{"---"}, YAML},
	{"---toml", []string{"---"}, TOML},
	{"---json", []string{"---"}, JSON},
}

// Split reads the frontmatter of a text with LF line ends. Even with a problem, the page has its Syntax.
//
// It is more lenient than the KNOBE protocol about blank lines and spaces around the delimiters.
// Frontmatter that went unnoticed would be sealed as text, and the terms in it would not apply.
func Split(text []byte) (Page, *Problem) {
	content := bytes.TrimLeft(text, " \t\n")
	space := text[:len(text)-len(content)]
	linesAbove := bytes.Count(space, []byte("\n"))
	if isIndentedCode(space) {
		return Page{Body: text}, nil
	}
	firstLine, rest, _ := bytes.Cut(content, []byte("\n"))
	for _, f := range fences {
		if string(bytes.TrimRight(firstLine, " \t")) == f.opening {
			return f.split(text, rest, linesAbove+1)
		}
	}
	if startsJSONObject(content) {
		return splitJSON(text, content, linesAbove)
	}
	return Page{Body: text}, nil
}

// isIndentedCode reports whether the white space before a text makes its first line a block of code.
func isIndentedCode(space []byte) bool {
	indentation := space[bytes.LastIndexByte(space, '\n')+1:]
	return len(indentation) >= 4 || bytes.IndexByte(indentation, '\t') >= 0
}

// split reads the frontmatter in rest, which is the part of text after the opening delimiter.
func (f fence) split(text, rest []byte, linesAbove int) (Page, *Problem) {
	page := Page{Syntax: f.syntax}
	front, body, isClosed := f.cut(rest)
	if !isClosed {
		return page, &Problem{linesAbove, "the frontmatter has no closing " + f.closings[0] + " line"}
	}
	page.Text = front
	page.linesAbove = linesAbove
	var problem *Problem
	switch f.syntax {
	case YAML:
		page.Entries, problem = parseYAML(front, linesAbove)
	case TOML:
		page.Entries, problem = parse(front, linesAbove, decodeTOML)
	case JSON:
		page.Entries, problem = parse(front, linesAbove, decodeJSON)
	}
	onlyComments := problem == nil && page.Entries == nil && len(bytes.TrimSpace(front)) > 0
	if onlyComments && f.opening == "---" {
		return Page{Body: text}, nil // what YAML takes for a comment between two rules is a heading
	}
	page.Body = body
	return page, problem
}

// cut splits text around the first closing delimiter.
func (f fence) cut(text []byte) (front, body []byte, found bool) {
	lineStart := 0
	for line := range bytes.Lines(text) {
		if slices.Contains(f.closings, string(bytes.TrimRight(line, " \t\n"))) {
			return text[:lineStart], text[lineStart+len(line):], true
		}
		lineStart += len(line)
	}
	return nil, nil, false
}

// startsJSONObject tells JSON from the other things that start with a brace, such
// as a shortcode, a template tag or a list of attributes.
func startsJSONObject(text []byte) bool {
	rest, hasBrace := bytes.CutPrefix(text, []byte("{"))
	rest = bytes.TrimLeft(rest, " \t")
	return hasBrace && (bytes.HasPrefix(rest, []byte("\n")) || bytes.HasPrefix(rest, []byte(`"`)))
}

// splitJSON reads Hugo's JSON frontmatter, which is an object without delimiters at the start of content.
func splitJSON(text, content []byte, linesAbove int) (Page, *Problem) {
	page := Page{Syntax: JSON}
	// The standard decoder only finds where the object ends. If it finds no end, parse says why.
	front := content[:min(len(content), maxSize)]
	var object json.RawMessage
	if json.NewDecoder(bytes.NewReader(content)).Decode(&object) == nil {
		front = content[:len(object)]
		var restOfLine []byte
		restOfLine, page.Body, _ = bytes.Cut(content[len(object):], []byte("\n"))
		if len(bytes.TrimSpace(restOfLine)) > 0 {
			return Page{Body: text}, nil // a sentence that starts with an object
		}
	}
	page.Text = front
	var problem *Problem
	page.Entries, problem = parse(front, linesAbove, decodeJSON)
	return page, problem
}
