package printed

import (
	"slices"
	"strings"
)

// This file looks at the words around the figures.

// wordsOf returns the runs of letters in a text, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isLetter(r) })
}

// wordsAndNumbersOf also returns the numbers. One with decimals stays whole, so that "12.8" has no "8" in it.
func wordsAndNumbersOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isLetterOrDigit(r) && r != '.' })
	for i, word := range words {
		words[i] = strings.Trim(word, ".")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func hasOnly(words, allowed []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(allowed, word) })
}

// wordBefore returns, in lower case, the word that only blanks part from a place.
func wordBefore(text string, at int32) string {
	const reach = 40
	before := strings.TrimRightFunc(text[max(at-reach, 0):at], func(r rune) bool { return isBlank(plain(r)) })
	return strings.ToLower(before[len(strings.TrimRightFunc(before, isLetter)):])
}

// clauseBefore returns the few words before a place that come after any other figure or clause.
func clauseBefore(text string, at int) string {
	const reach = 60
	words := text[max(at-reach, 0):at]
	return words[strings.LastIndexAny(words, "=<>;,).")+1:]
}
