package printed

import (
	"slices"
	"strings"
	"unicode"
)

// maxGap is the most bytes that may lie between two figures of one sentence. It is also how far a quotation reaches.
const maxGap = 500

// endsSentence reports whether a sentence ends with the character at an offset.
func endsSentence(text string, at int) bool {
	switch text[at] {
	case '.', '!', '?':
		return isFullStop(text, at)
	case '\n':
		return isEndOfBlock(text, at)
	}
	return strings.HasPrefix(text[at:], "。")
}

func isFullStop(text string, at int) bool {
	before := text[max(at-10, 0):at]
	word := strings.ToLower(before[strings.LastIndexAny(before, " \n([")+1:])
	after := cursor{text[:min(at+maxGap, len(text))], at + 1}
	after.takeAny(`"'”’)`)
	// In text from a PDF, a footnote's number may follow directly, as in "p = .005.1".
	if strings.ContainsAny(word, ".)") {
		after.takeDigits()
	}
	if !isBlank(after.peek()) && !after.seesAny("^["+superscripts) && after.peek() != endOfText {
		return false
	}
	abbreviations := []string{"vs", "al", "fig", "figs", "cf", "e.g", "i.e", "approx", "exp", "no", "ca", "s.d", "d.f"}
	if slices.Contains(abbreviations, word) {
		return false
	}
	// A lower-case word goes on with the sentence, unless the point comes after a figure.
	after.skipBlanks()
	followsFigure := at > 0 && (isDigit(rune(text[at-1])) || text[at-1] == ')' || text[at-1] == ']')
	return followsFigure || !unicode.IsLower(after.peek())
}

// isEndOfBlock reports whether a line feed ends a table's row or a paragraph. An empty line is not
// enough, since text from a PDF has one wherever a page or a column ends, even in the middle of a result.
func isEndOfBlock(text string, at int) bool {
	before := strings.TrimRight(text[max(at-maxGap, 0):at], " \t\r")
	if strings.HasSuffix(before, "|") {
		return true
	}
	if strings.HasSuffix(before, "\n") {
		return false // the first line feed of a run decides
	}
	after := cursor{text[:min(at+maxGap, len(text))], at + 1}
	blanks := after.takeWhile(isBlank)
	if after.peek() == '|' {
		return true
	}
	last := cursor{before, len(before)}
	isUnfinished := strings.ContainsRune(",;=<>≤≥([-", last.previous()) || strings.Contains(blanks, "\f")
	goesOn := unicode.IsLower(after.peek()) || isDigit(after.peek()) || after.seesAny(",;=<>≤≥)]-.")
	return strings.Contains(blanks, "\n") && !isUnfinished && !goesOn
}

// isSameSentence reports whether one sentence runs through all of the gap between two phrases.
func isSameSentence(text string, gap span) bool {
	if gap.end-gap.start > maxGap {
		return false
	}
	for at := gap.start; at < gap.end; at++ {
		if endsSentence(text, int(at)) {
			return false
		}
	}
	return true
}

// isPunctuation reports whether a gap has nothing that would part two figures, so that they are one list.
func isPunctuation(gap string) bool {
	c := cursor{text: gap}
	for c.peek() != endOfText {
		isJoiningWord := c.takePhrase("two tailed", "two sided", "one tailed", "one sided", "2 tailed", "2 sided",
			"cohen's", "cohen’s", "hedges'", "hedges’", "with", "on")
		if isJoiningWord {
			continue
		}
		if isLetterOrDigit(c.peek()) {
			return false
		}
		c.takeWhile(isBlank)
		if !isLetterOrDigit(c.peek()) {
			c.advance()
		}
	}
	return true
}

// surroundings is as much of the text as a quotation of the test may show.
func (t *Test) surroundings() span { return span{t.core.start - maxGap, t.core.start + maxGap} }

// sentence finds the sentence around the test. It looks only a little past the surroundings.
func (t *Test) sentence() span {
	if t.row != (span{}) {
		return t.row
	}
	whole := t.core
	for _, figure := range t.figures {
		whole.start = min(whole.start, figure.phrase.start)
		whole.end = max(whole.end, figure.phrase.end)
	}
	limit := t.surroundings()
	for whole.start > max(limit.start-1, 0) && !endsSentence(t.text, int(whole.start-1)) {
		whole.start--
	}
	for int(whole.end) < len(t.text) && whole.end <= limit.end {
		whole.end++
		if endsSentence(t.text, int(whole.end-1)) {
			break
		}
	}
	return whole
}
