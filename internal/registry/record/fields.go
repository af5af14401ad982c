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

// Limits on members.
const (
	maxName   = 500       // characters of a name or a title
	maxProse  = 4000      // characters of findings, notes or a description
	maxTime   = 64        // bytes of a date or a time
	maxItems  = 200       // items of a list
	maxNested = 256 << 10 // bytes of nested JSON
)

// fields reads the members of an object, and collects what is wrong with them.
// A method returns a value even after a problem, so that reading goes on and finds them all.
type fields struct {
	object strictjson.Value
	// asked are the members that a rule has read. Any other is unknown.
	asked    []string
	problems Problems
}

func (f *fields) get(name string) strictjson.Value {
	f.asked = append(f.asked, name)
	return f.object.Get(name)
}

// problem notes a problem, whose text is the member's name followed by the formatted words.
func (f *fields) problem(name string, cause Cause, format string, args ...any) {
	text := name + " " + fmt.Sprintf(format, args...)
	f.problems = append(f.problems, Problem{Member: name, Cause: cause, Text: text})
}

func (f *fields) optionalText(name string, limit int) string {
	value := f.get(name)
	if value.IsSet() && value.Kind() != strictjson.String {
		f.problem(name, WrongType, "must be a string, not %v", value.Kind())
	} else if length := utf8.RuneCount(value.Bytes()); length > limit {
		f.problem(name, TooLong, "has %d characters, and the limit is %d", length, limit)
	}
	return value.Text()
}

// has reports whether a required member is there, and notes it if not.
func (f *fields) has(name string) bool {
	value := f.get(name)
	isBlank := value.Kind() == strictjson.String && npcwire.Trim(value.Text()) == ""
	if !value.IsSet() || isBlank {
		f.problem(name, Missing, "is missing")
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

// verbatim reads required text that may be only white space, as v1 allows.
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
		f.problem(name, Invalid, "is not usable: %v", err)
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
	if !value.IsSet() {
		return ""
	}
	if _, ok := npcwire.ParseTime(value.Text()); !ok || len(value.Bytes()) > maxTime {
		f.problem(name, Invalid,
			"is %s, but must be an ISO 8601 date or time, as in 2026-01-31 or 2026-01-31T09:00:00+00:00", show(value))
	}
	return value.Text()
}

func (f *fields) oneOf(name string, choices ...string) string {
	value := f.get(name)
	if !slices.Contains(choices, value.Text()) {
		cause := Invalid
		if !value.IsSet() {
			cause = Missing
		}
		f.problem(name, cause, "is %s, but must be one of %s", show(value), strings.Join(choices, ", "))
	}
	return value.Text()
}

func (f *fields) verdict() string {
	return f.oneOf("verdict", npcwire.Verified, npcwire.VerifiedWithCaveats, npcwire.NotVerified, npcwire.Unknown)
}

func (f *fields) flag(name string) bool {
	value := f.get(name)
	if value.IsSet() && value.Kind() != strictjson.Bool {
		f.problem(name, WrongType, "is %s, but must be true or false", show(value))
	}
	return value.True()
}

// texts reads an optional list. The result is never nil, because an answer must hold [] and not null.
func (f *fields) texts(name string) []string {
	value := f.get(name)
	texts := []string{}
	if value.IsSet() && !isListOfNames(value) {
		f.problem(name, Invalid, "must be an array of at most %d strings, each of at most %d characters",
			maxItems, maxName)
		return texts
	}
	for _, item := range value.Elements() {
		texts = append(texts, item.Text())
	}
	return texts
}

func isListOfNames(value strictjson.Value) bool {
	for _, item := range value.Elements() {
		if item.Kind() != strictjson.String || utf8.RuneCount(item.Bytes()) > maxName {
			return false
		}
	}
	return value.Kind() == strictjson.Array && value.Len() <= maxItems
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
		f.problem(name, Invalid, "must be %v of at most %d KiB", kind, maxNested>>10)
	}
	if kind == strictjson.Array {
		return json.RawMessage("[]")
	}
	return json.RawMessage("{}")
}

// show quotes a value for a message.
func show(value strictjson.Value) string {
	if !value.Exists() {
		return "missing"
	}
	return printable.Escape(printable.Cut(string(value.Raw()), 60))
}
