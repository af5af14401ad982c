package printed

import (
	"math"
	"strconv"
)

// A likeness says how sure it is that a printed test reports a study.
type likeness uint8

const (
	unrelated likeness = iota
	// possible has one telling figure in common with the study, as another test might by chance.
	possible
	// misprinted has too much in common with the study to be another test, and a wrong figure.
	misprinted
	// correct has no wrong figure, and enough figures to tell the study from others.
	correct
)

func (c *comparison) likeness() likeness {
	if c.wrong() == 0 {
		if c.identifiesStudy() {
			return correct
		}
		return unrelated
	}
	if c.sharesEstimates() {
		return misprinted
	}
	if c.test.HasT() {
		return c.likenessOfStatistics()
	}
	return unrelated
}

// identifiesStudy is for a test with no wrong figure. A p never counts, since many tests give the same one.
func (c *comparison) identifiesStudy() bool {
	if c.isExcerpt {
		return c.test.saysEnough()
	}
	t, _ := c.first(T)
	_, hasDF := c.first(DF)
	hasCompany := len(c.pairs) > 1
	return t.agreesIn(1) && hasDF || t.agreesTo(-1) && hasCompany || c.sharesEstimates()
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
	means := 0
	for _, pair := range c.pairs {
		if pair.quantity == Mean && pair.agreesIn(3) {
			means++
		}
	}
	lower, _ := c.first(Lower)
	upper, _ := c.first(Upper)
	difference, _ := c.first(Difference)
	p, hasP := c.first(P)
	agreeing := 0
	for _, agrees := range []bool{lower.agreesIn(2), upper.agreesIn(2), difference.agreesIn(2)} {
		if agrees {
			agreeing++
		}
	}
	hasSlipInOneEnd := lower.agreesIn(2) && upper.isSlip() || upper.agreesIn(2) && lower.isSlip()
	return means >= 2 || agreeing >= 2 || hasSlipInOneEnd && (p.agrees || !hasP)
}

// likenessOfStatistics is for a test with a t and some wrong figure.
func (c *comparison) likenessOfStatistics() likeness {
	t, _ := c.first(T)
	df, hasDF := c.first(DF)
	p, hasP := c.first(P)
	dfFits := df.agrees || !hasDF
	pFits := p.agrees || !hasP
	// Welch's degrees of freedom depend on both variances, so their decimals differ from one outcome to the next.
	dfIsTelling := df.agreesTo(-1) && df.value != math.Trunc(df.value)

	switch {
	case t.agreesTo(-2) && (dfFits || pFits),
		t.agreesTo(-1) && (dfFits || p.agreesIn(1)),
		df.agrees && (t.agreesIn(1) || p.agreesIn(1) || t.isWithin(0.05) || t.isSlip() && pFits),
		dfIsTelling && (df.agreesTo(-2) || t.isWithin(0.25) || t.isSlip() || t.relation == unreadable),
		p.agreesIn(1) && (t.isWithin(0.05) || t.isSlip()) && (dfFits || df.isSlip()),
		!hasDF && pFits && t.place <= -2 && t.isWithin(0.02),
		c.isStudents():
		return misprinted
	case t.agreesTo(-1) && pFits, t.agreesTo(-2), dfIsTelling,
		dfFits && (t.isWithin(0.1) || t.isSlip()),
		t.isWithin(0.1) && df.isWithin(0.1):
		return possible
	}
	return unrelated
}

// isStudents reports whether the t and what stands with it are those of the equal-variance test.
func (c *comparison) isStudents() bool {
	student := c.study.student
	t, _ := c.test.first(T)
	if student == nil || t.relation != equal || t.place >= 0 {
		return false
	}
	if !student.accepts(t, math.Copysign(student.T, t.value)) {
		return false
	}
	if df, hasDF := c.test.first(DF); hasDF {
		return student.accepts(df, student.DF)
	}
	p, hasP := c.test.first(P)
	return !hasP || student.accepts(p, student.P)
}

// isWithin reports whether a printed value is off by no more than a share of the right one, or two in its last digit.
func (p pair) isWithin(share float64) bool {
	allowed := share * math.Abs(p.right)
	if p.place <= -2 {
		allowed = max(allowed, 2.5*p.unit())
	}
	return p.digits > 0 && p.relation == equal && math.Abs(p.value-p.right) <= allowed
}

// isSlip reports whether a figure is one slip of the fingers from the right one:
// a wrong digit, two digits exchanged, or a misplaced decimal point.
func (p pair) isSlip() bool {
	const longest = 15
	if p.relation != equal || p.digits < 3 || p.digits > longest || p.place > 0 {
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
