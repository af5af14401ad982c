// Package nfc is Unicode Normalization Form C, as KNOBE's hash needs it.
//
// golang.org/x/text supplies the data, but its own NFC cannot be hashed: it
// inserts U+034F into long runs of marks, and its Unicode version follows the Go
// release. Here, characters newer than Unicode 15.0 are left alone. The protocol's
// reference has 15.1, which normalizes alike.
package nfc

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// Assigned reports whether r has a meaning in Unicode 15.0, and so a stable normal form.
func Assigned(r rune) bool { return unicode.Is(rangetable.Assigned("15.0.0"), r) }

// String is [Bytes] for a string.
func String(text string) string { return string(Bytes([]byte(text))) }

// Bytes returns the NFC form of valid UTF-8, which is text itself if it needs no change.
func Bytes(text []byte) []byte {
	if norm.NFC.QuickSpan(text) == len(text) {
		return text
	}
	out := make([]byte, 0, len(text))
	var pending []char // a starter and what may still combine with it
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		decomposed, known := text[:size], r < utf8.RuneSelf || Assigned(r)
		if known {
			decomposed = norm.NFD.Bytes(decomposed)
		}
		text = text[size:]
		for len(decomposed) > 0 {
			r, size := utf8.DecodeRune(decomposed)
			properties, next := norm.NFC.Properties(decomposed), char(r)
			if known {
				next |= char(properties.CCC()) << classShift
			}
			if !known || properties.BoundaryBefore() {
				out, pending = appendComposed(out, pending), pending[:0]
			}
			pending, decomposed = append(pending, next|char(len(pending))<<placeShift), decomposed[size:]
		}
	}
	return appendComposed(out, pending)
}

// A char packs a combining class, a place and a code point, so that a plain sort
// of marks is the stable sort by class that Unicode asks for.
type char uint64

const placeShift, classShift = 21, 56

func (c char) class() int { return int(c >> classShift) }
func (c char) rune() rune { return rune(c & (1<<placeShift - 1)) }

func appendComposed(out []byte, chars []char) []byte {
	for start := 0; start < len(chars); start++ {
		end := start
		for end < len(chars) && chars[end].class() != 0 {
			end++
		}
		slices.Sort(chars[start:end])
		start = end
	}
	kept, starter := chars[:0], -1
	for _, c := range chars {
		last := len(kept) - 1
		if starter >= 0 && (last == starter || kept[last].class() < c.class()) {
			if both, ok := compose(kept[starter].rune(), c.rune()); ok {
				kept[starter] = char(both)
				continue
			}
		}
		if c.class() == 0 {
			starter = len(kept)
		}
		kept = append(kept, c)
	}
	for _, c := range kept {
		out = utf8.AppendRune(out, c.rune())
	}
	return out
}

func compose(a, b rune) (rune, bool) {
	both := norm.NFC.String(string([]rune{a, b}))
	r, size := utf8.DecodeRuneInString(both)
	return r, size == len(both) && Assigned(r)
}
