package knobe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Draft is new work to seal. Only License must be given. The JSON members keep
// their text, so that no number is rounded and no repeated key goes unnoticed.
type Draft struct {
	Title, Summary, License string
	// Body is sealed by its hash, unless it is empty.
	Body string
	// ContentType defaults to original, or for [Transform] to adaptation or synthesis.
	ContentType string
	// PrivacyLevel defaults to public, or for [Transform] to the strictest of the originals'.
	PrivacyLevel string
	// QuarantineStatus defaults to quarantine.
	QuarantineStatus string
	// Author and Contribution are the one source, unless Sources is given. They
	// default to Anonymous and author.
	Author       string
	Contribution *string
	Language     string
	Tags         []string
	// Sources is a JSON array of objects.
	Sources json.RawMessage
	// FidelityLimits and UseConditions are JSON objects.
	FidelityLimits, UseConditions json.RawMessage
	// ExtraFields is a JSON object that is merged over all of the above. It is the way
	// to set created_date, which defaults to today, and parents.
	ExtraFields json.RawMessage
}

// A FieldError says which part of a draft cannot be sealed.
type FieldError struct {
	// Field is the name that the payload or the draft gives it, in snake case.
	Field   string
	Problem string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// fields is a payload being put together: JSON values by name.
type fields map[string]json.RawMessage

func (p fields) setText(name, text string) { p[name] = strictjson.AppendQuote(nil, []byte(text)) }

func (p fields) get(name string) strictjson.Value {
	return strictjson.Parse(p[name], strictjson.Limits{}).Root()
}

func jsonArray(items []json.RawMessage) json.RawMessage {
	out := []byte{'['}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	return append(out, ']')
}

// decodeField parses one JSON member of a draft, which may be absent.
func decodeField(name string, text json.RawMessage, kind strictjson.Kind) (strictjson.Value, error) {
	if len(text) == 0 {
		return strictjson.Value{}, nil
	}
	value, err := strictjson.Decode(text, maxDepth-2)
	if err != nil {
		return value, &FieldError{name, "is not sound JSON: " + err.Error()}
	}
	if value.IsSet() && value.Kind() != kind {
		return value, &FieldError{name, fmt.Sprintf("must be %s, not %s", kind, value.Kind())}
	}
	return value, nil
}

// fields applies the defaults and merges the extra fields.
func (d Draft) fields() (fields, error) {
	p := fields{}
	p.setText("title", d.Title)
	p.setText("summary", d.Summary)
	p.setText("license", d.License)
	p.setText("content_type", cmp.Or(d.ContentType, ContentOriginal))
	p.setText("privacy_level", cmp.Or(d.PrivacyLevel, PrivacyPublic))
	p.setText("quarantine_status", cmp.Or(d.QuarantineStatus, StatusQuarantine))
	p.setText("identity_status", "declared")
	p.setText("created_date", time.Now().Format(time.DateOnly))
	if d.Language != "" {
		p.setText("language", d.Language)
	}
	if d.Tags != nil {
		var tags []json.RawMessage
		for _, tag := range d.Tags {
			tags = append(tags, strictjson.AppendQuote(nil, []byte(tag)))
		}
		p["tags"] = jsonArray(tags)
	}
	sources, err := d.sources()
	if err != nil {
		return nil, err
	}
	p["attribution"] = fmt.Appendf(nil, `{"sources":%s}`, sources)
	for _, terms := range []struct {
		name string
		text json.RawMessage
	}{{"fidelity_limits", d.FidelityLimits}, {"use_conditions", d.UseConditions}} {
		if value, err := decodeField(terms.name, terms.text, strictjson.Object); err != nil {
			return nil, err
		} else if value.IsSet() {
			p[terms.name] = value.Raw()
		}
	}
	extra, err := decodeField("extra_fields", d.ExtraFields, strictjson.Object)
	if err != nil {
		return nil, err
	}
	for name, value := range extra.Members() {
		p[name.Text()] = value.Raw()
	}
	delete(p, "payload_hash")
	delete(p, "body_hash")
	p.setText("spec_version", specVersion)
	return p, nil
}

func (d Draft) sources() (json.RawMessage, error) {
	sources, err := decodeField("sources", d.Sources, strictjson.Array)
	if err != nil {
		return nil, err
	}
	for i, source := range sources.Elements() {
		if source.Kind() != strictjson.Object {
			return nil, &FieldError{"sources", fmt.Sprintf(`item %d is %s; write each as {"author": …, "contribution": …}`, i+1, source.Kind())}
		}
	}
	if sources.Len() > 0 {
		return sources.Raw(), nil
	}
	author, contribution := cmp.Or(d.Author, "Anonymous"), "author"
	if d.Author != "" && d.Contribution != nil {
		contribution = *d.Contribution
	}
	for name, text := range map[string]string{"author": author, "contribution": contribution} {
		if err := checkText(name, []byte(text)); err != nil {
			return nil, err
		}
	}
	return fmt.Appendf(nil, `[{"author":%s,"contribution":%s}]`,
		strictjson.AppendQuote(nil, []byte(author)), strictjson.AppendQuote(nil, []byte(contribution))), nil
}

// checkText refuses text whose normal form, and so whose hash, could change with Unicode.
func checkText(field string, text []byte) error {
	if !utf8.Valid(text) {
		return &FieldError{field, "is not UTF-8"}
	}
	for _, r := range string(text) {
		if r >= utf8.RuneSelf && !nfc.Assigned(r) {
			return &FieldError{field, fmt.Sprintf("holds %U, which Unicode 15.0 does not assign, so verifiers could disagree on its hash; remove it", r)}
		}
	}
	return nil
}

func checkTexts(field string, value strictjson.Value) error {
	err := checkText(field, value.Bytes())
	for _, element := range value.Elements() {
		err = cmp.Or(err, checkTexts(field, element))
	}
	for name, member := range value.Members() {
		err = cmp.Or(err, checkText(field, name.Bytes()), checkTexts(field, member))
	}
	return err
}

// oneLine joins a value's lines, and trims it as the reference does, by ECMAScript's rule.
func oneLine(text string) string {
	joined := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' }), " ")
	return strings.TrimFunc(joined, func(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) })
}
