// Package markdown turns an existing Markdown file into a draft to seal. Whatever
// its frontmatter says is sealed, refused or remarked on; nothing is dropped silently.
package markdown

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// A Manuscript is a Markdown file, with its frontmatter read as defaults.
type Manuscript struct {
	// Draft has no ExtraFields: they are in Extra, so that more can be added.
	Draft knobe.Draft
	Extra map[string]json.RawMessage
	// Seal is set if the file ended in one, which is not in the draft.
	Seal *knobe.File
	// Notes say what was changed or left out in reading the file.
	Notes []string
}

// Read takes a file as an editor may have saved it. It passes over the fields for
// which given is true, since the caller has its own values for them.
func Read(data []byte, given func(field string) bool) (*Manuscript, error) {
	m := &Manuscript{Extra: map[string]json.RawMessage{}}
	text, err := m.decode(data)
	if err != nil {
		return nil, err
	}
	if layout := envelope.Scan(text); layout.Blocks == 1 {
		if trailer := layout.Trailer(text); trailer.End > trailer.Start {
			return nil, fmt.Errorf("line %d: text follows a seal; move that text above the seal, or indent the seal to quote it", envelope.Line(text, trailer.Start))
		}
		text, m.Seal = text[:layout.Block.Start], knobe.Verify(text)
	}
	front, body, skipped, err := split(text)
	if err != nil {
		return nil, err
	}
	entries, problem := frontmatter.Parse(front)
	if problem != nil {
		return nil, fmt.Errorf("line %d: %s; correct the frontmatter, and put quotes around a value that holds a colon", problem.Line+skipped, problem.Message)
	}
	if entries == nil && len(bytes.TrimSpace(front)) > 0 {
		body = text // what YAML takes for comments between two rules is a heading
	}
	// Blank lines go, but not the indentation of the first line of text.
	space := body[:len(body)-len(bytes.TrimLeft(body, " \t\n"))]
	m.Draft.Body = string(body[bytes.LastIndexByte(space, '\n')+1:])

	if problem := m.takeAll(entries, given); problem != nil {
		return nil, fmt.Errorf("line %d: %s", problem.Line+skipped, problem.Message)
	}
	if firstLine, _, _ := strings.Cut(m.Draft.Body, "\n"); m.Draft.Title == "" && strings.HasPrefix(firstLine, "# ") {
		m.Draft.Title = firstLine[len("# "):]
	}
	return m, nil
}

// decode returns UTF-8 with LF line ends.
func (m *Manuscript) decode(data []byte) ([]byte, error) {
	text := restore.FromUTF16(data)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("this is binary data, not Markdown; save it as plain text in UTF-8")
	}
	if at := strictjson.InvalidUTF8(text); at >= 0 {
		if bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }) {
			return nil, fmt.Errorf("line %d: the byte 0x%02X is not UTF-8, though other text is; correct it, and save the file as UTF-8", envelope.Line(text, at), text[at])
		}
		text, m.Notes = restore.FromWindows1252(text), append(m.Notes, "the file is not UTF-8, and was read as Windows-1252; check its accents")
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	return restore.ToLF(text), nil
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

// Inherit carries the credit and the conditions of the file's old seal into the draft,
// which is then an edited copy's. It returns the old sources.
func (m *Manuscript) Inherit() (sources []json.RawMessage) {
	d, old := &m.Draft, strictjson.Parse(m.Seal.Metadata(), strictjson.Limits{}).Root()
	// These described the original.
	delete(m.Extra, "created_date")
	d.ContentType, d.QuarantineStatus = "", ""

	d.Summary, d.Language, d.License = cmp.Or(d.Summary, old.Get("summary").Text()), cmp.Or(d.Language, old.Get("language").Text()), cmp.Or(d.License, old.Get("license").Text())
	for name, value := range old.Members() {
		key := name.Text()
		isTerm := key == "use_conditions" || key == "fidelity_limits" || strings.HasPrefix(key, "ext-") || strings.Contains(key, ":")
		if isTerm && m.Extra[key] == nil && !strings.HasPrefix(key, "identity:") {
			m.Extra[key] = value.Raw()
		}
	}
	for _, source := range old.Get("attribution").Get("sources").Elements() {
		sources = append(sources, sourceOf(source))
	}
	return sources
}
