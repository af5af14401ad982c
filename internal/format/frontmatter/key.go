package frontmatter

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// ReadsAs reports whether a person would take key for one of the names, which are in lower-case
// ASCII and start with a letter. Case, separators, accents and invisible characters
// do not count, and a few letters of other scripts may stand for the Latin ones that they resemble.
func ReadsAs(key string, names ...string) bool {
	if slices.Contains(names, key) {
		return true
	}
	if len(key) > maxLookalikeLength {
		return false
	}
	seen := letters(strings.ToLower(norm.NFKD.String(key)))
	return slices.ContainsFunc(names, func(name string) bool {
		// Most names are ruled out by their first letter, which spares a copy of each.
		startsOtherwise := len(seen) > 0 && seen[0] <= unicode.MaxASCII && seen[0] != rune(name[0])
		return !startsOtherwise && resembles(seen, letters(name))
	})
}

// maxLookalikeLength is more bytes than a key can have and still look like a short name.
const maxLookalikeLength = 200

// resembles compares letters one by one. A letter outside ASCII may stand for any
// other, but a word that is more than two thirds such letters is a different word.
func resembles(seen, name []rune) bool {
	if len(seen) != len(name) {
		return false
	}
	foreign := 0
	for i, letter := range seen {
		if letter > unicode.MaxASCII {
			foreign++
		} else if letter != name[i] {
			return false
		}
	}
	return foreign <= 2*len(seen)/3
}

// letters returns the visible letters and digits of text.
func letters(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool {
		isInvisible := r > unicode.MaxASCII && unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
		return isInvisible || (!unicode.IsLetter(r) && !unicode.IsDigit(r))
	})
}
