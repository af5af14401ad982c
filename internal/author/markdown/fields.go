package markdown

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// A reader fills in a note from its frontmatter.
type reader struct {
	Options
	note *Note
	page frontmatter.Page
	// frontLines are the lines of the frontmatter with its delimiters, and blankLines is how many stand above it.
	frontLines [][]byte
	blankLines int
	// read holds the entry that each field was read from.
	read map[string]field
}

// A field is an entry of the frontmatter, with the name that it is sealed under.
type field struct {
	frontmatter.Entry
	name  string
	value strictjson.Value
}

func newReader(note *Note, options Options, text []byte, page frontmatter.Page) *reader {
	head := text[:len(text)-len(page.Body)]
	front := withoutLeadingBlankLines(head)
	return &reader{
		Options:    options,
		note:       note,
		page:       page,
		frontLines: bytes.Split(front, []byte("\n")),
		blankLines: bytes.Count(head[:len(head)-len(front)], []byte("\n")),
		read:       map[string]field{},
	}
}

func (r *reader) isOverridden(name string) bool { return r.Overridden != nil && r.Overridden(name) }

// warn adds a warning about a field, unless the caller replaces that field anyway.
func (r *reader) warn(f field, format string, args ...any) {
	if !r.isOverridden(f.name) {
		r.warnAt(f.Line, format, args...)
	}
}

func (r *reader) warnAt(line int, format string, args ...any) {
	r.note.Warnings = append(r.note.Warnings, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
}

// mustBe returns the error for a field that is not what it must be.
func (f field) mustBe(what string) error {
	return &frontmatter.Problem{Line: f.Line, Message: fmt.Sprintf("%.60s must be %s", f.Key, what)}
}

func (r *reader) readFields() error {
	for _, entry := range r.page.Entries {
		if err := r.readEntry(entry); err != nil {
			return err
		}
	}
	// The top level wins, so tables are read after all of it.
	for _, table := range r.page.Entries {
		if err := r.readTable(table); err != nil {
			return err
		}
	}
	r.warnOfOtherTermKeys()
	r.readSources()
	r.note.Stated = r.stated()
	r.readDate()
	// Site generators call the summary a description.
	r.note.Draft.Summary = cmp.Or(r.note.Draft.Summary, onlyItem(r.read["description"].value).Text())
	return nil
}

func newField(entry frontmatter.Entry) (field, error) {
	text, err := entry.JSON()
	value := strictjson.Parse(text, strictjson.Limits{}).Root()
	return field{Entry: entry, name: FieldOf(entry.Key), value: value}, err
}

// readEntry reads one entry as a field. A fault in an overridden field is no error.
func (r *reader) readEntry(entry frontmatter.Entry) error {
	f, err := newField(entry)
	if _, isRepeated := r.read[f.name]; isRepeated && err == nil {
		err = f.mustBe("given only once, under one name")
	}
	if err == nil {
		r.read[f.name] = f
		r.warnOfComment(f)
		err = r.store(f)
	}
	if err != nil && r.isOverridden(f.name) {
		r.note.Unread = append(r.note.Unread, f.name)
		return nil
	}
	return err
}

// readTable reads the fields that site generators keep inside a table. The table itself is sealed whole too.
func (r *reader) readTable(table frontmatter.Entry) error {
	name := FieldOf(table.Key)
	if isSealField(name) || r.read[name].Key != table.Key {
		return nil // its members describe that field, or it could not be read and is overridden
	}
	isList := r.read[name].value.Kind() == strictjson.Array
	for _, entry := range table.Nested() {
		f, _ := newField(entry) // the whole table was read without an error
		earlier := r.read[f.name]
		switch {
		case isList || !isReadFrom(table.Key, f.name):
			r.warnOfMisplacedTerms(table, entry)
		case isBlank(earlier.value):
			delete(r.read, f.name)
			if err := r.readEntry(entry); err != nil {
				return err
			}
		case !isBlank(f.value) && !bytes.Equal(f.value.Raw(), earlier.value.Raw()):
			r.warn(f, "%.60s inside %.60s differs from the one on line %d, which is the one that applies",
				f.Key, table.Key, earlier.Line)
		}
	}
	return nil
}

// store puts a field in the note.
func (r *reader) store(f field) error {
	if isSealField(f.name) && !f.value.IsSet() {
		return nil
	}
	if target := TextField(&r.note.Draft, f.name); target != nil {
		return storeText(target, f)
	}
	switch f.name {
	case "author", "sources":
		return nil // readSources takes these together
	case "contribution":
		return r.storeContribution(f)
	case "created_date":
		return r.storeCreatedDate(f)
	case "tags":
		if f.value.Kind() != strictjson.Object {
			r.storeTags(f)
			return nil
		}
	case "attribution":
		if !f.value.Get("sources").Index(0).Exists() {
			return f.mustBe("a mapping with a list of sources; to name one person, write author: instead")
		}
	}
	r.note.Extra[f.name] = f.value.Raw()
	return nil
}

// TextFields are the fields that [TextField] knows.
var TextFields = []string{
	"title", "summary", "license", "content_type", "privacy_level", "quarantine_status", "language",
}

// TextField returns the place in a draft of a field that is one piece of text, or else nil.
func TextField(d *knobe.Draft, name string) *string {
	return map[string]*string{
		"title":             &d.Title,
		"summary":           &d.Summary,
		"license":           &d.License,
		"content_type":      &d.ContentType,
		"privacy_level":     &d.PrivacyLevel,
		"quarantine_status": &d.QuarantineStatus,
		"language":          &d.Language,
	}[name]
}

// storeText stores one value, or a list of one. Anything else is an error, but is stored
// as JSON, so that a caller who overrides the field can say what it replaced.
func storeText(target *string, f field) error {
	value := onlyItem(f.value)
	*target = textOf(value)
	switch {
	case isBlank(value):
		return nil
	case value.Kind() == strictjson.Array:
		return f.mustBe(fmt.Sprintf("one value, not a list of %d", value.Len()))
	case value.Kind() == strictjson.Object:
		return f.mustBe("one value, not a mapping")
	}
	return nil
}

func (r *reader) storeContribution(f field) error {
	r.note.Draft.Contribution = new("")
	return storeText(r.note.Draft.Contribution, f)
}

// onlyItem returns the item of a list of one, and any other value as it is.
// Obsidian's [[link]] without quotes is a list of one inside another.
func onlyItem(value strictjson.Value) strictjson.Value {
	for value.Kind() == strictjson.Array && value.Len() == 1 {
		value = value.Index(0)
	}
	return value
}

// isBlank reports whether a value is absent, null, "" or [], as a template leaves it.
func isBlank(value strictjson.Value) bool {
	return !value.IsSet() || value.Is("") || (value.Kind() == strictjson.Array && value.Len() == 0)
}

// textOf returns a string's text, nothing for a blank value, and the JSON of any other.
func textOf(value strictjson.Value) string {
	if isBlank(value) || value.Kind() == strictjson.String {
		return value.Text()
	}
	return string(value.Raw())
}
