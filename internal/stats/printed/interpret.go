package printed

import (
	"math"
	"strings"
)

// This file settles what a figure is from those before it, as when an interval follows an effect size.

// interpret settles what a figure is from what it follows, and whether it may belong to a t-test.
func (g *gatherer) interpret(figures []figure, i int, before figure, isListed bool) (figure, bool) {
	f := figures[i]
	switch {
	case f.quantity == T:
		return f, true
	case f.quantity == otherTest:
		g.owner = somethingElse
		return f, false
	case isListed && before.quantity == Mean && f.isLetterS(g.text):
		f.quantity = SD
	case f.quantity == otherFigure:
		// Any figure may stand between a t and its p. Anywhere else, a p that follows is its own, if it can have one.
		if g.owner == nobody && !f.isCohensD(g.text) {
			g.owner = somethingElse
		}
		return f, false
	case g.owner == somethingElse && !f.quantity.describesGroup():
		return f, false
	case isKeyToStars(g.text, figures, i):
		return f, false
	case f.isNS():
		return f, g.standsForP(f, before)
	case f.quantity == Lower || f.quantity == Upper:
		return g.interpretInterval(figures, i)
	case isListed && before.quantity == Difference && f.quantity == SE:
		f.quantity = DifferenceSE
	case isListed && before.quantity == Difference && f.quantity == SD,
		isListed && before.quantity == otherFigure && f.quantity == SE:
		return f, false // it is the spread of something that is not compared
	}
	return f, true
}

// isLetterS is for the "s = 1.15" or "s_1 = 1.15" that goes with "x̄ = 15.3". Anywhere else, an s may be anything.
func (f figure) isLetterS(text string) bool {
	c := cursor{text, int(f.phrase.start)}
	if f.quantity != otherFigure || !c.takeAny("s") {
		return false
	}
	c.takeAny("_")
	c.takeAny("12")
	return c.takeSign("=")
}

// isCohensD includes Hedges' g. The p beside either is the t-test's.
func (f figure) isCohensD(text string) bool {
	c := cursor{text, int(f.phrase.start)}
	return c.seesPhrase("d", "g")
}

// standsForP reports whether an "ns" or a "not significant" is printed in place of a test's p.
func (g *gatherer) standsForP(ns, before figure) bool {
	if hasLabel := ns.phrase.start < ns.written.start; hasLabel {
		return true
	}
	isNanoseconds := before.quantity == T && before.written.end+1 >= ns.phrase.start && g.counts[DF] == 0
	// After a p, the words usually go on, as in "not significant after correction".
	isRemark := ns.isNSInWords(g.text) && g.counts[P] > 0
	return g.owner == lastTest && !isNanoseconds && !isRemark
}

// interpretInterval asks whether an interval is that of the difference, or of the effect size or mean just before it.
func (g *gatherer) interpretInterval(figures []figure, i int) (figure, bool) {
	f := figures[i]
	if f.quantity == Upper {
		i--
	}
	if figures[i].relation == unreadable {
		return f, true
	}
	lower, upper := figures[i].value, figures[i+1].value
	before, isListed := listedBefore(g.text, figures, i)
	if isListed && before.quantity.isSpread() {
		before, isListed = listedBefore(g.text, figures, i-1)
	}
	// An excerpt that has no t is offered for its interval.
	mayBeTentative := !g.isExcerpt || g.anchor == T
	if !isListed {
		f.isTentative = f.isTentative || mayBeTentative && g.namesOtherEstimate(figures, i)
		return f, true
	}
	if before.quantity != otherFigure && before.quantity != Mean {
		return f, true
	}
	// An interval is that of the figure before it if it is centred on that, and may be if it only holds it.
	f.isTentative = f.isTentative || mayBeTentative && lower <= before.value && before.value <= upper
	return f, !isCentredOn(before.value, lower, upper)
}

func isCentredOn(value, lower, upper float64) bool {
	const offCentre = 0.05 // as a share of the interval's width
	return math.Abs((lower+upper)/2-value) <= (upper-lower)*offCentre
}

// otherEstimates are the words for what has an interval, and is not a difference of means.
var otherEstimates = []string{"size", "d", "cohen", "hedges", "r", "rho", "ρ", "correlation", "ratio", "slope"}

// namesOtherEstimate looks at the words that lead to an interval, as in "an effect size of 1.48 (95% CI …".
func (g *gatherer) namesOtherEstimate(figures []figure, i int) bool {
	const reach = 50
	lead := span{max(figures[i].phrase.start-reach, g.sentence.start), figures[i].phrase.start}
	if i > 0 {
		lead.start = max(lead.start, figures[i-1].phrase.end)
	}
	isPercentage := strings.HasSuffix(strings.TrimRight(lead.in(g.text), " \n,;(["), "%")
	return isPercentage || hasAny(wordsOf(lead.in(g.text)), otherEstimates)
}
