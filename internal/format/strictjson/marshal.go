package strictjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/assay/assay/internal/sys/printable"
)

// A Layout says how [Marshal] spaces its output.
type Layout string

// The layouts.
const (
	Compact  Layout = ""
	Indented Layout = "  "
)

// Marshal encodes one of our own types as the protocols print JSON. It escapes only
// the characters that JSON requires, and adds one final newline. It panics on a value
// that has no JSON form, which is a bug in the caller.
func Marshal(v any, layout Layout) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(fmt.Sprintf("strictjson: cannot encode %T: %v", v, err))
	}
	return layout.Apply(unescapeSeparators(buffer.Bytes()))
}

// MarshalForTerminal is [Marshal], made safe to show by [ForTerminal].
func MarshalForTerminal(v any, layout Layout) []byte { return ForTerminal(Marshal(v, layout)) }

// ValueOf returns one of our own types as a parsed value.
func ValueOf(v any) Value { return Parse(Marshal(v, Compact), Limits{}).Root() }

// Apply lays out compact JSON. A text that is both long and deep stays compact,
// since indenting it could multiply its size by hundreds.
func (l Layout) Apply(compact []byte) []byte {
	if l == Compact || isLongAndDeep(compact) {
		return compact
	}
	var buffer bytes.Buffer
	if err := json.Indent(&buffer, compact, "", string(l)); err != nil {
		return compact
	}
	return buffer.Bytes()
}

func isLongAndDeep(text []byte) bool {
	const long = 16 << 10 // bytes
	const deep = 16       // levels
	return len(text) > long && Parse(text, Limits{GiveUpDepth: deep}).Fault(TooDeep) != nil
}

// unescapeSeparators undoes encoding/json's escaping of U+2028 and U+2029.
// It works in place, since each character is shorter than its escape.
func unescapeSeparators(text []byte) []byte {
	if !bytes.Contains(text, []byte(`\u202`)) {
		return text
	}
	out := text[:0]
	for at := 0; at < len(text); {
		if text[at] != '\\' {
			out = append(out, text[at])
			at++
			continue
		}
		r, size := readEscape(text[at:])
		if r == '\u2028' || r == '\u2029' {
			out = utf8.AppendRune(out, r)
		} else {
			out = append(out, text[at:at+size]...)
		}
		at += size
	}
	return out
}

// ForTerminal returns the same JSON value with every character escaped that
// could control a terminal or reorder its text.
func ForTerminal(text []byte) []byte {
	var out []byte
	copied := 0
	for at := 0; at < len(text); {
		// JSON has already escaped the controls in its strings that come before U+007F.
		if text[at] < 0x7F {
			at++
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		if printable.Unsafe(r) {
			out = append(out, text[copied:at]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			copied = at + size
		}
		at += size
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}
