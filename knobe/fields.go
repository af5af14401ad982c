package knobe

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
)

// fields is a payload that is being put together: JSON values by name.
type fields map[string]json.RawMessage

// oneLineFields are the fields whose lines are joined when they are sealed.
var oneLineFields = []string{
	"title", "content_type", "license", "created_date", "language", "privacy_level", "quarantine_status",
}

func (p fields) get(name string) strictjson.Value {
	return strictjson.Parse(p[name], strictjson.Limits{}).Root()
}

func (p fields) setText(name, text string) { p[name] = jsonString(text) }

// setObject sets a field to a JSON object, unless text is empty or null.
func (p fields) setObject(name string, text json.RawMessage) error {
	value, err := decodeField(name, text, strictjson.Object)
	if err == nil && value.IsSet() {
		p[name] = value.Raw()
	}
	return err
}

// normalized returns the fields as they are sealed: in NFC, with numbers as strings.
func (p fields) normalized() (fields, error) {
	out := fields{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		value, err := normalizeField(name, p[name])
		if err != nil {
			return nil, err
		}
		key := nfc.String(name)
		if out[key] != nil {
			return nil, &FieldError{shorten(name), "is the same as another key once both are in NFC; rename one"}
		}
		out[key] = value
	}
	return out, nil
}

func normalizeField(name string, text json.RawMessage) (json.RawMessage, error) {
	field := shorten(name)
	value, err := strictjson.Decode(text, maxDepth)
	if err != nil {
		// A draft's JSON members were decoded earlier, so this is plain text with bad bytes.
		return nil, &FieldError{field, "is not UTF-8"}
	}
	if err := cmp.Or(checkText(field, []byte(name)), checkAllText(field, value)); err != nil {
		return nil, err
	}
	if slices.Contains(oneLineFields, name) && value.Kind() == strictjson.String {
		return jsonString(nfc.String(oneLine(value.Text()))), nil
	}
	normal, err := strictjson.Canonical{Normalize: nfc.Bytes, QuoteNumbers: true}.Append(nil, value)
	if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
		return nil, &FieldError{field, "once in NFC, " + fault.Detail + "; rename one"}
	}
	return normal, err
}

// canonical joins normalized fields into one JSON object, sorted by name.
func (p fields) canonical() []byte {
	out := []byte{'{'}
	for i, name := range slices.Sorted(maps.Keys(p)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = strictjson.AppendQuote(out, []byte(name))
		out = append(out, ':')
		out = append(out, p[name]...)
	}
	return append(out, '}')
}

func jsonString(text string) json.RawMessage { return strictjson.AppendQuote(nil, []byte(text)) }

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

// checkText refuses text whose normal form, and so whose hash, could change with Unicode's version.
func checkText(field string, text []byte) error {
	if !utf8.Valid(text) {
		return &FieldError{field, "is not UTF-8"}
	}
	for _, r := range string(text) {
		if r >= utf8.RuneSelf && !nfc.Assigned(r) {
			return &FieldError{field, fmt.Sprintf(
				"holds %U, which Unicode 15.0 does not assign, so verifiers could disagree on its hash; remove it", r)}
		}
	}
	return nil
}

// checkAllText applies [checkText] to every key and string inside a value.
func checkAllText(field string, value strictjson.Value) error {
	for _, element := range value.Elements() {
		if err := checkAllText(field, element); err != nil {
			return err
		}
	}
	for name, member := range value.Members() {
		if err := cmp.Or(checkText(field, name.Bytes()), checkAllText(field, member)); err != nil {
			return err
		}
	}
	return checkText(field, value.Bytes())
}

// oneLine joins a value's lines with spaces, and trims it as the reference does.
func oneLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' })
	return strings.TrimFunc(strings.Join(lines, " "), isECMAScriptSpace)
}

// isECMAScriptSpace differs from [unicode.IsSpace] in two characters.
func isECMAScriptSpace(r rune) bool {
	const byteOrderMark, nextLine = '\uFEFF', '\u0085'
	return r == byteOrderMark || (unicode.IsSpace(r) && r != nextLine)
}
