package frontmatter

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// ReadsAs reports whether a person would take key for one of the names, which are
// in lower-case ASCII. Case, separators, accents and invisible characters do not count,
// and a few letters of other scripts may stand for the Latin ones that they resemble.
func ReadsAs(key string, names ...string) bool {
	if slices.Contains(names, key) {
		return true
	}
	if len(key) > 200 {
		return false
	}
	seen := letters(strings.ToLower(norm.NFKD.String(key)))
	return slices.ContainsFunc(names, func(name string) bool {
		foreign := 0
		return slices.EqualFunc(seen, letters(name), func(got, want rune) bool {
			if got > unicode.MaxASCII {
				foreign++
				return foreign <= 2*len(seen)/3
			}
			return got == want
		})
	})
}

func letters(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
	})
}
