package license

import (
	"slices"
	"strings"
)

// separators stand between words. Names copied from web pages bring the last four:
// a no-break space, two hyphens and an en dash.
const separators = " -.,()+\u00A0\u2010\u2011\u2013"

// filler are the words that say nothing about what a licence grants.
var filler = []string{
	"THE", "GNU", "LICENSE", "VERSION", "V", "CLAUSE", "INTERNATIONAL", "UNIVERSAL", "UNPORTED", "GENERIC",
}

// abbreviations shorten full names. They apply before filler words are dropped, so
// that "General Public License" is the GPL and "the general public" is not.
var abbreviations = []struct{ long, short string }{
	{"LIBRARY OR LESSER GENERAL PUBLIC LICENSE", "LGPL"},
	{"LESSER GENERAL PUBLIC LICENSE", "LGPL"},
	{"LIBRARY GENERAL PUBLIC LICENSE", "LGPL"},
	{"AFFERO GENERAL PUBLIC LICENSE", "AGPL"},
	{"GENERAL PUBLIC LICENSE", "GPL"},
	{"MOZILLA PUBLIC LICENSE", "MPL"},
	{"CREATIVE COMMONS", "CC"},
}

// wordsOf returns a name's words in upper case, with full names abbreviated.
func wordsOf(name string) []string {
	name = nameOfAddress(strings.Map(foldRune, name))
	var words []string
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if word == "LICENCE" {
			word = "LICENSE"
		}
		words = append(words, detachVersion(word))
	}
	text := " " + strings.Join(words, " ") + " "
	for _, phrase := range abbreviations {
		if strings.Contains(text, phrase.long) {
			text = strings.Replace(text, " "+phrase.long+" ", " "+phrase.short+" ", 1)
		}
	}
	return strings.FieldsFunc(text, isSeparator)
}

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

// foldRune straightens quotation marks and puts ASCII letters in upper case.
// Other letters stay as they are, so that none becomes the ASCII letter that it resembles.
func foldRune(r rune) rune {
	switch {
	case 'a' <= r && r <= 'z':
		return r - 'a' + 'A'
	case r == '“' || r == '”':
		return '"'
	}
	return r
}

// detachVersion puts a space into a word such as "GPLV3", "APACHE2" or "BY4".
func detachVersion(word string) string {
	for _, name := range []string{"GPL", "LGPL", "AGPL", "MPL", "APACHE", "BSD", "BY", "NC", "SA", "ND"} {
		if version, found := strings.CutPrefix(word, name); found && isNumber(version) {
			return name + " " + version
		}
	}
	return word
}

// isNumber reports whether a word is a part of a version number, such as "3" or "V3".
func isNumber(word string) bool {
	digits := strings.TrimPrefix(word, "V")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// versionOf returns the numbers among some words, as in "2.5". It leaves out a final ".0".
func versionOf(words []string) string {
	var numbers []string
	for _, word := range words {
		if isNumber(word) {
			numbers = append(numbers, strings.TrimPrefix(word, "V"))
		}
	}
	return strings.TrimSuffix(strings.Join(numbers, "."), ".0")
}

// significant joins the words that are neither filler nor part of a version number.
func significant(words []string) string {
	kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return isNumber(word) || slices.Contains(filler, word)
	})
	return strings.Join(kept, " ")
}
