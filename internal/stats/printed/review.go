package printed

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Review sets each figure of a printed test beside the right one, and explains any that differ.
type Review struct {
	// Rows are in the order of the text.
	Rows   []Row
	Causes Causes
	Side   Side
	// HasOppositeSign means that the t is right for the groups in the other order.
	HasOppositeSign bool
	// HasUnnamedGroups means that the text does not say, in the study's labels, whose each mean is.
	HasUnnamedGroups bool
	// Uncompared are the other figures in and beside the sentence, such as an effect size.
	Uncompared []string
}

// A Row is one figure of a [Review].
type Row struct {
	Quantity Quantity
	// Group is the index of the group that the figure describes, or -1.
	Group int
	// Level is an interval's confidence level, in percent.
	Level float64
	// Printed is the figure as it stands, and Right has about as many digits.
	Printed, Right       string
	Agrees, IsUnreadable bool
	// IsMiscalled is for a two-sided p that the text calls one-sided.
	IsMiscalled bool
}

// Causes are the mistakes that together would give the printed figures.
type Causes struct{ Student, OneSided, Truncated bool }

// A Side says whether the printed p and the right one lead to the same conclusion at 0.05.
type Side int

// The sides.
const (
	// SideUnknown is for a test with no p, or with a bound such as "p < .1".
	SideUnknown Side = iota
	BothSignificant
	NeitherSignificant
	OnlyPrintedSignificant
	OnlyRightSignificant
)

// Review compares one of the paper's tests with a study.
func (p *Paper) Review(study *Study, test *Test) Review {
	c := study.compare(test, p.isExcerpt)
	slices.SortStableFunc(c.pairs, func(a, b pair) int { return int(a.written.start - b.written.start) })
	review := Review{Causes: c.causes(), Side: c.side(), Uncompared: p.uncompared(&c)}
	for _, pair := range c.pairs {
		review.Rows = append(review.Rows, Row{
			Quantity:     pair.quantity,
			Group:        pair.group,
			Level:        float64(pair.level) / levelsPerPercent,
			Printed:      strings.Join(strings.Fields(pair.written.in(test.text)), " "),
			Right:        c.formatRight(pair),
			Agrees:       pair.agrees,
			IsUnreadable: pair.relation == unreadable,
			IsMiscalled:  pair.isOneSided && !pair.agrees && c.reference.accepts(pair.figure, pair.right),
		})
	}
	_, hasMean := c.first(Mean)
	review.HasUnnamedGroups = hasMean && !c.areGroupsNamed
	t, _ := c.first(T)
	review.HasOppositeSign = t.agreesIn(1) && t.value*c.reference.T < 0
	return review
}

// causes returns the fewest mistakes that explain every wrong figure.
// If none do, it settles for those that explain t, df and p, and then just t and df.
func (c *comparison) causes() Causes {
	fewestFirst := []Causes{
		{Truncated: true}, {Student: true}, {OneSided: true},
		{Student: true, OneSided: true}, {Student: true, Truncated: true}, {OneSided: true, Truncated: true},
	}
	for _, toExplain := range [][]Quantity{nil, {T, DF, P}, {T, DF}} {
		isWrong := func(p pair) bool {
			return !p.agrees && (toExplain == nil || slices.Contains(toExplain, p.quantity))
		}
		if !slices.ContainsFunc(c.pairs, isWrong) {
			break
		}
		for _, causes := range fewestFirst {
			mistaken := *c.reference
			if causes.Student {
				if c.study.student == nil {
					continue
				}
				mistaken = *c.study.student
			}
			mistaken.isOneSided = causes.OneSided
			mistaken.isTruncated = causes.Truncated
			if !slices.ContainsFunc(c.study.compareWith(&mistaken, c.test, c.isExcerpt).pairs, isWrong) {
				return causes
			}
		}
	}
	return Causes{}
}

func (c *comparison) side() Side {
	p, hasP := c.first(P)
	if i := slices.IndexFunc(c.pairs, func(p pair) bool { return p.quantity == P && !p.agrees }); i >= 0 {
		p = c.pairs[i]
	}
	isSignificant := c.reference.P <= alpha
	var seemsSignificant bool
	switch {
	case !hasP || p.relation == unreadable:
		return SideUnknown
	case p.agrees:
		seemsSignificant = isSignificant
	case p.relation == equal:
		seemsSignificant = p.value <= alpha
	case (p.relation == below || p.relation == atMost) && p.value <= alpha:
		seemsSignificant = true
	case (p.relation == above || p.relation == atLeast) && p.value >= alpha:
		seemsSignificant = false
	default:
		return SideUnknown
	}
	switch {
	case seemsSignificant && isSignificant:
		return BothSignificant
	case seemsSignificant:
		return OnlyPrintedSignificant
	case isSignificant:
		return OnlyRightSignificant
	}
	return NeitherSignificant
}

// formatRight gives the right value with the printed decimals, or with more where it takes more to show the difference.
func (c *comparison) formatRight(p pair) string {
	const mostDigits = 17
	const smallestPlain, largestPlain = 1e-4, 1e15 // a value outside these gets an exponent
	if p.quantity == N {
		return strconv.Itoa(int(p.right))
	}
	decimals := int(-p.place)
	switch {
	case p.quantity == P || p.quantity == AdjustedP:
		decimals = max(decimals, 3)
	case p.quantity == DF:
		decimals = max(decimals, 1)
	case p.quantity == T || p.relation != equal:
		decimals = max(decimals, 2)
	}
	format, precision := byte('f'), max(decimals, 0)
	size := math.Abs(p.right)
	roundsToZero := size < math.Pow10(-precision)/2
	if size != 0 && (roundsToZero || size < smallestPlain || size >= largestPlain) || precision > mostDigits {
		format, precision = 'g', min(max(int(p.digits), 2), mostDigits)
	}
	for ; ; precision++ {
		text := strconv.FormatFloat(p.right, format, precision, 64)
		shown, _ := strconv.ParseFloat(text, 64)
		hidesSide := p.quantity == P && (shown <= alpha) != (p.right <= alpha)
		// Beside "< .001", a right value of "0.001" would look like the same figure.
		looksLikeBound := p.relation != equal && p.relation != unreadable && shown == p.value && shown != p.right
		isJudgedAlike := c.reference.accepts(p.figure, shown) == c.reference.accepts(p.figure, p.right)
		if isJudgedAlike && !hidesSide && !looksLikeBound || precision >= mostDigits {
			return text
		}
	}
}

// String gives the study's result as a paper might print it.
func (s *Study) String() string {
	result := s.right[0]
	return fmt.Sprintf("t(%.1f) = %.2f, p = %.3g", result.DF, result.T, result.P)
}
