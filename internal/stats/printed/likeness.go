package printed

import (
	"math"
	"slices"
	"strconv"
)

// This file ranks one printed test against one study. The paper does not say which study a test reports,
// so a misprint can be told from another test only by how much it has in common with the right result.

// A likeness says how sure it is that a printed test reports a study.
type likeness uint8

const (
	unrelated likeness = iota
	// vague has no wrong figure, but so few digits that it would fit many studies.
	vague
	// possible has one telling figure in common with the study, as another test might by chance.
	possible
	// near has a wrong t or interval, and one figure in common with the study.
	// It is a misprint, unless many tests are alike.
	near
	// misprinted has too much in common with the study to be another test, and a wrong figure.
	misprinted
	// students is Student's test of the same observations, and is printed rightly under that name.
	students
	// correct has no wrong figure, and enough figures to tell the study from others.
	correct
)

// The places of a figure's last digit.
const (
	tenths     = -1
	hundredths = -2
)

const (
	// tellingDigits are so many significant digits that a figure seldom agrees by chance.
	tellingDigits = 3
	// supportingDigits are enough for a figure that has another beside it, as the ends of an interval have.
	supportingDigits = 2
)

// How far a figure may be from the right one, as a share of it.
const (
	allButRight = 0.02
	veryClose   = 0.05
	fairlyClose = 0.1
	notFarOff   = 0.25
)

func (c *comparison) likeness() likeness {
	switch {
	case c.wrong() == 0 && c.identifiesStudy():
		return correct
	case c.wrong() == 0 && c.test.HasT():
		return vague
	case c.wrong() == 0:
		return unrelated
	case c.isStudents() && c.isRightAsStudents():
		return students
	case c.sharesEstimates() || c.isStudents():
		return misprinted
	case c.test.HasT():
		return c.likenessOfStatistics()
	}
	if difference, _ := c.first(Difference); difference.agreesIn(tellingDigits) {
		return near
	}
	return unrelated
}

// identifiesStudy is for a test with no wrong figure. It takes two decimals of t, and each of
// those that is missing takes another exact figure in its place. A bound such as "p < .05" is none.
func (c *comparison) identifiesStudy() bool {
	if c.isExcerpt {
		isMoreThanP := func(p pair) bool { return p.quantity != P && p.relation == equal }
		return c.test.saysEnough() && slices.ContainsFunc(c.pairs, isMoreThanP)
	}
	if c.sharesEstimates() {
		return true
	}
	s := c.statistics()
	if !s.t.agreesIn(0) {
		return false
	}
	const needed = 2
	evidence := max(int(-s.t.place), 0)
	if s.hasTellingDF() {
		evidence++ // for its decimals
	}
	for _, quantity := range []Quantity{DF, P, Lower, Difference, Mean} {
		if other, _ := c.first(quantity); other.agreesIn(1) {
			evidence++
		}
	}
	return evidence >= needed
}

// agreesIn reports whether a figure is right, is not just a bound, and has some significant digits.
func (p pair) agreesIn(digits uint8) bool {
	return p.agrees && p.relation == equal && p.digits >= digits
}

// agreesTo is agreesIn for a figure whose last digit has at most the given power of ten.
func (p pair) agreesTo(place int16) bool { return p.agreesIn(0) && p.place <= place }

// sharesEstimates reports whether both means are the study's, or most of its interval.
// One mean is not enough, since the same group may be compared with several others.
func (c *comparison) sharesEstimates() bool {
	lower, _ := c.first(Lower)
	upper, _ := c.first(Upper)
	difference, _ := c.first(Difference)
	p, hasP := c.first(P)
	agreeing := 0
	for _, estimate := range []pair{lower, upper, difference} {
		if estimate.agreesIn(supportingDigits) && !estimate.isApart {
			agreeing++
		}
	}
	hasSlipInOneEnd := lower.agreesIn(supportingDigits) && upper.isSlip() ||
		upper.agreesIn(supportingDigits) && lower.isSlip()
	return c.hasBothMeans() || agreeing >= 2 || hasSlipInOneEnd && !lower.isApart && (p.agrees || !hasP)
}

// hasBothMeans reports whether the test's own clause has the means of the two groups, whoever it says they are of.
func (c *comparison) hasBothMeans() bool {
	if !c.test.hasTwoMeans() {
		return false // among more groups, the test may compare any two
	}
	var digits [2]uint8
	for _, f := range c.test.figures {
		if f.quantity != Mean || f.isApart {
			continue
		}
		for group, summary := range c.reference.Groups {
			if digits[group] == 0 && c.pair(f, summary.Mean).agreesIn(supportingDigits) {
				digits[group] = f.digits
				break
			}
		}
	}
	return min(digits[0], digits[1]) > 0 && max(digits[0], digits[1]) >= tellingDigits
}

// statistics are a test's t, df and p. One that is not printed is the zero pair, which does not agree.
type statistics struct {
	t, df, p pair
	// dfFits and pFits are true of a figure that agrees, or is not printed.
	hasDF, dfFits, pFits bool
	// dfSuitsSize means that some test of as many observations could have the degrees of freedom.
	dfSuitsSize bool
}

func (c *comparison) statistics() statistics {
	t, _ := c.first(T)
	df, hasDF := c.first(DF)
	p, hasP := c.first(P)
	observations := c.reference.Groups[0].N + c.reference.Groups[1].N
	return statistics{
		t: t, df: df, p: p, hasDF: hasDF, dfFits: df.agrees || !hasDF, pFits: p.agrees || !hasP,
		dfSuitsSize: df.value <= float64(observations),
	}
}

// likenessOfStatistics is for a test with a t and some wrong figure.
func (c *comparison) likenessOfStatistics() likeness {
	s := c.statistics()
	switch {
	case s.areMisprinted():
		return misprinted
	case s.areNear():
		return near
	case s.haveOneTie():
		return possible
	}
	return unrelated
}

// areMisprinted reports whether a test that has some wrong figure is still plainly the study's.
// A t with two right decimals all but settles that. Any other figure needs a second one beside it.
func (s statistics) areMisprinted() bool {
	hasRightT := s.t.agreesTo(tenths)
	hasRightP := s.p.agreesIn(1)
	switch {
	case s.t.agreesTo(hundredths):
		return s.pFits || s.dfSuitsSize
	case !s.hasDF:
		isTAllButRight := s.t.place <= hundredths && s.t.isWithin(allButRight)
		return hasRightT || hasRightP && s.t.isCloseOrSlip() || s.pFits && isTAllButRight
	case !s.df.agrees:
		return hasRightT && hasRightP
	}

	// The degrees of freedom are right, but many tests share those.
	switch {
	case hasRightT, s.t.agreesIn(1), hasRightP:
		return true
	case s.pFits && (s.t.isWithin(allButRight) || s.t.isSlip()):
		return true
	}
	return s.hasTellingDF() && (s.df.agreesTo(hundredths) && s.t.isWithin(notFarOff) || s.t.relation == unreadable)
}

// areNear is for a t that is wrong, beside one figure that is right. The more that one tells, the further off t may be.
func (s statistics) areNear() bool {
	switch {
	case s.hasTellingDF():
		return s.df.agreesTo(hundredths) || s.t.isWithin(notFarOff) || s.t.isSlip()
	case s.df.agrees:
		return s.t.isWithin(veryClose) || s.t.isSlip() && s.t.isWithin(fairlyClose)
	}
	return s.p.agreesIn(1) && s.df.isSlip() && s.t.isCloseOrSlip()
}

// hasTellingDF reports whether the degrees of freedom are right in their decimals.
// Welch's depend on both variances, so those differ from one outcome to the next.
func (s statistics) hasTellingDF() bool {
	return s.df.agreesTo(tenths) && s.df.value != math.Trunc(s.df.value)
}

// haveOneTie is for as little in common as another test might have by chance.
func (s statistics) haveOneTie() bool {
	switch {
	case s.hasTellingDF(), s.t.agreesTo(hundredths), s.t.agreesTo(tenths) && s.pFits:
		return true
	case s.dfFits:
		return s.t.isWithin(fairlyClose) || s.t.isSlip()
	}
	return s.t.isWithin(allButRight) && s.df.isWithin(fairlyClose)
}

// isWithin reports whether a printed value is off by no more than a share of the right one, or two in its last digit.
func (p pair) isWithin(share float64) bool {
	allowed := share * math.Abs(p.right)
	if p.place <= hundredths {
		const twoAfterRounding = 2.5
		allowed = max(allowed, twoAfterRounding*p.unit())
	}
	return p.digits > 0 && p.relation == equal && math.Abs(p.value-p.right) <= allowed
}

func (p pair) isCloseOrSlip() bool { return p.isWithin(veryClose) || p.isSlip() }

// isSlip reports whether a figure is one slip of the fingers from the right one:
// a wrong digit, two digits exchanged, or a misplaced decimal point.
func (p pair) isSlip() bool {
	const longest = 15
	if p.relation != equal || p.digits < tellingDigits || p.digits > longest || p.place > 0 {
		return false
	}
	for _, factor := range []float64{0.01, 0.1, 10, 100} {
		if math.Abs(p.value-p.right*factor) <= p.unit()/2 {
			return true
		}
	}
	printed := strconv.FormatFloat(math.Abs(p.value), 'f', int(-p.place), 64)
	right := strconv.FormatFloat(math.Abs(p.right), 'f', int(-p.place), 64)
	if len(printed) != len(right) {
		return false
	}
	var differing []int
	for i := range len(printed) {
		if printed[i] != right[i] {
			differing = append(differing, i)
		}
	}
	if len(differing) != 2 {
		return len(differing) == 1
	}
	return printed[differing[0]] == right[differing[1]] && printed[differing[1]] == right[differing[0]]
}
