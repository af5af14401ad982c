package printed

import (
	"slices"
	"strings"
)

// This file decides whether the words between a test and a figure go on about the same result, or change the subject.

var (
	// resultWords can be said of any result, so they name no new subject. Nor does a single letter.
	resultWords = strings.Fields(`
		an the this that these it its there their they we our two both
		is are was were be been had has did gave gives yielded showed found confirmed revealed indicated reached
		of for with to at in on by from between and not no than less however thus therefore also only
		difference differences differ differed effect result comparison group groups mean means
		significant significantly significance statistically statistical highly reliable
		welch test tailed sided sample samples independent unpaired corresponding associated resulting exact
		value statistic probability degrees freedom df confidence interval ci sd se cohen hedges size
		reject rejected null hypothesis`)
	// contrastWords start a clause about something else, wherever it stands in the sentence.
	contrastWords = []string{"although", "though", "while", "whereas", "despite"}
	// openingWords start a clause that stands apart from the test, as in "Although they weighed less (M = 2.4), …".
	openingWords = append([]string{"age", "aged"}, contrastWords...)
	// turningWords lead from one clause to another, as in "…, but they weighed less (M = 2.4)".
	turningWords = append([]string{"but", "so", "because"}, contrastWords...)
)

// hasNewSubject reports whether some word is neither about results in general, nor in the text that came before.
func hasNewSubject(words []string, before string) bool {
	var known []string
	for i, word := range words {
		isSingleLetter := len(word) == 1 && isLetter(rune(word[0]))
		namesTheGroups := i > 0 && words[i-1] == "two" // as in "between the two soils"
		if isSingleLetter || namesTheGroups || slices.Contains(resultWords, word) {
			continue
		}
		if known == nil {
			known = wordsAndNumbersOf(before[max(len(before)-maxGap, 0):])
		}
		if !slices.Contains(known, word) {
			return true
		}
	}
	return false
}

// goesOnFrom reports whether a sentence gets through its figures with no new subject, as "This was significant" does.
func (s sentence) goesOnFrom(earlier sentence, text string, figures []figure) bool {
	var words []string
	end := s.words.start
	for _, f := range figures {
		if f.phrase.start < end {
			continue // it shares its phrase with the last
		}
		// A label may name a subject too, as in "the p-value for weight was".
		gap, label := span{end, f.phrase.start}, span{f.phrase.start, f.written.start}
		words = append(words, wordsAndNumbersOf(gap.in(text))...)
		words = append(words, wordsOf(label.in(text))...)
		end = f.phrase.end
	}
	// So may the words after an estimate and its unit, as in "the difference was 1.4 g for weight".
	if figures[len(figures)-1].quantity.hasUnit() {
		rest := cursor{text[:s.words.end], int(end)}
		rest.takeUnit()
		words = append(words, wordsOf(rest.text[rest.at:])...)
	}
	return !hasNewSubject(words, earlier.words.in(text))
}

// setOtherClausesApart is for a sentence that reports more than its test. It goes outwards from the test
// in each direction, and sets apart whatever lies past the first turn to a new subject.
func (t *Test) setOtherClausesApart() {
	own := spanOf(0, len(t.text))
	edge := t.core.start
	for _, f := range slices.Backward(t.figures) {
		if f.phrase.end > edge {
			continue
		}
		if t.changesSubjectIn(span{f.phrase.end, edge}) {
			own.start = edge
			break
		}
		edge = f.phrase.start
	}
	edge = t.core.end
	for _, f := range t.figures {
		// A p past the next test is one that the two share.
		if f.phrase.start < edge || f.phrase.start >= t.words.end {
			continue
		}
		if t.changesSubjectIn(span{edge, f.phrase.start}) {
			own.end = edge
			break
		}
		edge = f.phrase.end
	}
	t.setApartOutside(own)
}

// changesSubjectIn reports whether a new clause starts in the gap between two figures, and has a new subject.
func (t *Test) changesSubjectIn(gap span) bool {
	words, before := wordsOf(gap.in(t.text)), t.wordsUpTo(gap.start)
	turn := slices.IndexFunc(words, func(word string) bool { return slices.Contains(turningWords, word) })
	switch {
	case len(words) == 0:
		return false
	case turn >= 0:
		return hasNewSubject(words[turn+1:], before) && !t.partsTheGroups(gap)
	case gap.start != t.core.end && gap.end != t.core.start:
		return false // further from the test, an "and" joins the two groups
	}
	endsOpeningClause := gap.end == t.core.start && hasAny(wordsOf(before), openingWords)
	return (words[0] == "and" || endsOpeningClause) && hasNewSubject(words, before)
}

// partsTheGroups is for the gap between a test's only two means, as in "compost gave 15.3, while sand gave 12.9".
func (t *Test) partsTheGroups(gap span) bool {
	before := t.countWhere(func(f figure) bool { return f.quantity == Mean && f.phrase.end <= gap.start })
	isBesideTest := gap.start == t.core.end || gap.end == t.core.start
	return before == 1 && t.count(Mean) == 2 && !isBesideTest
}

func (t *Test) wordsUpTo(end int32) string {
	return t.text[min(max(t.words.start, end-maxGap), end):end]
}

// setApartOutside drops the figures outside a stretch of the text. It keeps as tentative
// the estimates and the groups' sizes, since their values can show whether they are the study's.
func (t *Test) setApartOutside(own span) {
	// The groups' sizes hold for any subject, unless they come with its means.
	sparesSizes := t.count(Mean) == 0
	kept := t.figures[:0]
	for _, f := range t.figures {
		isOutside := f.phrase.start < own.start || f.phrase.end > own.end
		if isOutside && (f.quantity != N || !sparesSizes) {
			f.isApart = true
			f.isTentative = true
		}
		if !isOutside || f.quantity.hasUnit() || f.quantity == N {
			kept = append(kept, f)
		}
	}
	t.figures = kept
}
