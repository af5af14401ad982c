package printed

import (
	"slices"
	"strings"
)

// A Quantity is what a figure measures.
type Quantity uint8

// The quantities that are compared.
const (
	T Quantity = iota
	DF
	P
	// AdjustedP is adjusted for several tests. All that is known of it is that it cannot be below the p.
	AdjustedP
	Lower
	Upper
	Difference
	DifferenceSE
	Mean
	SD
	SE
	// Spread follows a mean, after ± or in brackets. It may be a standard deviation or a standard error.
	Spread
	N

	// otherTest is the statistic of another kind of test, such as F. The p that follows is its own.
	otherTest
	// otherFigure is any other named figure, such as Cohen's d.
	otherFigure
	quantityCount
)

func (q Quantity) isSpread() bool { return q == SD || q == SE || q == Spread }

func (q Quantity) describesGroup() bool { return q == Mean || q.isSpread() || q == N }

// hasUnit reports whether a quantity is in the unit of the observations.
func (q Quantity) hasUnit() bool {
	return q == Lower || q == Upper || q == Difference || q == DifferenceSE || q == Mean || q.isSpread()
}

// A relation says how the right value stands to the printed number.
type relation uint8

const (
	equal relation = iota
	below
	atMost
	above
	atLeast
	// unreadable is for a figure that has a label, and something other than a number after it.
	unreadable
)

// A span is a stretch of the text, in bytes. It is small because a long paper has many.
type span struct{ start, end int32 }

func spanOf(start, end int) span { return span{int32(start), int32(end)} }

func (s span) in(text string) string { return text[s.start:s.end] }

func (s span) joinedWith(other span) span {
	return span{min(s.start, other.start), max(s.end, other.end)}
}

// distanceTo is 0 for spans that touch or overlap.
func (s span) distanceTo(other span) int32 { return max(s.start-other.end, other.start-s.end, 0) }

// A figure is one printed number, with what the text says it is.
type figure struct {
	number
	// phrase includes the label. Figures that are read together, as in "t(12) = 3.4", share one.
	phrase   span
	quantity Quantity
	relation relation
	// These say how surely the figure is its test's. The package comment defines them.
	isLoose, isApart, isTentative bool
	// isOneSided marks a p that the text calls one-sided.
	isOneSided bool
	// level is an interval's confidence level, in hundredths of a percent.
	level uint16
}

// levelsPerPercent is the unit of a figure's level, and usualLevel is 95% in it.
const (
	levelsPerPercent = 100
	usualLevel       = 95 * levelsPerPercent
)

func hasQuantity(figures []figure, quantity Quantity) bool {
	return slices.ContainsFunc(figures, func(f figure) bool { return f.quantity == quantity })
}

func (f figure) isOwn() bool { return !f.isApart && !f.isTentative }

// A Test is one printed result: a t, an interval, or two means and a p, with the figures that go with it.
type Test struct {
	// text is the whole paper.
	text    string
	figures []figure
	// core runs over the figures that stand together with the t.
	core span
	// words is the part of the sentence that is about this test, as far as the tests on either side.
	words span
	// row and heading are set for a test in a table.
	row, heading span
}

func (t *Test) isRow() bool { return t.row != span{} }

// Offset returns where the test starts in the text.
func (t *Test) Offset() int { return int(t.core.start) }

// Text returns the figures that stand together with the t, as they are printed.
func (t *Test) Text() string {
	const longest = 200
	return quote(t.text, t.core, span{t.core.start, t.core.start + longest})
}

// Sentence returns the sentence, or the table's row, that holds the test. A very long one is cut.
func (t *Test) Sentence() string {
	return quote(t.text, t.sentence(), t.surroundings())
}

// HasT reports whether the test has a t. One without could be a test of any kind.
func (t *Test) HasT() bool { return t.count(T) > 0 }

func (t *Test) count(quantity Quantity) int {
	return t.countWhere(func(f figure) bool { return f.quantity == quantity })
}

// countOwn leaves out the figures that are tentative or apart.
func (t *Test) countOwn(quantity Quantity) int {
	return t.countWhere(func(f figure) bool { return f.quantity == quantity && f.isOwn() })
}

func (t *Test) countWhere(isWanted func(figure) bool) int {
	count := 0
	for _, f := range t.figures {
		if isWanted(f) {
			count++
		}
	}
	return count
}

func (t *Test) first(quantity Quantity) (figure, bool) {
	i := slices.IndexFunc(t.figures, func(f figure) bool { return f.quantity == quantity })
	if i < 0 {
		return figure{}, false
	}
	return t.figures[i], true
}

// extentOf runs over the core, and over the figures that are wanted.
func (t *Test) extentOf(isWanted func(figure) bool) span {
	extent := t.core
	for _, f := range t.figures {
		if isWanted(f) {
			extent = extent.joinedWith(f.phrase)
		}
	}
	return extent
}

// settleCommas decides whether a number such as "1,234" has a decimal comma or counts thousands.
// It counts thousands if it is a size, or if another figure of the test has a decimal point.
func (t *Test) settleCommas() {
	usesPoint := slices.ContainsFunc(t.figures, func(f figure) bool { return f.mark == decimalPoint })
	for i := range t.figures {
		figure := &t.figures[i]
		isNeverLarge := figure.quantity == T || figure.quantity == P
		if figure.mark == eitherComma && !isNeverLarge && (usesPoint || figure.quantity == N) {
			figure.readAsThousands()
		}
	}
}

// quote returns the part of wanted that lies within limit, on one line, and marks any cut.
func quote(text string, wanted, limit span) string {
	kept := span{max(wanted.start, limit.start), min(wanted.end, limit.end)}
	words := strings.Fields(strings.ToValidUTF8(kept.in(text), ""))
	if kept.start > wanted.start {
		words = slices.Insert(words, 0, "…")
	}
	if kept.end < wanted.end {
		words = append(words, "…")
	}
	return strings.Join(words, " ")
}
