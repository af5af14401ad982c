package printed

import "slices"

// A gatherer shares the figures of one sentence among its tests.
//
// A figure belongs to the test whose list it is in, as in "t(12.8) = 3.44, p = .005". A figure that words
// part from every test, as the means usually are, goes to the next test, or to the last if none follows.
type gatherer struct {
	text      string
	sentence  span
	isExcerpt bool
	// anchor is the quantity that each test has one of.
	anchor      Quantity
	anchorsLeft int
	// meansFollow is set for a sentence that gives each test first, and then its means.
	meansFollow bool

	tests []Test
	// counts is for the figures of the last test.
	counts [quantityCount]int
	// waiting are the figures that have no test yet.
	waiting []figure
	// owner is whose list the current figure is in.
	owner listOwner
}

type listOwner int

const (
	// nobody is for a figure that words part from the one before, or a list that has had no statistic yet.
	nobody listOwner = iota
	lastTest
	// somethingElse is for the list of another statistic, as the p is in "F(1, 13) = 2.1, p = .17".
	somethingElse
)

// gather returns the tests among the figures of a sentence.
// If it has no t, its figures are also returned as spare, since they may belong to a t nearby.
func gather(text string, sentence span, figures []figure, isExcerpt bool) (tests []Test, spare []figure) {
	settleSpreads(text, sentence, figures)
	g := gatherer{text: text, sentence: sentence, isExcerpt: isExcerpt, anchor: anchorOf(figures, isExcerpt)}
	g.survey(figures)
	for i, figure := range figures {
		before, isListed := listedBefore(text, figures, i)
		if !isListed {
			g.owner = nobody
		}
		if g.anchor == figure.quantity {
			g.anchorsLeft--
		}
		if figure, isWanted := g.interpret(figures, i, before, isListed); isWanted {
			g.place(figure)
			if g.anchor != T {
				spare = append(spare, figure)
			}
		}
	}
	g.finish()
	if !isExcerpt {
		g.tests = slices.DeleteFunc(g.tests, func(test Test) bool { return !test.looksLikeTest() })
	}
	shareWords(g.tests, sentence)
	if !isExcerpt {
		for i := range g.tests {
			g.tests[i].setOtherClausesApart()
		}
	}
	return g.tests, spare
}

// anchorOf returns the best figure to tell a sentence's tests apart by. An excerpt with no t or interval is one test.
func anchorOf(figures []figure, isExcerpt bool) Quantity {
	switch {
	case hasQuantity(figures, T):
		return T
	case hasQuantity(figures, Lower) || isExcerpt:
		return Lower
	}
	return P
}

// shareWords gives each test the part of the sentence that reaches to the tests on either side.
func shareWords(tests []Test, sentence span) {
	for i := range tests {
		words := sentence
		if i > 0 {
			words.start = tests[i-1].core.end
		}
		if i+1 < len(tests) {
			words.end = tests[i+1].core.start
		}
		tests[i].words = words.joinedWith(tests[i].core)
	}
}

// survey counts the anchors, and sees on which side of them the means stand.
func (g *gatherer) survey(figures []figure) {
	var hasMeanFirst, hasMeanLast bool
	for _, figure := range figures {
		switch figure.quantity {
		case g.anchor:
			g.anchorsLeft++
			hasMeanLast = false
		case Mean:
			hasMeanFirst = hasMeanFirst || g.anchorsLeft == 0
			hasMeanLast = true
		}
	}
	g.meansFollow = hasMeanLast && !hasMeanFirst
}

// listedBefore returns the figure before one, if only punctuation parts them.
func listedBefore(text string, figures []figure, i int) (figure, bool) {
	if i == 0 {
		return figure{}, false
	}
	before := figures[i-1]
	if before.phrase == figures[i].phrase {
		return before, true
	}
	gap := cursor{text[:figures[i].phrase.start], int(before.phrase.end)}
	if before.quantity.hasUnit() {
		// A short unit parts nothing, as in "M = 15.3 cm, SD = 1.15".
		afterUnit := gap
		if len(afterUnit.takeUnit()) <= len("mmHg") && afterUnit.seesAny(",;)]") {
			gap = afterUnit
		}
	}
	return before, isPunctuation(gap.text[gap.at:])
}

// place gives a figure to a new test or to the last one, or else lets it wait.
func (g *gatherer) place(f figure) {
	switch {
	case f.quantity == g.anchor:
		g.startTest(f)
	case g.owner == lastTest && g.hasRoomFor(f):
		g.add(f)
		g.tests[len(g.tests)-1].core.end = f.phrase.end
	default:
		if g.owner == lastTest {
			g.owner = nobody
		}
		f.isLoose = true
		g.waiting = append(g.waiting, f)
	}
}

// hasRoomFor reports whether a figure in the last test's list is its own, and does not open the next test's.
func (g *gatherer) hasRoomFor(f figure) bool {
	room := 1
	if f.quantity.describesGroup() {
		room = 2
	}
	return g.anchorsLeft == 0 || g.counts[f.quantity] < room
}

func (g *gatherer) add(f figure) {
	test := &g.tests[len(g.tests)-1]
	test.figures = append(test.figures, f)
	g.counts[f.quantity]++
}

// startTest first shares out the waiting figures. The last test gets a p or
// degrees of freedom that it lacks, and the means if they follow their tests.
func (g *gatherer) startTest(anchor figure) {
	var forNext []figure
	for _, f := range g.waiting {
		isLacking := (f.quantity == P || f.quantity == DF) && g.counts[f.quantity] == 0
		if len(g.tests) > 0 && (isLacking || g.meansFollow && f.quantity != P) {
			g.add(f)
		} else {
			forNext = append(forNext, f)
		}
	}
	g.tests = append(g.tests, Test{text: g.text, core: anchor.phrase})
	g.counts = [quantityCount]int{}
	g.waiting = g.waiting[:0]
	for _, f := range forNext {
		g.add(f)
	}
	g.add(anchor)
	g.owner = lastTest
}

func (g *gatherer) finish() {
	// An excerpt is all one result, even if it has neither a t nor an interval.
	if len(g.tests) == 0 && g.isExcerpt && len(g.waiting) > 0 {
		whole := span{g.waiting[0].phrase.start, g.waiting[len(g.waiting)-1].phrase.end}
		g.tests = append(g.tests, Test{text: g.text, core: whole})
	}
	if len(g.tests) == 0 {
		return
	}
	for _, f := range g.waiting {
		g.add(f)
	}
	sharePs(g.tests)
	for i := range g.tests {
		test := &g.tests[i]
		test.settleCommas()
		test.includeBrackets()
		if !g.isExcerpt {
			test.dropStrays()
		}
	}
}

// includeBrackets keeps the core from ending inside a bracket that it opened.
func (t *Test) includeBrackets() {
	depth := 0
	for _, r := range t.core.in(t.text) {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	if depth > 0 && int(t.core.end) < len(t.text) && t.text[t.core.end] == ')' {
		t.core.end++
	}
}

// dropStrays drops a loose figure where the test's own list has one of the same quantity.
// A second p is another result's, so the loose figures that lead up to it are set apart.
func (t *Test) dropStrays() {
	var isListed [quantityCount]bool
	for _, f := range t.figures {
		isListed[f.quantity] = isListed[f.quantity] || !f.isLoose && !f.isTentative
	}
	isListed[AdjustedP] = isListed[AdjustedP] || isListed[P]
	isStray := func(f figure) bool { return f.isLoose && isListed[f.quantity] && !f.quantity.describesGroup() }
	own := spanOf(0, len(t.text))
	for _, f := range t.figures {
		switch {
		case f.quantity != P || !isStray(f):
		case f.phrase.start < t.core.start:
			own.start = max(own.start, f.phrase.end)
		default:
			own.end = t.core.end
		}
	}
	t.figures = slices.DeleteFunc(t.figures, isStray)
	t.setApartOutside(own)
}
