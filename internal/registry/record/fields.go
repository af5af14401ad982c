package record

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// MaxDepth bounds a record's nesting, well below what a client accepts in an answer.
const MaxDepth = 32

// Limits on members: characters of text, items of a list, and bytes of nested JSON.
const (
	maxName   = 500
	maxProse  = 4000
	maxItems  = 200
	maxNested = 256 << 10
)

// Problems are all that is wrong with one record.
type Problems []string

func (p Problems) Error() string { return strings.Join(p, "; ") }

// fields reads the members of an object, and collects what is wrong with them.
type fields struct {
	object   strictjson.Value
	asked    []string
	problems Problems
}

func (f *fields) get(name string) strictjson.Value {
	f.asked = append(f.asked, name)
	return f.object.Get(name)
}

func (f *fields) problem(name, format string, args ...any) {
	f.problems = append(f.problems, name+" "+fmt.Sprintf(format, args...))
}

func (f *fields) err() error {
	if f.problems == nil {
		return nil
	}
	return f.problems
}

func (f *fields) optionalText(name string, limit int) string {
	value := f.get(name)
	if value.IsSet() && value.Kind() != strictjson.String {
		f.problem(name, "must be a string, not %v", value.Kind())
	} else if length := utf8.RuneCount(value.Bytes()); length > limit {
		f.problem(name, "has %d characters, and the limit is %d", length, limit)
	}
	return value.Text()
}

// has reports whether a required member is there, and notes it if not.
func (f *fields) has(name string) bool {
	value := f.get(name)
	if !value.IsSet() || value.Kind() == strictjson.String && npcwire.Trim(value.Text()) == "" {
		f.problem(name, "is missing")
		return false
	}
	return true
}

func (f *fields) text(name string, limit int) string {
	if !f.has(name) {
		return ""
	}
	return f.optionalText(name, limit)
}

// verbatim is text for which, as in v1, white space alone is enough.
func (f *fields) verbatim(name string, limit int) string {
	if f.get(name).Text() != "" {
		return f.optionalText(name, limit)
	}
	return f.text(name, limit)
}

func (f *fields) id(name string) string {
	if !f.has(name) {
		return ""
	}
	return f.optionalID(name)
}

func (f *fields) optionalID(name string) string {
	id := f.optionalText(name, npcwire.MaxRequest)
	if id == "" {
		return ""
	}
	if err := npcwire.CheckID(id); err != nil {
		f.problem(name, "is not usable: %v", err)
	}
	return id
}

func (f *fields) time(name string) string {
	if !f.has(name) {
		return ""
	}
	return f.optionalTime(name)
}

func (f *fields) optionalTime(name string) string {
	value := f.get(name)
	if _, ok := npcwire.ParseTime(value.Text()); value.IsSet() && (!ok || len(value.Bytes()) > 64) {
		f.problem(name, "is %s, but must be an ISO 8601 date or time, as in 2026-01-31 or 2026-01-31T09:00:00+00:00", show(value))
	}
	return value.Text()
}

func (f *fields) oneOf(name string, choices ...string) string {
	value := f.get(name)
	if !slices.Contains(choices, value.Text()) {
		f.problem(name, "is %s, but must be one of %s", show(value), strings.Join(choices, ", "))
	}
	return value.Text()
}

func (f *fields) verdict() string {
	return f.oneOf("verdict", npcwire.Verified, npcwire.VerifiedWithCaveats, npcwire.NotVerified, npcwire.Unknown)
}

func (f *fields) flag(name string) bool {
	value := f.get(name)
	if value.IsSet() && value.Kind() != strictjson.Bool {
		f.problem(name, "is %s, but must be true or false", show(value))
	}
	return value.True()
}

func (f *fields) texts(name string) []string {
	value, texts := f.get(name), []string{}
	fits := !value.IsSet() || value.Kind() == strictjson.Array && value.Len() <= maxItems
	for _, item := range value.Elements() {
		fits = fits && item.Kind() == strictjson.String && utf8.RuneCount(item.Bytes()) <= maxName
		texts = append(texts, item.Text())
	}
	if !fits {
		f.problem(name, "must be an array of at most %d strings, each of at most %d characters", maxItems, maxName)
	}
	return texts
}

// nested returns an object or array in canonical form, or an empty one if it is absent.
func (f *fields) nested(name string, kind strictjson.Kind) json.RawMessage {
	value := f.get(name)
	if value.Kind() == kind {
		canonical, err := strictjson.Canonical{}.Append(nil, value)
		if err == nil && len(canonical) <= maxNested {
			return canonical
		}
	}
	if value.IsSet() {
		f.problem(name, "must be %v of at most %d KiB", kind, maxNested>>10)
	}
	if kind == strictjson.Array {
		return json.RawMessage("[]")
	}
	return json.RawMessage("{}")
}

func show(value strictjson.Value) string {
	if !value.Exists() {
		return "missing"
	}
	return printable.Escape(printable.Cut(string(value.Raw()), 60))
}
