package printed

import (
	"math"
	"slices"
)

// A pair is a printed figure beside the value that it should have.
type pair struct {
	figure
	right  float64
	agrees bool
	// group is the index of the group that the figure describes, or noGroup.
	group int
}

const noGroup = -1

// A comparison holds a test against one reference. A figure that may be about something else has no pair.
type comparison struct {
	study     *Study
	reference *reference
	test      *Test
	isExcerpt bool
	pairs     []pair
	// areGroupsNamed means that the text says which group each mean is of, in the study's own labels.
	areGroupsNamed bool
}

// compare holds a test against the study's right result.
func (s *Study) compare(test *Test, isExcerpt bool) comparison {
	first := s.compareWith(s.right[0], test, isExcerpt)
	if len(s.right) > 1 && first.wrong() > 0 {
		if exact := s.compareWith(s.right[1], test, isExcerpt); exact.wrong() == 0 {
			return exact
		}
	}
	return first
}

func (s *Study) compareWith(reference *reference, test *Test, isExcerpt bool) comparison {
	c := comparison{study: s, reference: reference, test: test, isExcerpt: isExcerpt}
	c.pairs = make([]pair, 0, len(test.figures))
	for i, f := range test.figures {
		switch f.quantity {
		case T:
			c.pairs = append(c.pairs, c.withEitherSign(f, reference.T))
		case Difference:
			c.addUnlessUnlike(c.withEitherSign(f, reference.Estimate))
		case DF:
			c.pairs = append(c.pairs, c.pair(f, reference.DF))
		case DifferenceSE:
			c.addUnlessUnlike(c.pair(f, reference.StandardError))
		case P:
			c.pairs = append(c.pairs, c.pairP(f))
		case AdjustedP:
			if isBelow(f, reference.P) {
				c.pairs = append(c.pairs, pair{figure: f, right: reference.P, group: noGroup})
			}
		case Lower:
			c.pairs = append(c.pairs, c.pairInterval(test.figures[i:])...)
		}
	}
	c.pairs = append(c.pairs, c.pairGroups()...)
	return c
}

// addUnlessUnlike leaves out a tentative figure that is not nearly right.
func (c *comparison) addUnlessUnlike(p pair) {
	if !p.isTentative || p.isNearlyRight() {
		c.pairs = append(c.pairs, p)
	}
}

func (p pair) isNearlyRight() bool { return p.agrees || p.isSlip() || p.isWithin(allButRight) }

// pair takes the first of some values that the figure agrees with, or else the first of all.
func (c *comparison) pair(f figure, values ...float64) pair {
	for _, value := range values {
		if c.reference.accepts(f, value) {
			return pair{figure: f, right: value, agrees: true, group: noGroup}
		}
	}
	return pair{figure: f, right: values[0], group: noGroup}
}

// withEitherSign gives the value the printed sign, since papers put the groups in either order.
func (c *comparison) withEitherSign(f figure, value float64) pair {
	return c.pair(f, math.Copysign(value, f.value))
}

func (c *comparison) pairP(f figure) pair {
	twoSided := c.pair(f, c.reference.P)
	oneSided := c.pair(f, c.reference.P/2)
	if f.relation == equal {
		oneSided = c.pair(f, c.reference.P/2, 1-c.reference.P/2)
	}
	switch {
	case c.reference.isOneSided, f.isOneSided && c.test.hasTwoSidedP():
		return oneSided
	case f.isOneSided:
		// It has to be true as it is worded, and true of the study's test, which is two-sided.
		twoSided.agrees = twoSided.agrees && oneSided.agrees
	}
	return twoSided
}

func (t *Test) hasTwoSidedP() bool {
	return slices.ContainsFunc(t.figures, func(f figure) bool { return f.quantity == P && !f.isOneSided })
}

// isBelow reports whether a figure says that a value is smaller than it is.
func isBelow(f figure, value float64) bool {
	if f.relation == equal {
		return f.value+f.unit()/2 < value
	}
	return (f.relation == below || f.relation == atMost) && f.value < value
}

// pairInterval takes figures that start with a lower end. Both ends must subtract the groups in one order.
func (c *comparison) pairInterval(figures []figure) []pair {
	lower, upper := c.reference.interval(figures[0].level)
	if len(figures) < 2 || figures[1].quantity != Upper {
		return []pair{c.pair(figures[0], lower)}
	}
	ends := []pair{c.pair(figures[0], lower), c.pair(figures[1], upper)}
	reversed := []pair{c.pair(figures[0], -upper), c.pair(figures[1], -lower)}
	ends = betterFit(ends, reversed)
	if countWrong(ends) == len(ends) && (figures[0].isTentative || c.isAroundAMean(figures[0], figures[1])) {
		return nil
	}
	return ends
}

// isAroundAMean is for a group's own interval, as in "they reached 15.3 cm (95% CI 14.2 to 16.4)".
func (c *comparison) isAroundAMean(lower, upper figure) bool {
	isAround := func(value float64) bool { return isCentredOn(value, lower.value, upper.value) }
	groups, difference := c.reference.Groups, c.reference.Estimate
	// Where one group's mean is near 0, the other's is near the difference.
	if isAround(difference) || isAround(-difference) {
		return false
	}
	return lower.isLoose && (isAround(groups[0].Mean) || isAround(groups[1].Mean))
}

// betterFit returns the pairing with fewer wrong figures, or else the one that is less far off.
func betterFit(a, b []pair) []pair {
	wrongInA, wrongInB := countWrong(a), countWrong(b)
	if wrongInB < wrongInA || wrongInB == wrongInA && distance(b) < distance(a) {
		return b
	}
	return a
}

func countWrong(pairs []pair) int {
	count := 0
	for _, pair := range pairs {
		if !pair.agrees {
			count++
		}
	}
	return count
}

func distance(pairs []pair) float64 {
	sum := 0.0
	for _, pair := range pairs {
		sum += math.Abs(pair.value - pair.right)
	}
	return sum
}

func (c *comparison) wrong() int { return countWrong(c.pairs) }

// first returns the first pair of a quantity. If there is none, the pair is the zero one, which does not agree.
func (c *comparison) first(quantity Quantity) (pair, bool) {
	i := slices.IndexFunc(c.pairs, func(p pair) bool { return p.quantity == quantity })
	if i < 0 {
		return pair{}, false
	}
	return c.pairs[i], true
}
