package study

import (
	"cmp"
	"math"
	"slices"
)

// A series is the numbers of one group, in the table's order.
type series []entry

// An entry is one number, with the evidence about its row.
type entry struct {
	number
	of *evidence
}

// splitIntoSeries returns the series of each group, the longest first.
func (s *source) splitIntoSeries(all []*evidence) []series {
	var groups []series
	indexes := map[string]int{}
	for _, e := range all {
		for i, outcome := range e.row.outcomes {
			if !outcome.exists() {
				continue
			}
			name := s.groupOf(e.row, i)
			if _, isKnown := indexes[name]; !isKnown {
				indexes[name] = len(groups)
				groups = append(groups, nil)
			}
			groups[indexes[name]] = append(groups[indexes[name]], entry{outcome.number, e})
		}
	}
	slices.SortStableFunc(groups, func(a, b series) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// matchSuspects compares each number of a suspect row with the values that it could summarize.
func matchSuspects(groups []series) {
	const fewestInAStudy = 4
	everyGroup := slices.Concat(groups...).ordinaryMoments()
	if everyGroup.n < fewestInAStudy {
		everyGroup = moments{}
	}
	for _, group := range groups {
		ownGroup := group.ordinaryMoments()
		above := group.surroundings()
		below := reversed(reversed(group).surroundings())
		for i, e := range group {
			if !e.of.isSuspect() {
				continue
			}
			var best match
			for _, others := range []moments{
				ownGroup, everyGroup, above[i].all, below[i].all, above[i].block, below[i].block,
			} {
				best = best.better(matchStatistics(e.value, e.lastPlace(), others))
			}
			e.of.matches = append(e.of.matches, best)
			if above[i].block.n == 0 || below[i].block.n == 0 {
				e.of.isAtEdge = true
			}
		}
	}
}

// ordinaryMoments describes the numbers whose rows are not suspect.
func (s series) ordinaryMoments() moments {
	var m moments
	var values []float64
	for _, e := range s {
		if !e.of.isSuspect() {
			m.add(e.value)
			values = append(values, e.value)
		}
	}
	if n := len(values); n > 0 {
		slices.Sort(values)
		m.median = (values[(n-1)/2] + values[n/2]) / 2
		m.hasMedian = true
	}
	return m
}

// A surrounding describes the numbers that come before one entry.
type surrounding struct {
	// all includes suspect rows, since an odd label may belong to a real observation.
	all moments
	// block is the nearest run of ordinary rows, which is what a subtotal covers.
	block moments
}

func (s series) surroundings() []surrounding {
	before := make([]surrounding, len(s))
	var current surrounding
	for i, e := range s {
		before[i] = current
		current.all.add(e.value)
		if e.of.isSuspect() {
			continue
		}
		if i > 0 && s[i-1].of.isSuspect() {
			current.block = moments{}
		}
		current.block.add(e.value)
	}
	return before
}

func reversed[List ~[]Item, Item any](list List) List {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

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
}

func (s series) withoutSummaries() series {
	return slices.DeleteFunc(slices.Clone(s), func(e entry) bool { return e.of.verdict == isSummary })
}

// suspectLastRows marks each run of last rows that matches too well for chance.
func suspectLastRows(first, second series) {
	const (
		longestRun = 8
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
	const fewestValues = 3
	if len(s)-length < fewestValues {
		return nil, 1
	}
	data := s[:len(s)-length]
	run = s[len(s)-length:]
	others := data.ordinaryMoments()
	dataPlace := data.finestPlace()

	// A block of summaries has a mean or a sum, in any of its rows. The other rows may hold any statistic.
	chance = float64(length)
	hasCentre := false
	for _, e := range run {
		lastPlace := e.lastPlace()
		if lastPlace == 1 && dataPlace < 1 {
			// Spreadsheets drop trailing zeros, so a 2 among values such as 1.7 is 2.0, and not a rounded 2.3.
			lastPlace = 0.1
		}
		switch m := matchStatistics(e.value, lastPlace, others); {
		case m.strength == noMatch:
			return nil, 1
		case m.isCentral && !hasCentre:
			hasCentre = true
			chance *= m.chance
		default:
			chance *= chanceOfAnyMatch(lastPlace, others)
		}
	}
	if !hasCentre {
		return nil, 1
	}
	return run, chance
}

// finestPlace returns the last decimal place that any of the numbers has.
func (s series) finestPlace() float64 {
	finest := math.Inf(1)
	for _, e := range s {
		finest = min(finest, e.lastPlace())
	}
	return finest
}

func (s series) markDoubtful() {
	for _, e := range s {
		e.of.verdict = max(e.of.verdict, mayBeSummary)
	}
}
