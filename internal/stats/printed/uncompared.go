package printed

import (
	"slices"
	"strings"
)

// This file finds what a comparison left out, so that a pass never claims more than was checked.

// uncompared lists what looks like a figure, stands near the test, and is accounted for nowhere else.
// That is each figure with a label, and each number with decimals.
func (p *Paper) uncompared(c *comparison) []string {
	var near span
	switch {
	case p.isExcerpt:
		near = spanOf(0, len(c.test.text))
	case c.test.isRow():
		near = p.rowsAround(c.test)
	default:
		near = c.test.sentencesAround()
	}
	// A figure is known by where it ends, since only some start with their sign.
	known := map[int32]bool{}
	for _, pair := range c.pairs {
		known[pair.written.end] = true
	}
	from, to := p.testsIn(near)
	for i := from; i < to; i++ {
		for _, f := range p.reportedFigures(c, i) {
			known[f.written.end] = true
		}
	}

	var left []string
	l := lexer{cursor: cursor{c.test.text[:near.end], int(near.start)}}
	for l.peek() != endOfText {
		start := l.at
		switch {
		case !l.mayStartPhrase():
			l.skipWord()
		case l.readPhrase():
			left = append(left, unknownIn(l.text, spanOf(start, l.at), l.found, known)...)
		case l.seesNumber():
			if found, _ := l.takeNumber(); found.place < 0 && !known[found.written.end] {
				left = append(left, found.written.in(l.text))
			}
		default:
			l.skipWord()
		}
	}
	return left
}

// unknownIn returns a whole phrase if none of its figures is known, and otherwise those that are not.
func unknownIn(text string, phrase span, figures []figure, known map[int32]bool) []string {
	var unknown []string
	for _, f := range figures {
		if !known[f.written.end] && !f.isNSInWords(text) {
			unknown = append(unknown, f.written.in(text))
		}
	}
	if len(unknown) == len(figures) {
		return []string{strings.Join(strings.Fields(phrase.in(text)), " ")}
	}
	return unknown
}

// testsIn returns the range of the indexes of the tests that start in a stretch of the text.
func (p *Paper) testsIn(within span) (from, to int) {
	byStart := func(t *Test, at int32) int { return int(t.core.start - at) }
	from, _ = slices.BinarySearchFunc(p.tests, within.start, byStart)
	to, _ = slices.BinarySearchFunc(p.tests, within.end, byStart)
	return from, to
}

// reportedFigures returns the figures of another test that a report accounts for. A t-test is either
// compared or listed as unbacked. One without a t is reported only if it is some study's.
func (p *Paper) reportedFigures(c *comparison, index int) []figure {
	other := p.tests[index]
	if other == c.test {
		return nil
	}
	if !other.HasT() && !p.claims[index].isTaken {
		if comparison := c.study.compare(other, p.isExcerpt); comparison.likeness() < misprinted {
			return nil
		}
	}
	// A figure of a kind that this test lacks may have been given to the wrong test of the sentence.
	sentence := c.test.sentence()
	return slices.DeleteFunc(slices.Clone(other.figures), func(f figure) bool {
		mayBeMisplaced := (f.isLoose || f.quantity == P) && c.test.count(f.quantity) == 0
		return f.isApart || mayBeMisplaced && sentence.distanceTo(f.written) == 0
	})
}

// sentencesAround is the test's sentence, with those on either side that have no test of their own.
func (t *Test) sentencesAround() span {
	all := spanOf(0, len(t.text))
	own := sentenceAround(t.text, t.extentOf(func(f figure) bool { return !f.isApart }), all)
	before := sentenceAround(t.text, span{max(own.start-1, 0), max(own.start-1, 0)}, all)
	after := sentenceAround(t.text, span{own.end, own.end}, all)
	for _, neighbour := range []span{before, after} {
		if !hasStatistic(t.text, neighbour) {
			own = own.joinedWith(neighbour)
		}
	}
	return own
}

// rowsAround is a table's row, with those above and below that have no test. A table may give each group a row.
func (p *Paper) rowsAround(t *Test) span {
	above := lineAround(t.text, max(t.row.start-1, 0))
	below := lineAround(t.text, min(t.row.end+1, int32(len(t.text))))
	rows := t.row
	for _, line := range []span{above, below} {
		from, to := p.testsIn(line)
		if from == to && line.start > t.heading.end && len(splitCells(t.text, line)) > 1 {
			rows = rows.joinedWith(line)
		}
	}
	return rows
}

func lineAround(text string, at int32) span {
	rest, _, _ := strings.Cut(text[at:], "\n")
	return spanOf(strings.LastIndexByte(text[:at], '\n')+1, int(at)+len(rest))
}

// hasStatistic reports whether a stretch of the text has a t, or the statistic of another kind of test.
func hasStatistic(text string, within span) bool {
	l := lexer{cursor: cursor{text[:within.end], int(within.start)}}
	for found := l.next(); found != nil; found = l.next() {
		if found[0].quantity == T && len(found) > 1 || found[0].quantity == otherTest {
			return true
		}
	}
	return false
}
