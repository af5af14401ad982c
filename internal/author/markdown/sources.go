package markdown

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Source is one entry of a seal's attribution.
type Source struct {
	// Name is the author's. It is empty for an entry that names none.
	Name string
	// details are what else the note says of the author, such as an affiliation.
	details map[string]json.RawMessage
	// written is set instead of details for an entry that is sealed exactly as it was written.
	written json.RawMessage
}

// SourceOf reads an entry that is already in a seal's own form, or is only a name.
func SourceOf(entry strictjson.Value) Source {
	if entry.Kind() == strictjson.Object {
		return Source{Name: entry.Get("author").Text(), written: entry.Raw()}
	}
	return Source{Name: entry.Text(), written: fmt.Appendf(nil, `{"author":%s,"contribution":"author"}`, entry.Raw())}
}

// JSON returns the entry to seal. An author who has no contribution of their own gets the one given.
func (s Source) JSON(contribution string) json.RawMessage {
	if s.written != nil {
		return s.written
	}
	members := map[string]json.RawMessage{"contribution": strictjson.AppendQuote(nil, []byte(contribution))}
	maps.Copy(members, s.details)
	members["author"] = strictjson.AppendQuote(nil, []byte(s.Name))
	return strictjson.Marshal(members, strictjson.Compact)
}

// readSources reads the authors, and then the other sources.
func (r *reader) readSources() {
	authors := r.read["author"]
	for _, item := range itemsOf(authors.value) {
		r.addAuthor(authors, item)
	}

	sources := r.read["sources"]
	var citations []json.RawMessage
	for _, item := range itemsOf(sources.value) {
		if item.Kind() != strictjson.Object && isCitation(textOf(item)) {
			citations = append(citations, item.Raw())
			continue
		}
		if item.Kind() != strictjson.Object {
			r.warn(sources, "the source %.60q is sealed as an author; if it is a work that is cited, "+
				"list it under another key, such as references", textOf(item))
		}
		r.note.Sources = append(r.note.Sources, SourceOf(item))
	}
	// A cited work did not write the note, so it is sealed beside the attribution and not in it.
	if citations != nil {
		r.note.Extra["sources"] = strictjson.Marshal(citations, strictjson.Compact)
	}
}

// itemsOf returns the items of a list, or a single value as one item. It leaves out blank ones.
func itemsOf(value strictjson.Value) []strictjson.Value {
	var items []strictjson.Value
	if value.Kind() != strictjson.Array {
		items = append(items, value)
	}
	for _, item := range value.Elements() {
		items = append(items, onlyItem(item))
	}
	return slices.DeleteFunc(items, isBlank)
}

func (r *reader) addAuthor(f field, item strictjson.Value) {
	switch item.Kind() {
	case strictjson.Bool:
		r.warn(f, "%.60s is %s, which is not a name, so it is not sealed", f.Key, item.Raw()) // a theme's switch
	case strictjson.Array:
		for _, inner := range itemsOf(item) {
			r.addAuthor(f, inner)
		}
	case strictjson.Object:
		author := authorOf(item)
		if author.Name == "" {
			r.warn(f, "the author %.60s has no name; give one under the key name", item.Raw())
		}
		r.note.Sources = append(r.note.Sources, author)
	default:
		r.note.Sources = append(r.note.Sources, Source{Name: item.Text()})
	}
}

// authorOf reads an author who is written as a mapping. Everything in it is kept.
func authorOf(mapping strictjson.Value) Source {
	name := nameIn(mapping)
	if name == "" || mapping.Get("author").Exists() {
		return SourceOf(mapping)
	}
	author := Source{Name: name, details: map[string]json.RawMessage{}}
	for key, value := range mapping.Members() {
		if !key.Is("name") || !value.Is(name) {
			author.details[key.Text()] = value.Raw()
		}
	}
	return author
}

// nameParts are the keys under which Quarto, CSL, CFF and site themes give the parts of a name, in order.
var nameParts = [][]string{
	{"given", "given_name", "given_names", "first_name", "first"},
	{"middle", "middle_name"},
	{"dropping_particle"},
	{"non_dropping_particle", "name_particle"},
	{"family", "family_name", "family_names", "last_name", "last", "surname"},
	{"suffix", "name_suffix"},
}

// nameIn returns the name in a mapping that describes a person, or "" if it holds none.
func nameIn(person strictjson.Value) string {
	if inner := person.Get("name"); inner.Kind() == strictjson.Object {
		return nameIn(inner)
	}
	var parts []string
	for _, keys := range nameParts {
		if part := textUnder(person, keys...); part != "" {
			parts = append(parts, part)
		}
	}
	whole := textUnder(person, "name", "literal", "full_name", "display_name")
	return cmp.Or(whole, strings.Join(parts, " "), nameAsKey(person))
}

// textUnder returns the text of the first member of a mapping that has one of the keys.
func textUnder(mapping strictjson.Value, keys ...string) string {
	for key, value := range mapping.Members() {
		if frontmatter.ReadsAs(key.Text(), keys...) {
			return strings.TrimSpace(onlyItem(value).Text())
		}
	}
	return ""
}

// nameAsKey reads the form "Ann Example: {institute: …}" of Pandoc's scholarly metadata.
func nameAsKey(person strictjson.Value) string {
	for key := range person.Members() {
		if person.Len() == 1 && strings.Contains(key.Text(), " ") {
			return key.Text()
		}
	}
	return ""
}

// isCitation reports whether a text points at a work, and so cannot be a person's name.
func isCitation(text string) bool { return citation().MatchString(strings.TrimSpace(text)) }

var citation = sync.OnceValue(func() *regexp.Regexp {
	const (
		address    = `://|\bwww\.|^[\w-]+(\.[\w-]+)*\.[a-z]{2,}(/\S*)?$` // the last is a bare host, or a file's name
		identifier = `(?i:\b(doi|arxiv|isbn|issn|pmid|urn)[: ])|\b10\.\d{4,}/`
		link       = `\[\[.*\]\]|\]\(|^\[?@\w|^\.{0,2}/` // a wiki link, a Markdown link, a citation key or a path
		document   = `(?i:\.(pdf|md|html?|docx?|txt|csv|xlsx?|bib)$)`
	)
	return regexp.MustCompile(address + "|" + identifier + "|" + link + "|" + document)
})
