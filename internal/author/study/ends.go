package study

import (
	"math"
	"slices"
)

const (
	// longestRun is the most rows that a block of summaries is taken to have.
	longestRun = 8
	// fewestSummarized is the fewest values that a row with no label is taken to summarize.
	fewestSummarized = 3
)

// suspectUnlabelledEnds looks at the first and last rows of the two groups for summaries
// that only their values give away. That is never enough to refuse a row.
func suspectUnlabelledEnds(groups []series) {
	if len(groups) < 2 {
		return
	}
	first := groups[0].withoutSummaries()
	second := groups[1].withoutSummaries()
	suspectLastRows(first, second)
	suspectLastRows(reversed(first), reversed(second))
	for _, group := range []series{first, second} {
		group.suspectRowsAfterGap()
	}
}

// suspectRowsAfterGap marks the few rows that a blank row parts from the rest of their group, if each
// matches a statistic of the rest or lies outside its range, as a p or a difference does.
// With that gap, even a count or a coarsely rounded mean is worth a warning.
func (s series) suspectRowsAfterGap() {
	start := slices.IndexFunc(s, func(e entry) bool { return e.of.row.block != s[0].of.row.block })
	if start < fewestSummarized || len(s)-start > longestRun {
		return
	}
	others := s[:start].ordinaryMoments()
	for _, e := range s[start:] {
		isInRange := others.min <= e.value && e.value <= others.max
		if isInRange && matchStatistics(e.value, e.lastPlace(), others).strength == noMatch {
			return
		}
	}
	s[start:].markDoubtful()
}

func (s series) withoutSummaries() series {
	return slices.DeleteFunc(slices.Clone(s), func(e entry) bool { return e.of.verdict == isSummary })
}

// suspectLastRows marks each run of last rows that matches too well for chance.
func suspectLastRows(first, second series) {
	const (
		// Every honest table gets these tries, so the bounds are strict.
		convincingInBoth = 0.012
		convincingInOne  = 0.002
	)
	for length := 1; length <= longestRun; length++ {
		firstRun, firstChance := first.lastRun(length)
		secondRun, secondChance := second.lastRun(length)
		inBoth := firstRun != nil && secondRun != nil && firstChance*secondChance <= convincingInBoth
		if inBoth || firstChance <= convincingInOne {
			firstRun.markDoubtful()
		}
		if inBoth || secondChance <= convincingInOne {
			secondRun.markDoubtful()
		}
	}
}

// lastRun returns the last entries if each matches a statistic of those before them, with the chance of that.
// Otherwise it returns nil and a chance of 1.
func (s series) lastRun(length int) (run series, chance float64) {
	if len(s)-length < fewestSummarized {
		return nil, 1
	}
	data := s[:len(s)-length]
	run = s[len(s)-length:]
	others := data.ordinaryMoments()
	// Data with few levels, such as scores, equal their own minimum, median or rounded mean all the time.
	// They seldom equal their exact mean, which is mostly no whole number.
	isExactMean := length == 1 && run[0].value == others.sum/float64(others.n)
	if data.oftenHasEachOf(run) && !isExactMean {
		return nil, 1
	}
	dataPlace := data.usualPlace()

	// Most blocks of summaries have a mean or a sum, in any of their rows. The other rows may hold any statistic.
	// A row on its own may be a measure of spread instead, but small whole numbers equal those too easily.
	chance = float64(length)
	hasCentre := false
	for _, e := range run {
		roundedTo := e.lastPlace()
		if roundedTo == 1 && run.finestPlace() < 1 {
			// Spreadsheets drop trailing zeros, so a 2 beside a summary such as 1.7 is 2.0, and not a rounded 2.3.
			roundedTo = 0.1
		}
		m := matchStatistics(e.value, roundedTo, others)

		// An observation has as many digits as the others, so it seldom equals a coarsely rounded statistic.
		lastPlace := min(roundedTo, dataPlace)
		m.chance *= lastPlace / roundedTo
		switch {
		case m.strength == noMatch:
			return nil, 1
		case m.isCentral && !hasCentre:
			hasCentre = true
			chance *= m.chance
		case length == 1 && m.strength == majorMatch && e.value != math.Trunc(e.value):
			const measuresOfSpread = 4
			return run, measuresOfSpread * m.chance
		default:
			chance *= chanceOfAnyMatch(lastPlace, others)
		}
	}
	return run, chance
}

// oftenHasEachOf reports whether each value of a run comes up repeatedly in the series.
func (s series) oftenHasEachOf(run series) bool {
	isCommon := s.commonValues()
	return !slices.ContainsFunc(run, func(e entry) bool { return !isCommon[e.value] })
}

// finestPlace returns the last decimal place that any of the numbers has.
func (s series) finestPlace() float64 {
	finest := math.Inf(1)
	for _, e := range s {
		finest = min(finest, e.lastPlace())
	}
	return finest
}

// usualPlace returns the last decimal place that most of the numbers have.
func (s series) usualPlace() float64 {
	places := make([]float64, len(s))
	for i, e := range s {
		places[i] = e.lastPlace()
	}
	slices.Sort(places)
	return places[len(places)/2]
}

func (s series) markDoubtful() {
	for _, e := range s {
		e.of.verdict = max(e.of.verdict, mayBeSummary)
	}
}
