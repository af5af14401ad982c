// Package printable makes untrusted text safe to show on one line, in a terminal or
// in text that a model reads.
package printable

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// ValueLimit is the length, in characters, at which [Value] cuts.
const ValueLimit = 300

// Unsafe reports whether r can break a line, control a terminal, reorder the
// text around it, or carry text that a model reads and a person cannot see.
func Unsafe(r rune) bool {
	switch {
	case r < 0x7F:
		return r < 0x20 // the C0 controls
	case r <= 0x9F: // delete, and the C1 controls
		return true
	case 0x2028 <= r && r <= 0x202E: // line and paragraph separators, and bidirectional overrides
		return true
	case 0x2066 <= r && r <= 0x2069: // bidirectional isolates
		return true
	}
	return 0xE0000 <= r && r <= 0xE007F // tags, which are an invisible copy of ASCII
}

// Escape shows unsafe characters, and bytes that are not UTF-8, as backslash escapes.
func Escape(text string) string {
	if !strings.ContainsFunc(text, Unsafe) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case !Unsafe(r):
			out.WriteString(text[:size])
		case r <= 0xFF:
			fmt.Fprintf(&out, `\x%02x`, r)
		case r <= 0xFFFF:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
		text = text[size:]
	}
	return out.String()
}

// Lines is [Escape] for a text of several lines. It keeps line feeds and tabs, and
// turns each CRLF into a line feed.
func Lines(text string) string {
	rest := strings.ReplaceAll(text, "\r\n", "\n")
	var out strings.Builder
	for {
		at := strings.IndexAny(rest, "\n\t")
		if at < 0 {
			out.WriteString(Escape(rest))
			return out.String()
		}
		out.WriteString(Escape(rest[:at]))
		out.WriteByte(rest[at])
		rest = rest[at+1:]
	}
}

// Cut shortens text to limit characters and marks the cut. It escapes nothing.
func Cut(text string, limit int) string {
	count := 0
	for at := range text {
		if count == limit {
			return text[:at] + "…"
		}
		count++
	}
	return text
}

// Value cuts text at [ValueLimit] and escapes it.
func Value(text string) string { return Escape(Cut(text, ValueLimit)) }

// Count returns "1 file" or "2 files" for a noun with a regular plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
