package markdown

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/strictjson"
)

// fieldNames lists each field that means something in a seal, then its other names.
var fieldNames = [][]string{
	{"title"}, {"summary"}, {"license", "licence"}, {"author", "authors"}, {"contribution"}, {"sources"}, {"content_type"},
	{"privacy_level", "privacy"}, {"quarantine_status"}, {"language", "lang"}, {"tags"}, {"created_date"}, {"use_conditions"}, {"fidelity_limits"},
}

// fieldOf returns the name under which a key is sealed.
func fieldOf(key string) string {
	if at := slices.IndexFunc(fieldNames, func(names []string) bool { return frontmatter.ReadsAs(key, names...) }); at >= 0 {
		return fieldNames[at][0]
	}
	if prefix := key[:min(len(key), len("ext-"))]; strings.EqualFold(prefix, "ext-") {
		return "ext-" + key[len(prefix):]
	}
	return key
}

func (m *Manuscript) takeAll(entries []frontmatter.Entry, given func(field string) bool) *frontmatter.Problem {
	values := map[string]strictjson.Value{}
	for _, entry := range entries {
		field := fieldOf(entry.Key)
		if given(field) {
			continue
		}
		text, err := entry.JSON()
		if problem, ok := errors.AsType[*frontmatter.Problem](err); ok {
			return problem
		}
		value := strictjson.Parse(text, strictjson.Limits{}).Root()
		want := "given only once, under one name"
		if !values[field].Exists() {
			want = m.take(field, entry, value)
		}
		if want != "" {
			return &frontmatter.Problem{Line: entry.Line, Message: fmt.Sprintf("%.60s must be %s", entry.Key, want)}
		}
		if values[field] = value; entry.Value != "" && strings.HasPrefix(entry.Written, entry.Value+" #") {
			m.Notes = append(m.Notes, fmt.Sprintf("%.60s is sealed as %.60q, since # starts a comment; to keep the rest, put the value in quotes", entry.Key, entry.Value))
		}
	}

	// Site generators use these two names for the same things.
	m.Draft.Summary = cmp.Or(m.Draft.Summary, values["description"].Text())
	if date := values["date"]; isDate(date) && m.Extra["created_date"] == nil {
		m.Extra["created_date"] = date.Raw()
	}
	if authors, others := values["author"], values["sources"]; authors.Kind() >= strictjson.Array || others.IsSet() {
		var sources []json.RawMessage
		for _, list := range []strictjson.Value{authors, others} {
			if list.IsSet() && list.Kind() != strictjson.Array {
				sources = append(sources, sourceOf(list))
			}
			for _, item := range list.Elements() {
				sources = append(sources, sourceOf(item))
			}
		}
		m.Draft.Sources = strictjson.Marshal(sources, strictjson.Compact)
	}
	return nil
}

// take stores one field, or returns what it should have been.
func (m *Manuscript) take(field string, entry frontmatter.Entry, value strictjson.Value) (want string) {
	d := &m.Draft
	text := map[string]*string{
		"title": &d.Title, "summary": &d.Summary, "license": &d.License, "content_type": &d.ContentType,
		"privacy_level": &d.PrivacyLevel, "quarantine_status": &d.QuarantineStatus, "language": &d.Language,
	}[field]
	switch {
	case !value.IsSet() && slices.ContainsFunc(fieldNames, func(names []string) bool { return names[0] == field }):
	case text != nil && value.Kind() >= strictjson.Array:
		return "one value, not " + value.Kind().String()
	case text != nil:
		*text = entry.Value
	case field == "author":
		d.Author = entry.Value
	case field == "sources":
	case field == "contribution":
		d.Contribution = &entry.Value
	case field == "tags" && value.Kind() != strictjson.Object:
		d.Tags = tagsOf(value)
	case field == "created_date" && !isDate(value):
		return "a date written as YYYY-MM-DD"
	case field == "attribution" && !value.Get("sources").Index(0).Exists():
		return "a mapping with a list of sources; to name one person, write author: instead"
	default:
		m.Extra[field] = value.Raw()
	}
	return ""
}

func isDate(value strictjson.Value) bool {
	_, err := time.Parse(time.DateOnly, value.Text())
	return err == nil
}

// sourceOf takes a name, or a source written out.
func sourceOf(value strictjson.Value) json.RawMessage {
	if value.Kind() == strictjson.Object {
		return value.Raw()
	}
	return fmt.Appendf(nil, `{"author":%s,"contribution":"author"}`, value.Raw())
}

// tagsOf takes a list, or one line with commas.
func tagsOf(value strictjson.Value) (tags []string) {
	for tag := range strings.SplitSeq(value.Text(), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	for _, tag := range value.Elements() {
		tags = append(tags, cmp.Or(tag.Text(), string(tag.Raw())))
	}
	return tags
}
