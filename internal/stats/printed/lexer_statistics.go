package printed

import (
	"slices"
	"strings"
)

// This file reads the figures of the test itself: t and its degrees of freedom, and those of other tests.

func (c *cursor) takeTLabel() bool {
	return c.takePhrase("t value", "t statistic", "t stat", "t ratio", "t score", "t test", "t obs", "t welch", "t")
}

func (c *cursor) takeDFLabel() bool {
	return c.takePhrase("d.f.", "d f", "dof", "degrees of freedom", "ν", "g.l.", "gl", "ddl")
}

// readT reads "t = 3.44", with any degrees of freedom that are attached to the t.
func (l *lexer) readT() bool {
	isInWords := l.takePhrase("t value", "t statistic")
	if !isInWords && !l.takeTLabel() {
		return false
	}
	if isInWords {
		l.takeSubject()
	}
	df, hasDF := l.takeAttachedDF()
	if !hasDF {
		if strings.HasPrefix(l.takeSubscript(), "crit") {
			return false
		}
		df, hasDF = l.takeAttachedDF()
	}
	if !hasDF && l.seesAny("(") {
		return l.readTWithUnreadableDF()
	}
	l.takeAny("|") // as in "|t| = 3.44"
	relation, ok := l.takeRelation()
	if !ok || !hasDF && !l.seesNumber() {
		return false
	}
	l.readNumber(T, relation)
	if !hasDF {
		df, hasDF = l.takeDFAfterT()
	}
	if hasDF {
		l.add(DF, equal, df)
	}
	return true
}

// takeDFAfterT takes the "(12.8)" of "t = 3.44 (12.8)". A number below 1 there is something else, such as a p.
func (c *cursor) takeDFAfterT() (number, bool) {
	ahead := *c
	ahead.skipBlanks()
	if !ahead.seesAny("(") {
		return number{}, false
	}
	df, ok := ahead.takeAttachedDF()
	if !ok || df.value < 1 {
		return number{}, false
	}
	*c = ahead
	return df, true
}

// readTWithUnreadableDF reads such as "t(1, 12.8) = 3.44" and "t(XX) = 3.44".
func (l *lexer) readTWithUnreadableDF() bool {
	start := l.at
	if l.takeRemark() == "" {
		return false
	}
	written := spanOf(start, l.at)
	relation, ok := l.takeRelation()
	if !ok || !l.seesNumber() {
		return false
	}
	l.readNumber(T, relation)
	l.add(DF, unreadable, number{written: written})
	return true
}

// takeAttachedDF takes the degrees of freedom from "t(12.8)", "t(df = 12.8)", "t_12.8" or "t12.8".
func (c *cursor) takeAttachedDF() (number, bool) {
	ahead := *c
	ahead.takeSign("_")
	isBracketed := ahead.takeSign("([")
	if ahead.takeDFLabel() {
		ahead.takeRelation()
	}
	df, ok := ahead.takeNumber()
	if !ok {
		return number{}, false
	}
	if isBracketed {
		ahead.takeDFLabel()
		ok = ahead.takeSign(")]")
	} else {
		// A small subscript is an index, as in "t_0", or a quantile's level, as in "t_0.975".
		ok = df.value >= 3 || df.value > 1 && df.place < 0
	}
	if ok {
		*c = ahead
	}
	return df, ok
}

func (l *lexer) readDF() bool {
	if !l.takeDFLabel() {
		return false
	}
	l.takeSubscript()
	relation, ok := l.takeRelation()
	if !ok && !l.seesNumber() {
		return false
	}
	l.readNumber(DF, relation)
	return true
}

// readTrailingDF reads "12.8 degrees of freedom".
func (l *lexer) readTrailingDF() bool {
	df, ok := l.takeNumber()
	if !ok || !l.takeDFLabel() {
		return false
	}
	l.add(DF, equal, df)
	return !l.takeSign("=:") // otherwise the label is the next number's
}

// readOtherFigure reads a figure that is not compared, such as "d = 0.8" or "F(1, 13) = 11.2".
// It matters because a p or an interval that follows may be its own.
func (l *lexer) readOtherFigure() bool {
	name := l.takeWhile(isLetter)
	l.takeSubscript()
	l.takeAny("^")
	l.takeAny("2²")
	l.takeSubscript()
	hasDF := l.takeDFOfOtherTest()

	isRatio := name == "OR" || name == "HR" || name == "RR" || name == "ratio"
	if !l.takeSign("=<>≈") && !isRatio {
		return false
	}
	value, ok := l.takeNumber()
	if !ok {
		return false
	}
	quantity := otherFigure
	if hasDF || slices.Contains([]string{"F", "U", "W", "H", "Q", "z", "Z", "X", "χ", "squared", "ts"}, name) {
		quantity = otherTest
	}
	l.add(quantity, equal, value)
	return true
}

// takeDFOfOtherTest takes "(1, 13)" or "(1, N = 90)".
func (c *cursor) takeDFOfOtherTest() bool {
	ahead := *c
	inside, _ := ahead.takeBracket()
	df := cursor{text: inside}
	startsWithDigit := isDigit(df.peek())
	df.takeWhile(func(r rune) bool { return isDigit(r) || strings.ContainsRune(".,; Nn=", r) })
	if !startsWithDigit || !df.isAtEnd() {
		return false
	}
	*c = ahead
	return true
}
