package printed

import (
	"slices"
	"strings"
)

// This file reads the figures of the test itself: t, its degrees of freedom and p.

func (c *cursor) takeTLabel() bool {
	return c.takePhrase("t value", "t statistic", "t stat", "t ratio", "t score", "t test", "t obs", "t welch", "t")
}

func (c *cursor) takePLabel() bool {
	return c.takePhrase("p values", "p value", "p val", "p wert", "ps", "p", "sig.", "sig")
}

func (c *cursor) takeDFLabel() bool {
	return c.takePhrase("d.f.", "d f", "dof", "degrees of freedom", "ν", "g.l.", "gl", "ddl")
}

// readT reads "t = 3.44", with any degrees of freedom that are attached to the t.
func (l *lexer) readT() bool {
	if !l.takeTLabel() {
		return false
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
	if hasDF {
		l.add(DF, equal, df)
	}
	return true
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

func (l *lexer) readP() bool {
	start := l.at
	if !l.takePLabel() {
		return false
	}
	qualifiers := l.takeSubscript() + " " + l.takeRemark()
	signStart := l.at
	relation, ok := l.takeRelation()
	if l.readNS() {
		return true
	}
	if !ok {
		return l.readPWithLostSign()
	}
	quantity := P
	if isAnotherP(wordsBefore(l.text, start), qualifiers) {
		quantity = otherFigure
	}
	l.readNumber(quantity, relation)
	if relation != equal {
		l.found[0].written.start = int32(signStart)
	}
	return true
}

// readBoundBeforeP reads the first half of ".05 < p < .10". It leaves the p, as the start of the second half.
func (l *lexer) readBoundBeforeP() bool {
	bound, ok := l.takeNumber()
	if !ok || bound.place >= 0 {
		return false
	}
	sign, ok := l.takeBound()
	if ahead := l.cursor; !ok || !ahead.takePLabel() {
		return false
	}
	turned := [...]relation{below: above, atMost: atLeast, above: below, atLeast: atMost}
	bound.written.end = int32(l.at)
	l.add(P, turned[sign], bound)
	return true
}

// readPWithLostSign reads "p .005". Text from a PDF may lose the sign, and then nobody can say what is printed.
func (l *lexer) readPWithLostSign() bool {
	start := l.at
	l.skipBlanks()
	if !isLetterOrDigit(l.peek()) && !l.seesAny(".,;|)") {
		l.advance() // what is left of the sign
	}
	value, ok := l.takeNumber()
	l.add(P, unreadable, number{written: spanOf(start, l.at)})
	return ok && value.place < 0 && value.value <= 1
}

// isAnotherP reports whether a p is adjusted for several tests, or is that of a test of the assumptions.
func isAnotherP(before, qualifiers string) bool {
	before = before[strings.LastIndexAny(before, ",)")+1:]
	words := strings.FieldsFunc(before+" "+qualifiers, func(r rune) bool { return !isLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "adj", "adjusted", "corr", "corrected", "bonf", "bonferroni", "holm", "tukey", "fdr", "fwe",
			"levene", "shapiro", "rep":
			return true
		}
		return false
	})
}

// readNotSignificant reads an "ns" that stands alone. The caller drops one that is not beside a t.
func (l *lexer) readNotSignificant() bool { return l.readNS() && !l.takeSign("=") }

// readNS reads "ns" as a p above 0.05.
func (l *lexer) readNS() bool {
	ahead := l.cursor
	ahead.skipBlanks()
	start := ahead.at
	if !ahead.takePhrase("n.s.", "n. s.", "n.s", "ns", "not significant", "non significant") {
		return false
	}
	l.cursor = ahead
	l.add(P, above, number{value: alpha, written: spanOf(start, l.at)})
	return true
}

// isNS tells an "ns" from a bound that is printed in digits.
func (f figure) isNS() bool {
	return f.quantity == P && f.relation == above && f.digits == 0 && f.value == alpha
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
	const longest = 30
	ahead := *c
	if !ahead.takeSign("([") || !isDigit(ahead.peek()) {
		return false
	}
	start := ahead.at
	ahead.takeWhile(func(r rune) bool {
		return (isDigit(r) || strings.ContainsRune(".,; Nn=", r)) && ahead.at-start < longest
	})
	if !ahead.takeAny(")]") {
		return false
	}
	*c = ahead
	return true
}
