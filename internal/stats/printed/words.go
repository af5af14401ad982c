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

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// wordBefore returns, in lower case, the word that only blanks part from a place.
func wordBefore(text string, at int32) string {
	const reach = 40
	before := strings.TrimRightFunc(text[max(at-reach, 0):at], func(r rune) bool { return isBlank(plain(r)) })
	return strings.ToLower(before[len(strings.TrimRightFunc(before, isLetter)):])
}

// A mention is a place where the text names one of two things, such as one of the groups.
type mention struct {
	span
	// which is 0 or 1.
	which int
}

// findMentions looks for two sets of phrases in a stretch of the text. The phrases are as [cursor.takePhrase] takes them.
func findMentions(text string, within span, phrases [2][]string) []mention {
	var mentions []mention
	c := cursor{text[:within.end], int(within.start)}
	for c.peek() != endOfText {
		if !isLetterOrDigit(c.peek()) {
			c.advance()
			continue
		}
		start := c.at
		switch {
		case c.takePhrase(phrases[0]...):
			mentions = append(mentions, mention{spanOf(start, c.at), 0})
		case c.takePhrase(phrases[1]...):
			mentions = append(mentions, mention{spanOf(start, c.at), 1})
		default:
			c.takeWhile(isLetterOrDigit)
		}
	}
	return mentions
}

// nearest returns the mention that is closest to a stretch of the text. There must be one.
func nearest(mentions []mention, to span) mention {
	return slices.MinFunc(mentions, func(a, b mention) int { return int(a.distanceTo(to) - b.distanceTo(to)) })
}

// clauseBefore returns the few words before a place that come after any other figure or clause.
func clauseBefore(text string, at int) string {
	const reach = 60
	words := text[max(at-reach, 0):at]
	return words[strings.LastIndexAny(words, "=<>;,).")+1:]
}
