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

// statistics are a test's t, df and p. One that is not printed is the zero pair, which does not agree.
type statistics struct {
	t, df, p pair
	// dfFits and pFits are true of a figure that agrees, or is not printed.
	hasDF, dfFits, pFits bool
}

// likenessOfStatistics is for a test with a t and some wrong figure.
func (c *comparison) likenessOfStatistics() likeness {
	t, _ := c.first(T)
	df, hasDF := c.first(DF)
	p, hasP := c.first(P)
	s := statistics{t: t, df: df, p: p, hasDF: hasDF, dfFits: df.agrees || !hasDF, pFits: p.agrees || !hasP}
	switch {
	case s.areTiedByT() || s.areTiedByDF() || s.areTiedByP() || c.isStudents():
		return misprinted
	case s.haveOneTie():
		return possible
	}
	return unrelated
}

// areTiedByT is for a t that is right or all but right. The fewer its digits, the more the rest must fit.
func (s statistics) areTiedByT() bool {
	switch {
	case s.t.agreesTo(-2):
		return s.dfFits || s.pFits
	case s.t.agreesTo(-1):
		return s.dfFits || s.p.agreesIn(1)
	}
	return !s.hasDF && s.pFits && s.t.place <= -2 && s.t.isWithin(0.02)
}

// areTiedByDF is for right degrees of freedom. Many tests share whole ones, so those need a second figure.
func (s statistics) areTiedByDF() bool {
	if !s.df.agrees {
		return false
	}
	if s.t.agreesIn(1) || s.p.agreesIn(1) || s.t.isWithin(0.05) || s.t.isSlip() && s.pFits {
		return true
	}
	isTNear := s.t.isWithin(0.25) || s.t.isSlip() || s.t.relation == unreadable
	return s.hasTellingDF() && (isTNear || s.df.agreesTo(-2))
}

// areTiedByP is for a right p, beside a t and degrees of freedom that are nearly right.
func (s statistics) areTiedByP() bool {
	return s.p.agreesIn(1) && (s.t.isWithin(0.05) || s.t.isSlip()) && (s.dfFits || s.df.isSlip())
}

// hasTellingDF reports whether the degrees of freedom are right in their decimals.
// Welch's depend on both variances, so those differ from one outcome to the next.
func (s statistics) hasTellingDF() bool {
	return s.df.agreesTo(-1) && s.df.value != math.Trunc(s.df.value)
}

func (s statistics) haveOneTie() bool {
	hasTellingT := s.t.agreesTo(-2) || s.t.agreesTo(-1) && s.pFits
	isAllNear := s.t.isWithin(0.1) && s.dfFits || s.t.isWithin(0.02) && s.df.isWithin(0.1)
	return hasTellingT || s.hasTellingDF() || isAllNear || s.t.isSlip() && s.dfFits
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
