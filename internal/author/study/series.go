package study

import (
	"cmp"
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
	entries := slices.Concat(groups...)
	for _, e := range entries {
		e.of.matches = nil
		e.of.isAtEdge = false
		e.of.hasRareValue = false
	}
	everyGroup := entries.ordinaryMoments()
	if everyGroup.n < fewestInAStudy {
		everyGroup = moments{}
	}
	for _, group := range groups {
		ownGroup := group.ordinaryMoments()
		isCommon := group.commonValues()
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
			if !isCommon[e.value] {
				e.of.hasRareValue = true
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

// commonValues returns the numbers that come up repeatedly in rows that are not suspect.
func (s series) commonValues() map[float64]bool {
	isSeen := map[float64]bool{}
	isCommon := map[float64]bool{}
	for _, e := range s {
		if !e.of.isSuspect() {
			isCommon[e.value] = isSeen[e.value]
			isSeen[e.value] = true
		}
	}
	return isCommon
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
