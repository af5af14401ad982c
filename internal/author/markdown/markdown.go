// Package markdown reads a Markdown note, as editors and site generators write it, for sealing.
// Whatever its frontmatter says is sealed, refused or warned of. Nothing is dropped silently.
package markdown

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/knobe"
)

// A Note is a Markdown file, with its frontmatter read as the fields of a seal.
type Note struct {
	// Draft has no Author, Sources or ExtraFields. They are in the next two members, so that more can be added.
	Draft   knobe.Draft
	Sources []Source
	Extra   map[string]json.RawMessage
	// FallbackTitle is for a draft without a title. It is the first heading, or else the file's name.
	FallbackTitle string

	// Page is the frontmatter as it was written.
	Page frontmatter.Page
	// Stated has each field that the frontmatter gives in so many words, apart from the authors.
	// A title from a heading, or a summary from the description, is not among them.
	Stated map[string]json.RawMessage
	// Unread names the fields that have a fault, which was let pass because they are overridden.
	Unread []string

	// Seal is set if the file ended in one, which is not part of the draft's body.
	Seal *knobe.File
	// HadTextAfterSeal means that the end of the body stood below the seal.
	HadTextAfterSeal bool
	// Warnings say where the file may not have been read as its author meant it.
	Warnings []string
}

// Options say how to read a note.
type Options struct {
	// Path is where the note came from, if anywhere. A Jekyll post has its date there.
	Path     string
	Decoding charset.Options
	// Overridden, if set, reports whether the caller has its own value for a field of the seal.
	// A fault in the note's value for such a field then does not matter.
	Overridden func(field string) bool
	// TakeTextAfterSeal joins what follows a KNOBE's seal to its body, in place of refusing it.
	TakeTextAfterSeal bool
}

// Read reads a note. Every error and warning that has a place starts with its line.
func Read(data []byte, options Options) (*Note, error) {
	text, err := decode(data, options.Decoding)
	if err != nil {
		return nil, err
	}
	note := &Note{Extra: map[string]json.RawMessage{}}
	text, err = note.cutSeal(text, options.TakeTextAfterSeal)
	if err != nil {
		return nil, err
	}
	page, err := split(text)
	if err != nil {
		return nil, err
	}

	note.Page = page
	note.Draft.Body = string(withoutLeadingBlankLines(page.Body))
	r := newReader(note, options, text, page)
	if err := r.readFields(); err != nil {
		return nil, err
	}
	r.warnOfMetadataInBody()
	if note.Draft.Title == "" {
		note.Draft.Title = headingOnFirstLine(note.Draft.Body)
	}
	if note.Draft.Title == "" {
		note.FallbackTitle = cmp.Or(firstHeading(note.Draft.Body), titleFromName(options.Path))
	}
	return note, nil
}

var errBinary = errors.New("this is binary data, not Markdown; save it as plain text in UTF-8")

// decode returns UTF-8 with LF line ends.
func decode(data []byte, options charset.Options) ([]byte, error) {
	// Even in UTF-16, three zero bytes hold a NUL. Refusing it here spares advice on encodings that would mislead.
	if bytes.Contains(data, []byte("\x00\x00\x00")) {
		return nil, errBinary
	}
	options.UnmarkedUTF16 = true
	text, err := charset.Decode(data, options)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errBinary
	}
	return restore.ToLF(text), err
}

// split separates the frontmatter from the body.
func split(text []byte) (frontmatter.Page, error) {
	page, problem := frontmatter.Split(text)
	switch {
	case problem != nil && strings.Contains(problem.Message, "not YAML"):
		return page, fmt.Errorf(
			"%w; correct the frontmatter, and put quotes around a value that holds a colon or a #", problem)
	case problem != nil:
		return page, fmt.Errorf("%w; correct the frontmatter", problem)
	case isOnlyJSONData(page):
		return frontmatter.Page{Body: text}, nil
	}
	return page, nil
}

// isOnlyJSONData tells a JSON document, which is to be sealed as text, from a page that is all frontmatter.
func isOnlyJSONData(page frontmatter.Page) bool {
	if page.Syntax != frontmatter.JSON || len(bytes.TrimSpace(page.Body)) > 0 {
		return false
	}
	return !slices.ContainsFunc(page.Entries, func(entry frontmatter.Entry) bool {
		return isSealField(FieldOf(entry.Key))
	})
}

// withoutLeadingBlankLines keeps the indentation of the first line of text, which may make it code.
func withoutLeadingBlankLines(body []byte) []byte {
	space := body[:len(body)-len(bytes.TrimLeft(body, " \t\n"))]
	return body[bytes.LastIndexByte(space, '\n')+1:]
}
