package printed

import (
	"math"
	"slices"
	"strings"
)

// This file reads the figures that are in the unit of the observations, and the groups' sizes.

// usualLevel is 95%, in the unit of a figure's level.
const usualLevel = 9500

// readInterval reads such as "95% CI [0.88, 3.87]" and "confidence interval, 0.88 to 3.87".
func (l *lexer) readInterval() bool {
	start := l.at
	level, ok := l.takeIntervalLabel()
	if !ok {
		return false
	}
	l.takePhrase("for the", "of the", "for", "of")
	l.takePhrase("mean")
	l.takePhrase("difference in means", "difference", "diff")
	l.takePhrase("ranged", "was", "is", "of")
	l.takePhrase("from", "between")
	if l.seesSeparatingComma() {
		l.advance()
	}
	l.takeSign("=:")
	if l.readEnds(level) {
		// An interval that was found by resampling is not the test's.
		if slices.Contains([]string{"bootstrap", "bootstrapped", "bca"}, wordBefore(l.text, int32(start))) {
			l.found[0].quantity, l.found[1].quantity = otherFigure, otherFigure
		}
		return true
	}
	// A bracket or a number shows that an interval is printed here, in some form that was not understood.
	l.takeSign("([")
	if !l.seesNumber() && !l.takePhrase("-inf") {
		return false
	}
	l.addUnreadable(Lower)
	return true
}

// seesSeparatingComma tells the comma of "CI, 0.88" from that of ",88".
func (c *cursor) seesSeparatingComma() bool { return c.peek() == ',' && !isDigit(c.peekSecond()) }

// takeIntervalLabel takes "95% CI", "CI95%" or "95 percent confidence interval (CI)", and returns the level.
func (c *cursor) takeIntervalLabel() (uint16, bool) {
	ahead := *c
	level, hasLevel := ahead.takeLevel()
	ahead.takeAny("-")
	isLabel := ahead.takePhrase("ci", "c.i.", "confidence interval", "confidence limits", "conf int")
	// These are the abbreviations in other languages. Alone, they mean other things too.
	if !isLabel && !ahead.takePhrase("ic", "ki") {
		return 0, false
	}
	ahead.takePhrase("(ci)", "[ci]")
	if !hasLevel {
		level, hasLevel = ahead.takeTrailingLevel()
	}
	if !hasLevel && !isLabel {
		return 0, false
	}
	if !hasLevel {
		level = usualLevel
	}
	*c = ahead
	return level, true
}

func (c *cursor) takeLevel() (uint16, bool) {
	ahead := *c
	percent, ok := ahead.takeNumber()
	if !ok || percent.value < 50 || percent.value > 99.99 || !ahead.takePhrase("%", "per cent") {
		return 0, false
	}
	*c = ahead
	return uint16(math.Round(percent.value * 100)), true
}

// takeTrailingLevel takes the level from "CI_95%", "CI (95%)" or "CI95".
func (c *cursor) takeTrailingLevel() (uint16, bool) {
	ahead := *c
	ahead.takeAny("_")
	if bare := ahead; bare.takeDigits() == "95" && !bare.seesAny(".,") {
		bare.takePhrase("%")
		*c = bare
		return usualLevel, true
	}
	isBracketed := ahead.takeSign("(")
	level, ok := ahead.takeLevel()
	if !ok || isBracketed && !ahead.takeSign(")") {
		return 0, false
	}
	*c = ahead
	return level, true
}

// readEnds reads the two ends of an interval. It leaves the cursor alone if it fails.
func (l *lexer) readEnds(level uint16) bool {
	ahead := l.cursor
	isBracketed := ahead.takeSign("([")
	lower, ok := ahead.takeNumber()
	if !ok {
		return false
	}
	if !ahead.takeRangeSign() && !ahead.seesNumber() {
		ahead.takeUnit()
		ahead.takeRangeSign()
	}
	upper, ok := ahead.takeNumber()
	if !ok || ahead.seesMoreOf(upper) {
		return false
	}
	if isBracketed {
		ahead.takeAny(")]")
	}
	l.cursor = ahead
	if lower.value > upper.value {
		lower, upper = upper, lower
	}
	l.found = append(l.found,
		figure{number: lower, quantity: Lower, level: level}, figure{number: upper, quantity: Upper, level: level})
	return true
}

// takeRangeSign takes what stands between two ends. In "-3.9 -0.9", as R prints it, the dash is a minus sign.
func (c *cursor) takeRangeSign() bool {
	if c.takeSign(",;~…") || c.takePhrase("to", "and", "bis", "à", "a") {
		return true
	}
	ahead := *c
	ahead.skipBlanks()
	isMinus := ahead.at > c.at && !isBlank(ahead.peekSecond())
	return !isMinus && c.takeSign("-")
}

func (c *cursor) takeDifferenceLabel() bool {
	return c.takePhrase("mean difference", "difference in means", "difference between means", "difference",
		"mean diff", "m difference", "m diff", "diff", "md", "δm", "δ m")
}

// otherDifferences are the words that make a difference something other than that of the two means.
var otherDifferences = []string{"adjusted", "standardized", "standardised", "median", "relative", "risk"}

// readDifference reads "mean difference = 2.37", or the "by 2.37" of "differed by 2.37, 95% CI …".
func (l *lexer) readDifference() bool {
	if l.takePhrase("by") {
		return l.readDifferenceAfterBy()
	}
	start := l.at
	if !l.takeDifferenceLabel() {
		return false
	}
	if l.seesSeparatingComma() {
		l.advance()
	}
	relation, _ := l.takeRelation()
	value, ok := l.takeNumber()
	if !ok || l.seesRelativeUnit() {
		return false
	}
	if slices.Contains(otherDifferences, wordBefore(l.text, int32(start))) {
		l.add(otherFigure, relation, value)
		return true
	}
	l.add(Difference, relation, value)
	if l.takePlusMinus() {
		l.readNumber(DifferenceSE, equal)
	} else if ahead := l.cursor; ahead.takeSign("([") {
		l.readEnds(usualLevel)
	}
	return true
}

// readDifferenceAfterBy needs an interval or a t to come next, since "by" has many uses.
func (l *lexer) readDifferenceAfterBy() bool {
	value, ok := l.takeNumber()
	if !ok || l.seesRelativeUnit() {
		return false
	}
	l.add(Difference, equal, value)
	l.takeUnit()
	ahead := l.cursor
	ahead.takeSign(",;([")
	if _, hasInterval := ahead.takeIntervalLabel(); hasInterval {
		return true
	}
	ahead.takePhrase("welch's", "welch’s", "welch")
	return value.place < 0 && ahead.takeTLabel()
}

// seesRelativeUnit reports whether the number just taken is a ratio, and so not in the unit of the observations.
func (c *cursor) seesRelativeUnit() bool {
	ahead := *c
	ahead.takeAny("-")
	return ahead.takePhrase("%", "per cent", "times", "fold", "×", "sd", "sds", "standard")
}

func (c *cursor) takePlusMinus() bool { return c.takePhrase("±", "+/-", "+-") }

// takeGroupLabel takes the label of a figure that describes one group.
func (c *cursor) takeGroupLabel() (Quantity, bool) {
	switch {
	case c.takePhrase("m", "ms", "mean", "means", "average", "mw", "x̄"):
		return Mean, true
	case c.takePhrase("sd", "sds", "s.d.", "standard deviation", "standard deviations", "std dev"):
		return SD, true
	case c.takePhrase("se", "ses", "sem", "s.e.m.", "s.e.", "standard error"):
		return SE, true
	case c.takePhrase("n", "ns"):
		return N, true
	}
	return 0, false
}

// readGroupFigure reads such as "M = 15.3", "SD 1.15" and "ns = 7 and 8".
func (l *lexer) readGroupFigure() bool {
	if l.takePhrase("sample estimates:") {
		return l.readMeansFromR()
	}
	start := l.at
	quantity, ok := l.takeGroupLabel()
	if !ok {
		return false
	}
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
	l.readSecondGroup()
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
func (l *lexer) readSecondGroup() {
	first := l.found[0]
	ahead := l.cursor
	if !ahead.takeVersus() {
		ahead.takeUnit()
		if !ahead.takeVersus() {
			return
		}
	}
	if second, ok := ahead.takeNumber(); ok && (second.place < 0) == (first.place < 0) {
		l.cursor = ahead
		l.add(first.quantity, equal, second)
		if first.quantity == Mean {
			l.readSpread()
		}
	}
}

func (c *cursor) takeVersus() bool { return c.takePhrase("vs.", "vs", "versus", "and") }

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

// readBarePair reads "15.3 vs. 12.9". Those are often means, but may be anything, so they are doubtful.
func (l *lexer) readBarePair() bool {
	first, ok := l.takeNumber()
	if !ok || first.place >= 0 {
		return false
	}
	isVersus := func() bool { return l.takePhrase("vs.", "vs", "versus") }
	if !isVersus() && (l.takeUnit() == "" || !isVersus()) {
		return false
	}
	second, ok := l.takeNumber()
	if ahead := l.cursor; !ok || second.place != first.place || ahead.takePlusMinus() {
		return false
	}
	l.found = append(l.found,
		figure{number: first, quantity: Mean, isDoubtful: true}, figure{number: second, quantity: Mean, isDoubtful: true})
	return true
}

// readMeansFromR reads what R prints below "sample estimates:", a line of names and then a line of means.
func (l *lexer) readMeansFromR() bool {
	const longest = 300
	if !l.takePhrase("mean") {
		return false
	}
	start := l.at
	l.takeWhile(func(r rune) bool { return r != '\n' && r != endOfText && l.at-start < longest })
	for range 2 {
		if mean, ok := l.takeNumber(); ok {
			l.add(Mean, equal, mean)
		}
	}
	return len(l.found) > 0
}
