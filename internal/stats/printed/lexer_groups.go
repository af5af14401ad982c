package printed

import (
	"slices"
	"strings"
)

// This file reads the figures that describe one group: its mean, its spread and its size.

// takeGroupLabel takes the label of a figure that describes one group.
func (c *cursor) takeGroupLabel() (Quantity, bool) {
	switch {
	case c.takeBarredLetter(), c.takePhrase("m", "ms", "mean", "means", "average", "mw"):
		return Mean, true
	case c.takePhrase("sd", "sds", "s.d.", "standard deviation", "standard deviations", "std dev", "st dev", "std"):
		return SD, true
	case c.takePhrase("se", "ses", "sem", "s.e.m.", "s.e.", "standard error"):
		return SE, true
	case c.takePhrase("n", "ns"):
		return N, true
	}
	return 0, false
}

// takeBarredLetter takes such as "x̄". The bar is a combining macron or overline.
func (c *cursor) takeBarredLetter() bool {
	ahead := *c
	ahead.skipBlanks()
	if !ahead.takeAny("xXyYM") || !ahead.takeAny("\u0304\u0305") {
		return false
	}
	*c = ahead
	return true
}

// readJoinedLabel reads "Mcontrol = 15.3" and "SDcontrol = 1.15", as text from a PDF has
// them once the subscript is lost. Many other words start in the same way, so the figure is tentative.
func (l *lexer) readJoinedLabel() bool {
	const shortestGroup = 3 // this leaves out "Mdn", "Max" and "MSE"
	quantity := Mean
	if !l.takeAny("M") {
		quantity = SD
		if !l.takeAny("S") || !l.takeAny("D") {
			return false
		}
	}
	group := l.takeWhile(isLetter)
	isOther := slices.Contains([]string{"edian", "ode", "inimum", "aximum", "age", "diff", "pooled"}, group)
	if len(group) < shortestGroup || isOther || !l.takeSign("=") {
		return false
	}
	value, ok := l.takeNumber()
	l.found = append(l.found, figure{number: value, quantity: quantity, isTentative: true})
	return ok
}

// readGroupFigure reads such as "M = 15.3", "SD 1.15" and "ns = 7 and 8".
func (l *lexer) readGroupFigure() bool {
	if l.takePhrase("sample estimates:") {
		return l.readMeansFromR()
	}
	if l.takePhrase("averaged", "averaging") {
		return l.readAveraged()
	}
	start := l.at
	quantity, ok := l.takeGroupLabel()
	if !ok {
		return false
	}
	isPlural := l.previous() == 's'
	// Without a sign, these letters are more often units, as in "5 m 20 cm".
	needsSign := quantity == N || quantity == Mean && l.at-start <= len("ms")
	if subscript := l.takeSubscript(); strings.HasPrefix(subscript, "diff") && quantity == SE {
		quantity = DifferenceSE
	} else if slices.Contains([]string{"age", "diff", "pooled"}, subscript) {
		return false
	}
	if quantity == Mean && !needsSign {
		l.takeOutcome()
	}
	relation, hasSign := l.takeRelation()
	if !hasSign && (needsSign || !l.seesNumber()) {
		return false
	}
	if !l.seesNumber() && !isLetterOrDigit(l.peek()) || relation != equal {
		return false
	}
	l.readNumber(quantity, equal)
	if quantity == Mean {
		l.readSpread()
	}
	// An SD beside the first mean must not take the place of the second mean.
	awaitsAnother := l.second.at > l.at
	if !l.readSecondGroup() && (quantity == Mean || isPlural && !awaitsAnother) {
		l.expectSecondFigure(l.found[0], isPlural)
	}
	return true
}

// takeOutcome takes the "height" of "the mean height was 15.3", and the "in sand" of "the mean in sand was 12.9".
// It leaves an age, which papers describe far more often than they test it.
func (c *cursor) takeOutcome() {
	ahead := *c
	if ahead.takeSubject() == "" {
		ahead.skipBlanks()
		ahead.takeWhile(isLetter)
		ahead.takeSubject()
	}
	afterWords := ahead
	isOther := hasAny(wordsOf(c.text[c.at:ahead.at]), []string{"age", "change", "difference", "sd", "se", "p", "t"})
	_, hasSign := ahead.takeRelation()
	value, hasValue := ahead.takeNumber()
	if hasSign && hasValue && value.place < 0 && !isOther {
		*c = afterWords
	}
}

// readSecondGroup reads the "vs. 12.9" of "M = 15.3 vs. 12.9".
func (l *lexer) readSecondGroup() bool {
	first := l.found[0]
	ahead := l.cursor
	if !ahead.takeAfterUnit(versusWords...) {
		return false
	}
	second, ok := ahead.takeNumber()
	if !ok || (second.place < 0) != (first.place < 0) {
		return false
	}
	l.cursor = ahead
	l.add(first.quantity, equal, second)
	if first.quantity == Mean {
		l.readSpread()
	}
	return true
}

// versusWords lead from one group's figure to the other's.
var versusWords = []string{"vs.", "vs", "versus", "and", "compared with", "compared to", "against"}

// readSpread reads the "± 1.15" or "(1.15)" after a mean. It leaves the cursor alone if it fails.
func (l *lexer) readSpread() bool {
	ahead := l.cursor
	ahead.takeUnit()
	isBracketed := ahead.takeSign("([")
	hasPlusMinus := ahead.takePlusMinus()
	spread, ok := ahead.takeNumber()
	if !ok || spread.value < 0 || !hasPlusMinus && (!isBracketed || spread.place >= 0) {
		return false
	}
	if isBracketed && !ahead.takeSign(")]") {
		return false
	}
	l.cursor = ahead
	l.add(Spread, equal, spread)
	return true
}

// readBareMean reads a mean that only what follows it marks as one: "15.3 ± 1.2", "15.3 (1.2)" or "15.3 cm (SD 1.2)".
func (l *lexer) readBareMean() bool {
	mean, ok := l.takeNumber()
	if !ok {
		return false
	}
	l.add(Mean, equal, mean)
	if l.readSpread() {
		return true
	}
	l.takeUnit()
	ahead := l.cursor
	if !ahead.takeSign("([") {
		return false
	}
	quantity, ok := ahead.takeGroupLabel()
	return ok && (quantity == SD || quantity == SE)
}

// readBarePair reads "15.3 vs. 12.9".
func (l *lexer) readBarePair() bool { return l.readTentativePair("vs.", "vs", "versus") }

// readFromTo reads "from 12.9 to 15.3".
func (l *lexer) readFromTo() bool { return l.takePhrase("from") && l.readTentativePair("to") }

// readTentativePair reads two numbers with one of some words between them. They are often means, but may be anything.
func (l *lexer) readTentativePair(joiners ...string) bool {
	first, ok := l.takeNumber()
	if !ok || first.place >= 0 {
		return false
	}
	if !l.takeAfterUnit(joiners...) {
		return false
	}
	second, ok := l.takeNumber()
	if !ok || second.place != first.place || l.takePlusMinus() {
		return false
	}
	l.found = append(l.found,
		figure{number: first, quantity: Mean, isTentative: true},
		figure{number: second, quantity: Mean, isTentative: true})
	return true
}

// readMeansFromR reads what R prints below "sample estimates:", a line of names and then a line of means.
func (l *lexer) readMeansFromR() bool {
	const longest = 300
	if !l.takePhrase("mean") {
		return false
	}
	l.takeUpTo(longest, func(r rune) bool { return r != '\n' })
	for range 2 {
		if mean, ok := l.takeNumber(); ok {
			l.add(Mean, equal, mean)
		}
	}
	return len(l.found) > 0
}
