// Package manuscript turns an existing Markdown file into a draft to seal.
package manuscript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/internal/envelope"
	"github.com/assay/assay/internal/frontmatter"
	"github.com/assay/assay/internal/restore"
	"github.com/assay/assay/internal/strictjson"
	"github.com/assay/assay/internal/table"
	"github.com/assay/assay/knobe"
)

// A Manuscript is a Markdown file, with its frontmatter read as defaults.
type Manuscript struct {
	// Draft has no ExtraFields: they are in Extra, so that more can be added.
	Draft knobe.Draft
	// Extra holds the rest of the frontmatter, so that sealing loses none of it.
	Extra map[string]json.RawMessage
	// WasSealed means that the file ended in a seal, which is not in the draft.
	WasSealed bool
}

// Read takes a file as an editor may have saved it.
func Read(data []byte) (*Manuscript, error) {
	text := bytes.TrimPrefix(restore.FromWindows1252(restore.FromUTF16(data)), []byte("\uFEFF"))
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("this is binary data, not Markdown; save it as plain text in UTF-8")
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))

	m := &Manuscript{Extra: map[string]json.RawMessage{}}
	if layout := envelope.Scan(text); layout.Blocks == 1 && len(layout.Trailer(text).In(text)) == 0 {
		text, m.WasSealed = text[:layout.Block.Start], true
	}
	front, body, skipped, err := split(text)
	if err != nil {
		return nil, err
	}
	// Blank lines go, but not the indentation of the first line of text.
	space := body[:len(body)-len(bytes.TrimLeft(body, " \t\n"))]
	m.Draft.Body = string(body[bytes.LastIndexByte(space, '\n')+1:])

	entries, problem := frontmatter.Parse(front)
	for i := 0; problem == nil && i < len(entries); i++ {
		problem = m.take(entries[i])
	}
	if problem != nil {
		return nil, fmt.Errorf("line %d: %s; correct the frontmatter, and put quotes around a value that holds a colon", problem.Line+skipped, problem.Message)
	}
	if firstLine, _, _ := strings.Cut(m.Draft.Body, "\n"); m.Draft.Title == "" && strings.HasPrefix(firstLine, "# ") {
		m.Draft.Title = firstLine[len("# "):]
	}
	return m, nil
}

// split is more lenient than the protocol: frontmatter that went unnoticed would be
// sealed as text, and the terms in it would not apply.
func split(text []byte) (front, body []byte, skippedLines int, err error) {
	start, at := -1, 0
	for line := range bytes.Lines(text) {
		switch content := string(bytes.TrimRight(line, " \t\n")); {
		case start < 0 && content == "":
			skippedLines++
		case start < 0 && content != "---":
			return nil, text, 0, nil
		case start < 0:
			start = at + len(line)
		case content == "---" || content == "...":
			return text[start:at], text[at+len(line):], skippedLines, nil
		}
		at += len(line)
	}
	if start >= 0 {
		return nil, nil, 0, fmt.Errorf("line %d: the frontmatter has no closing --- line; add one", skippedLines+1)
	}
	return nil, text, 0, nil
}

func (m *Manuscript) take(entry frontmatter.Entry) *frontmatter.Problem {
	text, err := entry.JSON()
	if problem, ok := errors.AsType[*frontmatter.Problem](err); ok {
		return problem
	}
	d, key, value := &m.Draft, table.Key(entry.Key), strictjson.Parse(text, strictjson.Limits{}).Root()
	wrong := func(want string) *frontmatter.Problem {
		return &frontmatter.Problem{Line: entry.Line, Message: fmt.Sprintf("%s must be %s", entry.Key, want)}
	}
	if (key == "author" || key == "authors") && value.Kind() == strictjson.Array {
		key = "sources"
	}
	target := map[string]*string{
		"title": &d.Title, "summary": &d.Summary, "license": &d.License, "licence": &d.License, "author": &d.Author, "authors": &d.Author,
		"content_type": &d.ContentType, "privacy_level": &d.PrivacyLevel, "privacy": &d.PrivacyLevel,
		"quarantine_status": &d.QuarantineStatus, "language": &d.Language, "lang": &d.Language,
	}[key]
	_, notADate := time.Parse(time.DateOnly, value.Text())
	switch {
	case !value.IsSet():
	case target != nil && value.Kind() >= strictjson.Array:
		return wrong("one value, not " + value.Kind().String())
	case target != nil && *target != "" && key != "summary":
		return wrong("given only once, under one name")
	case target != nil:
		*target = entry.Value
	case key == "contribution":
		d.Contribution = &entry.Value
	case key == "sources" && value.Kind() == strictjson.Array && (entry.Key != "sources" || value.Index(0).Kind() == strictjson.Object):
		d.Sources = sourcesOf(value)
	case key == "tags":
		d.Tags = tagsOf(value)
	case key == "use_conditions" && value.Kind() == strictjson.Object:
		d.UseConditions = text
	case key == "fidelity_limits" && value.Kind() == strictjson.Object:
		d.FidelityLimits = text
	case key == "created_date" && notADate != nil:
		return wrong("a date written as YYYY-MM-DD")
	case key == "created_date", key == "date" && notADate == nil && m.Extra["created_date"] == nil:
		m.Extra["created_date"] = text
	case key == "use_conditions", key == "fidelity_limits":
		m.Extra[key] = text
	default:
		if m.Extra[entry.Key] = text; key == "description" && d.Summary == "" {
			d.Summary = value.Text()
		}
	}
	return nil
}

// sourcesOf takes a list of names, or of sources written out.
func sourcesOf(list strictjson.Value) json.RawMessage {
	sources := []json.RawMessage{}
	for _, item := range list.Elements() {
		if item.Kind() == strictjson.Object {
			sources = append(sources, item.Raw())
		} else {
			sources = append(sources, fmt.Appendf(nil, `{"author":%s,"contribution":"author"}`, item.Raw()))
		}
	}
	return strictjson.Marshal(sources, strictjson.Compact)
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
