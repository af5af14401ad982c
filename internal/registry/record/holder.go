package record

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// FoldName returns the form in which names are compared. It ignores case, spacing and Unicode form.
// Accents, punctuation and the order of the words still count. The form is never stored, so it may change.
func FoldName(name string) string {
	name = norm.NFKC.String(strings.Map(asTyped, name))
	name = norm.NFKC.String(cases.Fold().String(name))
	// Turkish pairs I with ı and İ with i, so all four must count as one letter.
	name = strings.ReplaceAll(name, "ı", "i")
	name = strings.ReplaceAll(name, "i\u0307", "i")
	return joinWords(strings.Fields(name))
}

// asTyped gives one form to the marks that a phone or a word processor chooses for its user.
// It drops the invisible ones that come along when text is copied.
func asTyped(r rune) rune {
	switch {
	case strings.ContainsRune("’‘ʼ´`", r):
		return '\''
	case unicode.Is(unicode.Dash, r):
		return '-'
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

// joinWords keeps a space only where it tells names apart: "Anna Lee" is not "Ann Alee",
// but "J. R. Lee" is "J.R. Lee".
func joinWords(words []string) string {
	var joined strings.Builder
	var last rune
	for _, word := range words {
		letters := []rune(word)
		if needsSpacing(last) && needsSpacing(letters[0]) {
			joined.WriteByte(' ')
		}
		joined.WriteString(word)
		last = letters[len(letters)-1]
	}
	return joined.String()
}

// needsSpacing reports whether r is part of a word, in a script that sets names apart with spaces.
func needsSpacing(r rune) bool {
	isInWord := unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
	return isInWord && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
