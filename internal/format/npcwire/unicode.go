package npcwire

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/nfc"
)

// Registries store claim hashes, so a claim must hash alike in every release. Go's
// Unicode tables change with its version. The functions here therefore answer as
// Unicode 15.0 does: a newer character has no case, and is never skipped.
// TestClaimHashesArePinned fails if a Go upgrade changes any answer.

// These two characters are in Unicode 15.0, but later versions give them another category.
const (
	pharyngealFricative = '\u0295'     // a lower-case letter in 15.0
	ahomMedialRa        = '\U0001171E' // a non-spacing mark in 15.0
)

// wordPunctuation is the punctuation that may stand inside a word, such as an apostrophe.
const wordPunctuation = "'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A"

// isSpace reports whether r is the API's white space: Unicode's, and U+001C to U+001F.
func isSpace(r rune) bool {
	switch r {
	case '\t', '\n', '\v', '\f', '\r', '\x1C', '\x1D', '\x1E', '\x1F', ' ',
		'\u0085', '\u00A0', '\u1680', '\u2028', '\u2029', '\u202F', '\u205F', '\u3000':
		return true
	}
	return '\u2000' <= r && r <= '\u200A'
}

func inPinnedUnicode(r rune) bool { return r < utf8.RuneSelf || nfc.Assigned(r) }

func toLower(r rune) rune {
	lower := unicode.ToLower(r)
	if lower != r && inPinnedUnicode(r) && inPinnedUnicode(lower) {
		return lower
	}
	return r
}

// isCased is Unicode's property Cased.
func isCased(r rune) bool {
	if r == pharyngealFricative {
		return true
	}
	cased := unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
	return cased && inPinnedUnicode(r)
}

// isCaseIgnorable is Unicode's property Case_Ignorable.
func isCaseIgnorable(r rune) bool {
	if r == ahomMedialRa || strings.ContainsRune(wordPunctuation, r) {
		return true
	}
	return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) && inPinnedUnicode(r)
}
