package printed

import "strings"

// In "the mean was 15.3 in compost and 12.9 in sand", only the first mean has a label. The second
// is read as a phrase of its own, so that the words between the two can name their groups.

// A secondMean is the place of a number that an earlier mean has announced.
type secondMean struct {
	at         int
	isDoubtful bool
}

// mostWordsForGroup is enough for "cm in the compost group".
const mostWordsForGroup = 6

// expectSecondMean looks ahead for a number with as many decimals as the first mean, past that mean's group.
// isList means that a comma is enough between the two, as in "means: 15.3, 12.9".
func (l *lexer) expectSecondMean(first figure, isList bool) {
	ahead := l.cursor
	for range mostWordsForGroup + 1 {
		hasComma := ahead.takeSign(",")
		if ahead.takeVersus() || hasComma && isList {
			l.expectAt(ahead, first)
			return
		}
		if hasComma || !ahead.takeNameOfGroup() {
			return
		}
	}
}

func (l *lexer) expectAt(ahead cursor, first figure) {
	// "Averaged" is a verb, so the second group comes before its number: "and the sand plants 12.9".
	for words := 0; first.isDoubtful && words < mostWordsForGroup && !ahead.seesNumber(); words++ {
		ahead.takeNameOfGroup()
	}
	ahead.skipBlanks()
	start := ahead.at
	if second, ok := ahead.takeNumber(); ok && second.place == first.place && first.place < 0 {
		l.second = secondMean{at: start, isDoubtful: first.isDoubtful}
	}
}

// takeNameOfGroup takes one word, or a few in brackets with no number among them.
func (c *cursor) takeNameOfGroup() bool {
	ahead := *c
	if remark := ahead.takeRemark(); remark != "" && !strings.ContainsFunc(remark, isDigit) {
		*c = ahead
		return true
	}
	if c.takeUnit() == "" {
		return false
	}
	if isLetter(c.peekSecond()) {
		c.takeAny("-'’")
	}
	return true
}

// readSecondMean reads the number that [lexer.expectSecondMean] has found.
func (l *lexer) readSecondMean() bool {
	if l.second == (secondMean{}) || l.at != l.second.at {
		return false
	}
	mean, _ := l.takeNumber() // it has been taken once already
	l.found = append(l.found, figure{number: mean, quantity: Mean, isDoubtful: l.second.isDoubtful})
	// A spread makes it a mean beyond doubt, which readBareMean reads.
	return !l.readSpread()
}

// readAveraged reads the number after "averaged". That is often an age or a size, so it is doubtful.
func (l *lexer) readAveraged() bool {
	mean, ok := l.takeNumber()
	if !ok || mean.place >= 0 {
		return false
	}
	first := figure{number: mean, quantity: Mean, isDoubtful: true}
	l.found = append(l.found, first)
	if l.readSpread() {
		return false // as above
	}
	l.expectSecondMean(first, false)
	return true
}
