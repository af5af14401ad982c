package study

import "math"

// moments describe a list of values. The zero value describes an empty list.
type moments struct {
	n         int
	sum, mean float64
	squares   float64 // the sum of squared deviations from the mean
	min, max  float64
	median    float64 // set only where hasMedian is
	hasMedian bool
}

// add takes in one more value, by Welford's method.
func (m *moments) add(x float64) {
	if m.n == 0 {
		m.min, m.max = x, x
	}
	m.n++
	m.sum += x
	step := x - m.mean
	m.mean += step / float64(m.n)
	m.squares += step * (x - m.mean)
	m.min = min(m.min, x)
	m.max = max(m.max, x)
}

func (m moments) variance() float64  { return m.squares / float64(m.n-1) }
func (m moments) deviation() float64 { return math.Sqrt(m.variance()) }

// A match says how well a value equals some statistic of other values.
type match struct {
	strength matchStrength
	// exact means that the value is not just the statistic after rounding.
	exact bool
	// isCentral means that the statistic is a mean or a sum, which every block of summaries has.
	isCentral bool
	// chance estimates how often a real observation would match as well.
	chance float64
}

type matchStrength int

const (
	noMatch matchStrength = iota
	// minorMatch is a count, a median, a minimum or a maximum. Real observations often equal those.
	minorMatch
	// majorMatch is a sum, a mean, or a measure of spread.
	majorMatch
)

func (m match) isExactMajor() bool { return m.exact && m.strength == majorMatch }

// better returns whichever match is the better evidence of a summary.
func (m match) better(other match) match {
	if m.strength != other.strength {
		if m.strength > other.strength {
			return m
		}
		return other
	}
	return match{
		strength:  m.strength,
		exact:     m.exact || other.exact,
		isCentral: m.isCentral || other.isCentral,
		chance:    min(m.chance, other.chance),
	}
}

// A statistic is a figure that a summary row may hold.
type statistic struct {
	value     float64
	strength  matchStrength
	isCentral bool
	// rarity is how many times less often an observation equals it exactly than after rounding.
	rarity float64
}

func (m moments) statistics() []statistic {
	n := float64(m.n)
	list := []statistic{
		// Only about one mean in n has no more digits than the values have.
		{value: m.mean, strength: majorMatch, isCentral: true, rarity: n},
		{value: m.sum, strength: majorMatch, isCentral: true},
		{value: m.deviation(), strength: majorMatch},
		{value: math.Sqrt(m.squares / n), strength: majorMatch},     // the population's deviation
		{value: m.deviation() / math.Sqrt(n), strength: majorMatch}, // the standard error
		{value: m.variance(), strength: majorMatch},
		{value: n, strength: minorMatch},
		{value: m.min, strength: minorMatch},
		{value: m.max, strength: minorMatch},
	}
	if m.hasMedian {
		list = append(list, statistic{value: m.median, strength: minorMatch})
	}
	return list
}

// matchStatistics compares a value with the statistics of other values, allowing for rounding to lastPlace.
func matchStatistics(value, lastPlace float64, others moments) match {
	var best match
	if others.n < 2 {
		return best
	}
	for _, s := range others.statistics() {
		gap := math.Abs(value - s.value)
		noise := 1e-12 * math.Abs(s.value) // from summing in another order, or printing 15 digits
		isNear := gap <= lastPlace/2+noise
		if !isNear {
			continue
		}
		m := match{strength: s.strength, exact: gap <= noise, isCentral: s.isCentral}
		m.chance = chanceOf(value, lastPlace, others)
		if m.exact {
			m.chance /= max(s.rarity, 1)
		}
		best = best.better(m)
	}
	return best
}

// chanceOf estimates how often one more observation would round to the value.
// It takes a Cauchy distribution around the others' mean, whose heavy tails allow for real outliers.
func chanceOf(value, lastPlace float64, others moments) float64 {
	scale := others.deviation()
	if scale == 0 {
		return 1
	}
	distance := (value - others.mean) / scale
	return min(1, lastPlace/(math.Pi*scale*(1+distance*distance)))
}

// chanceOfAnyMatch estimates how often one more observation would round to any statistic of the others.
func chanceOfAnyMatch(lastPlace float64, others moments) float64 {
	var chance float64
	for _, s := range others.statistics() {
		chance += chanceOf(s.value, lastPlace, others)
	}
	return min(1, chance)
}
