package knobe

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// Create seals a draft. What it returns has been verified: it conforms, has one
// block, and its body, if it has one, is sealed. The error is a [*FieldError].
func Create(d Draft) (*File, error) {
	p, err := d.fields()
	if err != nil {
		return nil, err
	}
	return seal(p, d.Body)
}

func seal(p fields, body string) (*File, error) {
	if err := checkBody(body); err != nil {
		return nil, err
	}
	if body != "" {
		p.setText("body_hash", envelope.HashBody([]byte(body)))
	}
	p, err := p.normalized()
	if err != nil {
		return nil, err
	}
	if license := p.get("license"); strings.TrimFunc(license.Text(), envelope.IsSpace) == "" {
		return nil, &FieldError{"license", `is required: name one, such as "CC BY 4.0" or "All rights reserved"`}
	}
	hash, _ := hashPayload(strictjson.Parse(p.canonical(), strictjson.Limits{}).Root()) // normalized has ruled out its errors
	p.setText("payload_hash", hash)

	file := Verify(p.layOut(body))
	switch v := file.Verdict; {
	case len(file.data) > MaxSize:
		return nil, &FieldError{"body", fmt.Sprintf("makes the file larger than the limit of %d MiB; split it", MaxSize>>20)}
	case v.Conformance == Invalid:
		// Only extra fields can cause an issue, and each issue starts with its field's name.
		field, _, _ := strings.Cut(v.Issues[0], " ")
		return nil, &FieldError{field, "the file would not conform: " + v.Issues[0]}
	case v.State != Verified || v.BlockCount != 1 || body != "" && v.BodyVerified != BodyMatches:
		return nil, &FieldError{"body", "the sealed file would not verify (" + v.String() + ")"}
	}
	return file, nil
}

func checkBody(body string) error {
	if at := strictjson.InvalidUTF8([]byte(body)); at >= 0 {
		return &FieldError{"body", fmt.Sprintf("line %d is not UTF-8", envelope.Line([]byte(body), at))}
	}
	written := []byte(strings.TrimRightFunc(body, envelope.IsSpace) + "\n")
	if at := envelope.IndexBegin(written, 0); at >= 0 {
		return &FieldError{"body", fmt.Sprintf("its line %d is a BEGIN marker, which would leave the body unchecked; indent that line to quote it",
			envelope.Line(written, at))}
	}
	return nil
}

// normalized returns the fields as they are sealed: in NFC, with numbers as strings.
func (p fields) normalized() (fields, error) {
	oneLiners := []string{"title", "content_type", "license", "created_date", "language", "privacy_level", "quarantine_status"}
	out := fields{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		shown := printable.Escape(printable.Cut(name, valueLimit))
		value, err := strictjson.Decode(p[name], maxDepth)
		if err != nil {
			return nil, &FieldError{shown, "is not UTF-8"} // all else in it was checked with the draft
		}
		if err := cmp.Or(checkText(shown, []byte(name)), checkTexts(shown, value)); err != nil {
			return nil, err
		}
		key := nfc.String(name)
		if out[key] != nil {
			return nil, &FieldError{shown, "is the same as another key once both are in NFC; rename one"}
		}
		if slices.Contains(oneLiners, name) && value.Kind() == strictjson.String {
			out.setText(key, nfc.String(oneLine(value.Text())))
			continue
		}
		out[key], err = strictjson.Canonical{Normalize: nfc.Bytes, QuoteNumbers: true}.Append(nil, value)
		if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
			return nil, &FieldError{shown, "once in NFC, " + fault.Detail + "; rename one"}
		} else if err != nil {
			return nil, err
		}
	}
	return out, nil
}

// canonical joins normalized fields.
func (p fields) canonical() []byte {
	var out []byte
	for _, name := range slices.Sorted(maps.Keys(p)) {
		out = append(strictjson.AppendQuote(append(out, ','), []byte(name)), ':')
		out = append(out, p[name]...)
	}
	out[0] = '{'
	return append(out, '}')
}

func (p fields) layOut(body string) []byte {
	text := func(name string) string { return p.get(name).Text() }
	var out bytes.Buffer
	fmt.Fprintf(&out, "---\ntitle: %s\nspec_version: %s\ncontent_type: %s\nlicense: %s\ncreated_date: %s\n---\n",
		frontmatter.Quote(text("title")), frontmatter.Quote(specVersion), frontmatter.Scalar(text("content_type")),
		frontmatter.Scalar(text("license")), frontmatter.Quote(text("created_date")))
	if body != "" {
		out.WriteString("\n" + strings.TrimRightFunc(body, envelope.IsSpace) + "\n")
	}
	out.WriteString("\n" + envelope.Begin + "\n")
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, p.canonical()), 76) {
		out.Write(line)
		out.WriteByte('\n')
	}
	out.WriteString(envelope.End + "\n")
	return out.Bytes()
}
