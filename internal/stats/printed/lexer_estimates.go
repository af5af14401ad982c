package printed

import (
	"math"
	"slices"
	"strings"
)

// This file reads the difference between the groups, and its interval.

// readInterval reads such as "95% CI [0.88, 3.87]" and "confidence interval, 0.88 to 3.87".
func (l *lexer) readInterval() bool {
	start := l.at
	level, ok := l.takeIntervalLabel()
	if !ok {
		return false
	}
	words := l.takeWordsBeforeEnds()
	isPlain := hasOnly(words, intervalWords)
	if !isPlain && !slices.Contains(intervalWords, words[len(words)-1]) && !l.seesAny("([:=,") {
		return false // the numbers go with the last word, as in "CI is shown in Figures 2 and 3"
	}
	if l.seesSeparatingComma() {
		l.advance()
	}
	l.takeSign("=:")
	if !l.readEnds(level) {
		// A bracket or a number shows that an interval is printed here, in some form that was not understood.
		l.takeSign("([")
		if !isPlain || !l.seesNumber() && !l.takePhrase("-inf") {
			return false
		}
		l.addUnreadable(Lower)
		return true
	}

	lower, upper := &l.found[0], &l.found[1]
	// An interval that was found by resampling is not the test's.
	if slices.Contains([]string{"bootstrap", "bootstrapped", "bca"}, wordBefore(l.text, int32(start))) {
		lower.quantity, upper.quantity = otherFigure, otherFigure
	}
	// Other words may name another estimate, as in "95% CI for d".
	namesDifference := slices.Contains(words, "difference") && !hasAny(words, otherDifferences)
	lower.isTentative = !isPlain && !namesDifference
	upper.isTentative = lower.isTentative
	return true
}

// intervalWords say no more than that an interval is the difference's, as in "CI of the mean difference was".
var intervalWords = strings.Fields("for of the mean means difference diff in ranged was is from between")

// takeWordsBeforeEnds takes the words after an interval's label, and returns them in lower case.
func (c *cursor) takeWordsBeforeEnds() []string {
	const longest = 60
	return wordsOf(c.takeUpTo(longest, func(r rune) bool { return isLetter(r) || isBlank(r) || r == '_' }))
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
	return uint16(math.Round(percent.value * levelsPerPercent)), true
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
	l.found = append(l.found, endsOf(lower, upper, level)...)
	return true
}

// endsOf returns the two figures of an interval, whose ends may be printed in either order.
func endsOf(lower, upper number, level uint16) []figure {
	if lower.value > upper.value {
		lower, upper = upper, lower
	}
	return []figure{{number: lower, quantity: Lower, level: level}, {number: upper, quantity: Upper, level: level}}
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
		return l.readLikelyDifference()
	}
	start := l.at
	if !l.takeDifferenceLabel() {
		return false
	}
	isOther := slices.Contains(otherDifferences, wordBefore(l.text, int32(start)))
	if l.takeSign("(") {
		return !isOther && l.readLikelyDifference()
	}
	if l.seesSeparatingComma() {
		l.advance()
	}
	relation, _ := l.takeRelation()
	value, ok := l.takeNumber()
	if !ok || l.seesRelativeUnit() {
		return false
	}
	if isOther {
		l.add(otherFigure, relation, value)
		return true
	}
	l.add(Difference, relation, value)
	if l.takePlusMinus() {
		l.readNumber(DifferenceSE, equal)
	} else if l.seesPhrase("(", "[") {
		l.readEnds(usualLevel)
	}
	return true
}

// readLikelyDifference needs an interval or a t to come next, since "by" and a bracket have many uses.
func (l *lexer) readLikelyDifference() bool {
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
