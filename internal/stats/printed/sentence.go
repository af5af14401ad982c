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
	abbreviations := []string{
		"vs", "al", "fig", "figs", "cf", "e.g", "i.e", "approx", "exp", "no", "ca",
		"s.d", "s.e.m", "d.f",
	}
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

// hasFewerStops reports whether a gap is short, and fewer than some number of sentences end in it.
// The end of a paragraph counts as one more.
func hasFewerStops(text string, gap span, limit int) bool {
	if gap.end-gap.start > maxGap {
		return false
	}
	stops := 0
	for at := gap.start; at < gap.end && stops < limit; at++ {
		if endsSentence(text, int(at)) {
			stops++
		}
	}
	return stops < limit
}

// joiningWords may stand between the figures of one list.
var joiningWords = slices.Concat(sidePhrases[oneSidedP], sidePhrases[twoSidedP], []string{
	"cohen's", "cohen’s", "hedges'", "hedges’", "welch's", "welch’s", "welch", "satterthwaite",
	"corrected", "adjusted", "uncorrected", "unadjusted", "exact", "with", "on",
})

// isPunctuation reports whether a gap has nothing that would part two figures, so that they are one list.
func isPunctuation(gap string) bool {
	c := cursor{text: gap}
	for c.peek() != endOfText {
		if c.takePhrase(joiningWords...) {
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

// sentence finds the row or the sentence that holds the test, with any sentence that it borrows from.
func (t *Test) sentence() span {
	if t.isRow() {
		return t.row
	}
	return sentenceAround(t.text, t.extentOf(func(figure) bool { return true }), spanOf(0, len(t.text)))
}

// sentenceAround widens a stretch of the text to whole sentences. It stays within a limit, and
// looks only a little further than a quotation reaches, so that the quotation can mark the cut.
func sentenceAround(text string, inner, limit span) span {
	whole := inner
	for whole.start > max(inner.start-maxGap-1, limit.start) && !endsSentence(text, int(whole.start-1)) {
		whole.start--
	}
	for whole.end < min(inner.end+maxGap+1, limit.end) {
		whole.end++
		if endsSentence(text, int(whole.end-1)) {
			break
		}
	}
	return whole
}
