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
	n := normalizer{out: make([]byte, 0, len(text))}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r < utf8.RuneSelf || Assigned(r) {
			n.addDecomposed(norm.NFD.Bytes(text[:size]))
		} else {
			// A newer character is left as it is, and starts a segment of its own.
			n.flush()
			n.add(r, 0)
		}
		text = text[size:]
	}
	n.flush()
	return n.out
}

// A normalizer collects decomposed characters, and composes them one segment at a time.
type normalizer struct {
	out []byte
	// segment is a starter and the characters that may still combine with it.
	segment []char
}

func (n *normalizer) addDecomposed(decomposed []byte) {
	for len(decomposed) > 0 {
		r, size := utf8.DecodeRune(decomposed)
		properties := norm.NFC.Properties(decomposed)
		if properties.BoundaryBefore() {
			n.flush()
		}
		n.add(r, properties.CCC())
		decomposed = decomposed[size:]
	}
}

func (n *normalizer) add(r rune, class uint8) {
	n.segment = append(n.segment, newChar(r, class, len(n.segment)))
}

// flush composes the segment, writes it out and starts a new one.
func (n *normalizer) flush() {
	sortMarks(n.segment)
	for _, c := range composeAll(n.segment) {
		n.out = utf8.AppendRune(n.out, c.rune())
	}
	n.segment = n.segment[:0]
}

// A char packs a combining class, a place in the segment and a code point, from the highest
// bits down. A plain sort of chars is then the stable sort by class that Unicode asks for.
type char uint64

const (
	placeShift = 21
	classShift = 56
)

func newChar(r rune, class uint8, place int) char {
	return char(class)<<classShift | char(place)<<placeShift | char(r)
}

func (c char) class() int      { return int(c >> classShift) }
func (c char) rune() rune      { return rune(c & (1<<placeShift - 1)) }
func (c char) isStarter() bool { return c.class() == 0 }

// sortMarks puts each run of marks between two starters in canonical order.
func sortMarks(chars []char) {
	runStart := 0
	for i, c := range chars {
		if c.isStarter() {
			slices.Sort(chars[runStart:i])
			runStart = i + 1
		}
	}
	slices.Sort(chars[runStart:])
}

// composeAll is Unicode's canonical composition. It works in place.
func composeAll(chars []char) []char {
	kept := chars[:0]
	starter := -1 // the place in kept of the last starter
	for _, c := range chars {
		// A character is blocked from the starter by one between them whose class is not lower.
		last := len(kept) - 1
		if starter >= 0 && (last == starter || kept[last].class() < c.class()) {
			if both, ok := compose(kept[starter].rune(), c.rune()); ok {
				kept[starter] = char(both)
				continue
			}
		}
		if c.isStarter() {
			starter = len(kept)
		}
		kept = append(kept, c)
	}
	return kept
}

// compose returns the one character that stands for a pair, if Unicode 15.0 has one.
func compose(a, b rune) (rune, bool) {
	both := norm.NFC.String(string([]rune{a, b}))
	r, size := utf8.DecodeRuneInString(both)
	return r, size == len(both) && Assigned(r)
}
