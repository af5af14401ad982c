package printed

// In "the mean was 15.3 in compost and 12.9 in sand", only the first figure has a label. The second
// is read as a phrase of its own, so that the words between the two can name their groups.

// A secondFigure is a number that an earlier group's figure has announced.
type secondFigure struct {
	at          int
	quantity    Quantity
	isTentative bool
}

// mostWordsForGroup is enough for "cm in the compost group".
const mostWordsForGroup = 6

// expectSecondFigure looks past the name of the first figure's group, for a word that leads to the other group.
// isList means that a comma is enough between the two, as in "means: 15.3, 12.9".
func (l *lexer) expectSecondFigure(first figure, isList bool) {
	ahead := l.cursor
	for range mostWordsForGroup + 1 {
		hasComma := ahead.takeSign(",")
		if ahead.takePhrase(versusWords...) || hasComma && isList {
			l.expectNumberLike(first, ahead)
			return
		}
		if hasComma || !ahead.takeWordOrBracket() {
			return
		}
	}
}

// expectNumberLike notes the next number if it has as many decimals as the first. Words before it make
// it tentative: they may name the group, as in "and the sand plants 12.9", or a new figure, as in "and the median 14.2".
func (l *lexer) expectNumberLike(first figure, ahead cursor) {
	isTentative := first.isTentative || !ahead.seesNumber()
	for words := 0; words < mostWordsForGroup && !ahead.seesNumber(); words++ {
		if _, hasOwnLabel := ahead.takeGroupLabel(); hasOwnLabel || !ahead.takeWordOrBracket() {
			return
		}
	}
	ahead.skipBlanks()
	start := ahead.at
	second, ok := ahead.takeNumber()
	if ok && second.place == first.place && first.place < 0 && !ahead.seesComparative() {
		l.second = secondFigure{at: start, quantity: first.quantity, isTentative: isTentative}
	}
}

// seesComparative reports whether the number just taken is a difference, as in "2.4 cm lower".
func (c *cursor) seesComparative() bool {
	ahead := *c
	return ahead.takeAfterUnit("higher", "lower", "more", "less", "fewer", "greater", "smaller", "above", "below")
}

// takeWordOrBracket takes one word, or a short bracket with all that it holds.
func (c *cursor) takeWordOrBracket() bool {
	if _, ok := c.takeBracket(); ok {
		return true
	}
	if c.takeUnit() == "" {
		return false
	}
	if isLetter(c.peekSecond()) {
		c.takeAny("-'’") // the rest of such a word is taken as the next one
	}
	return true
}

// readSecondFigure reads the number that [lexer.expectSecondFigure] has found.
func (l *lexer) readSecondFigure() bool {
	if l.second == (secondFigure{}) || l.at != l.second.at {
		return false
	}
	value, _ := l.takeNumber() // it has been taken once already
	l.found = append(l.found, figure{number: value, quantity: l.second.quantity, isTentative: l.second.isTentative})
	return true
}

// readAveraged reads the number after "averaged". That is often an age or a size, so it is tentative.
func (l *lexer) readAveraged() bool {
	mean, ok := l.takeNumber()
	if !ok || mean.place >= 0 {
		return false
	}
	first := figure{number: mean, quantity: Mean, isTentative: true}
	l.found = append(l.found, first)
	if l.readSpread() {
		return false // that makes it a mean beyond doubt, which readBareMean reads
	}
	l.expectSecondFigure(first, false)
	return true
}
