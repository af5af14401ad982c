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
	return joinWords(strings.Fields(sameLetters.Replace(name)))
}

// sameLetters gives one spelling to letters that a reader takes for the same, although Unicode's
// case folding and normal forms keep them apart. Each pair is a spelling and its replacement.
var sameLetters = strings.NewReplacer(
	// Turkish pairs I with ı and İ with i, so all four must count as one letter.
	"ı", "i", "i\u0307", "i",
	// Armenian և is folded to եւ, but its capitals are ԵՎ.
	"եւ", "եվ",
	// Older Romanian systems have a cedilla for the comma under s and t.
	"ş", "ș", "ţ", "ț",
	// Persian and Arabic keyboards each have their own yeh and kaf.
	"\u06cc", "\u064a", "\u06a9", "\u0643",
	// Each of these Malayalam and Bengali letters is also typed as a consonant, a virama and an invisible joiner.
	"ൺ", "ണ്", "ൻ", "ന്", "ർ", "ര്", "ൽ", "ല്", "ൾ", "ള്", "ൿ", "ക്", "ৎ", "ত্",
	// Chinese and Japanese put a dot between the parts of a foreign name.
	"・", "·", "•", "·", "‧", "·",
)

// asTyped gives one form to the marks that a phone or a word processor chooses for its user.
// It drops the invisible ones that come along when text is copied.
func asTyped(r rune) rune {
	const (
		// These include the ʻokina of Hawaiian and Uzbek, and the geresh of Hebrew. Most keyboards lack them.
		apostrophes = "’‘‛ʼʻʽʾʿ′´`\u05f3"
		// tatweel only stretches an Arabic word.
		tatweel = '\u0640'
	)
	switch {
	case strings.ContainsRune(apostrophes, r):
		return '\''
	case unicode.Is(unicode.Dash, r):
		return '-'
	case r == tatweel || isInvisible(r):
		return -1
	}
	return r
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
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
