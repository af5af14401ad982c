package printed

import "strings"

// A lexer finds the figures in a text, one phrase at a time.
//
// A method that reads something adds figures to found. One that takes something only moves the cursor.
type lexer struct {
	cursor
	// found holds the figures of the current phrase.
	found []figure
	// second is the figure that an earlier one has announced, or is zero.
	second secondFigure
}

// next returns the figures of the next phrase, or nil at the end. They are good until the next call.
func (l *lexer) next() []figure {
	for l.peek() != endOfText {
		start := l.at
		if l.mayStartPhrase() && l.readPhrase() {
			for i := range l.found {
				l.found[i].phrase = spanOf(start, l.at)
			}
			return l.found
		}
		l.skipWord()
	}
	return nil
}

func (l *lexer) mayStartPhrase() bool {
	if isLetterOrDigit(l.peek()) {
		return true
	}
	return l.seesAny("-.") && isDigit(l.peekSecond()) && !isLetterOrDigit(l.previous())
}

// skipWord passes over a whole word or number, so that no phrase starts in the middle of one.
func (l *lexer) skipWord() {
	if !isLetterOrDigit(l.peek()) {
		l.advance()
		return
	}
	for l.takeWord() != "" || l.peek() == '_' {
		l.takeAny("_")
	}
}

// readPhrase tries each kind of phrase. The readers may move the cursor and add figures even if they fail.
func (l *lexer) readPhrase() bool {
	start := l.at
	for _, read := range readersFor(l.peek()) {
		l.found = l.found[:0]
		if read(l) {
			return true
		}
		l.at = start
	}
	return false
}

type reader func(*lexer) bool

var (
	numberReaders = []reader{
		(*lexer).readInterval, (*lexer).readTrailingDF, (*lexer).readBoundBeforeP,
		(*lexer).readBareMean, (*lexer).readSecondFigure, (*lexer).readBarePair,
	}
	tReaders    = []reader{(*lexer).readT, (*lexer).readOtherFigure}
	wordReaders = []reader{
		(*lexer).readP, (*lexer).readDF, (*lexer).readInterval, (*lexer).readDifference,
		(*lexer).readGroupFigure, (*lexer).readJoinedLabel, (*lexer).readFromTo, (*lexer).readNotSignificant,
		(*lexer).readOtherFigure,
	}
)

// readersFor returns the readers of the phrases that can start with a character, in the order to try them.
func readersFor(first rune) []reader {
	switch {
	case !isLetter(first):
		return numberReaders
	case first == 't' || first == 'T':
		return tReaders
	}
	return wordReaders
}

func (l *lexer) add(quantity Quantity, relation relation, value number) {
	l.found = append(l.found, figure{number: value, quantity: quantity, relation: relation})
}

// addUnreadable keeps a figure that cannot be read from being taken for one that is not printed.
func (l *lexer) addUnreadable(quantity Quantity) {
	const longest = 20
	l.skipBlanks()
	start := l.at
	l.takeUpTo(longest, func(r rune) bool { return !isBlank(r) && !strings.ContainsRune(",;)]|", r) })
	l.add(quantity, unreadable, number{written: spanOf(start, l.at)})
}

// readNumber reads the number after a relation, or else marks the figure as unreadable.
func (l *lexer) readNumber(quantity Quantity, relation relation) {
	ahead := l.cursor
	value, ok := ahead.takeNumber()
	if quantity == P && ahead.takePhrase("%") {
		value.value /= 100
		value.place -= 2
		value.written.end = int32(ahead.at)
	}
	isBroken := ahead.seesMoreOf(value) || (quantity == T || quantity == P) && ahead.seesRestOf(value)
	// A p above 1 has lost its point. As a bound it would be true of any result.
	if !ok || isBroken || quantity == P && value.value > 1 {
		l.addUnreadable(quantity)
		return
	}
	l.cursor = ahead
	l.add(quantity, relation, value)
}

func (c *cursor) seesNumber() bool {
	ahead := *c
	_, ok := ahead.takeNumber()
	return ok
}

// verbs are the words that stand for an equals sign.
var verbs = []string{"of", "was", "is", "were", "being", "equal to", "equals", "equaled", "equalled", "came to"}

// takeRelation takes a sign such as "=" or "<". It takes words such as "was" only if a number follows.
func (c *cursor) takeRelation() (relation, bool) {
	ahead := *c
	hasEquals := ahead.takeSign("=≈≃≅")
	hasWord := !hasEquals && (ahead.takeSign(":") || ahead.takePhrase(verbs...))
	if hasWord {
		ahead.takePhrase("equal to", "only", "just", "exactly", "about", "approximately")
	}
	found, hasBound := ahead.takeBound()
	if !hasEquals && !hasBound && (!hasWord || !ahead.seesNumber()) {
		return equal, false
	}
	*c = ahead
	return found, true
}

func (c *cursor) takeBound() (relation, bool) {
	switch {
	case c.takePhrase("<=", "≤"):
		return atMost, true
	case c.takePhrase(">=", "≥"):
		return atLeast, true
	case c.takePhrase("<", "≪"):
		return below, true
	case c.takePhrase(">", "≫"):
		return above, true
	}
	ahead := *c
	found := above
	if ahead.takePhrase("less than", "smaller than", "below") {
		found = below
	} else if !ahead.takePhrase("greater than", "larger than", "above") {
		return equal, false
	}
	if !ahead.seesNumber() {
		return equal, false
	}
	*c = ahead
	return found, true
}

// takeSubscript takes a word such as the one in "t_Welch" or "M_1", and returns it in lower case.
func (c *cursor) takeSubscript() string {
	ahead := *c
	if !ahead.takeAny("_") && !isDigit(ahead.peek()) {
		return ""
	}
	const longest = 40
	word := ahead.takeUpTo(longest, func(r rune) bool { return isLetterOrDigit(r) || r == '_' || r == '-' })
	*c = ahead
	return strings.ToLower(word)
}

// takeRemark takes a few words in brackets, as in "p (two-tailed) = .03", and returns them in lower case.
func (c *cursor) takeRemark() string {
	ahead := *c
	words, ok := ahead.takeBracket()
	if !ok || strings.ContainsAny(words, "([=<") {
		return ""
	}
	*c = ahead
	return strings.ToLower(words)
}

// takeUnit takes what may be the unit after a number, such as "cm", "%" or "mg/dl", and returns it.
func (c *cursor) takeUnit() string {
	const longest = 12
	ahead := *c
	ahead.skipBlanks()
	if isDigit(ahead.peek()) {
		return ""
	}
	isPart := func(r rune) bool { return isLetterOrDigit(r) || strings.ContainsRune("%°µ/^²³", r) }
	unit := ahead.takeUpTo(longest, isPart)
	if unit != "" {
		*c = ahead
	}
	return unit
}

// takeAfterUnit is takePhrase for what follows a number, where a unit may come first.
func (c *cursor) takeAfterUnit(phrases ...string) bool {
	ahead := *c
	if !ahead.seesPhrase(phrases...) {
		ahead.takeUnit()
	}
	if !ahead.takePhrase(phrases...) {
		return false
	}
	*c = ahead
	return true
}
