package printed

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// This file finds where the text names a group or a kind of test.

// A mention is a place where the text names one of two things, such as one of the groups.
type mention struct {
	span
	// which is the index of the group, or of the set of phrases.
	which int
}

// findMentions looks for two sets of phrases in a stretch of the text.
// The phrases are as [cursor.takePhrase] takes them.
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

// isShort is for a label such as "1" or "A", which a sentence also has in "Table 1" or as a word.
func isShort(label string) bool {
	return utf8.RuneCountInString(label) == 1 || strings.Trim(label, "0123456789.") == ""
}

// mentionsOfGroups finds the study's labels in a stretch of the text.
func (c *comparison) mentionsOfGroups(within span) []mention {
	var mentions []mention
	at := cursor{c.test.text[:within.end], int(within.start)}
	for at.peek() != endOfText {
		start := at.at
		// The longer label wins, so that "drug" is not found in "drug and diet".
		ends := [2]int{at.endOfLabel(c.study.labels[0]), at.endOfLabel(c.study.labels[1])}
		which := 0
		if ends[1] > ends[0] {
			which = 1
		}
		if ends[which] > start {
			at.at = ends[which]
			if found := spanOf(start, at.at); !c.test.hasFigureAt(found) {
				mentions = append(mentions, mention{found, which})
			}
		} else if at.takeWord() == "" {
			at.advance()
		}
	}
	return mentions
}

// endOfLabel returns where a label ends if it comes next, or else 0. It may be in the plural.
func (c *cursor) endOfLabel(label string) int {
	ahead := *c
	if label == "" || !ahead.takeLettersOf(label) {
		return 0
	}
	if !isShort(label) {
		ahead.takeAny("s")
	}
	if isLetterOrDigit(ahead.peek()) || ahead.isInsideNumber() {
		return 0
	}
	return ahead.at
}

// hasFigureAt tells a figure, and its name such as "M", from a group's label that is spelled the same.
func (t *Test) hasFigureAt(found span) bool {
	return isShort(found.in(t.text)) && slices.ContainsFunc(t.figures, func(f figure) bool {
		return f.phrase.start == found.start || f.written.end == found.end
	})
}
