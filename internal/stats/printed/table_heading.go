package printed

import (
	"cmp"
	"slices"
	"strings"
)

// This file reads the heading of a table, which says what each column holds.

// A column is what a cell of the heading says about the cells below it.
type column struct {
	quantity Quantity
	// df is for a heading such as "t(28)", which gives the degrees of freedom of every row.
	df    number
	hasDF bool
	level uint16
	// isTentative is for an interval that may be that of the column before it, such as an effect size.
	isTentative bool
	// isOneSided is for a heading such as "p (one-tailed)".
	isOneSided bool
	// end is for a column with one end of an interval, such as "LL". Its quantity is otherFigure,
	// since it is compared only together with the column that has the other end.
	end intervalEnd
}

type intervalEnd int

const (
	notAnEnd intervalEnd = iota
	lowerEnd
	upperEnd
)

// readHeading returns nil unless there are several cells, and one of them is just "t" or "p".
func (t *table) readHeading(cells []span) []column {
	if len(cells) < 2 || !slices.ContainsFunc(cells, t.namesTOrP) {
		return nil
	}
	var columns []column
	hasT := false
	for _, cell := range cells {
		c := t.cursorOn(cell)
		if figures := (&lexer{cursor: c}).next(); figures != nil && figures[0].quantity == T {
			return nil // this is a row with a result in it
		}
		next := c.readColumn()
		if hasT && columns[len(columns)-1].quantity == otherFigure {
			next.isTentative = true
		}
		hasT = hasT || next.quantity == T
		columns = append(columns, next)
	}
	return columns
}

func (t *table) isEmpty(cell span) bool { return strings.TrimSpace(cell.in(t.text)) == "" }

// spannedColumns returns each named cell that empty ones follow, with those, as in "Compost | | Sand | |".
func (t *table) spannedColumns(cells []span) (spanned []int) {
	firstNamed := slices.IndexFunc(cells, func(cell span) bool { return !t.isEmpty(cell) })
	for i := firstNamed; i < len(cells); i++ {
		if t.isEmpty(cells[i]) || i+1 < len(cells) && t.isEmpty(cells[i+1]) {
			spanned = append(spanned, i)
		}
	}
	return spanned
}

// readSecondHeading reads the "M | SD" or "LL | UL" below a heading, if it has a name for each spanned column.
func (t *table) readSecondHeading(cells []span) {
	spanned := t.spanned
	t.spanned = nil
	if spanned == nil {
		return
	}
	names := slices.DeleteFunc(slices.Clone(cells), t.isEmpty)
	if len(names) != len(spanned) {
		return
	}
	for i, name := range names {
		c := t.cursorOn(name)
		named := c.readColumn()
		if above := t.columns[spanned[i]]; above.quantity == Lower {
			named.level = above.level
			named.isTentative = above.isTentative
		}
		if named.quantity.describesGroup() || named.end != notAnEnd {
			t.columns[spanned[i]] = named
		}
	}
}

func (t *table) namesTOrP(cell span) bool {
	c := t.cursorOn(cell)
	c.takePhrase(joiningWords...)
	c.skipBlanks()
	if !c.seesAny("tTpPsS") {
		return false // this saves reading every cell of every row
	}
	quantity := c.readColumn().quantity
	return quantity == T || quantity == P
}

// readColumn reads a cell of a heading. Any other words in it make the column one that is not compared.
func (c *cursor) readColumn() column {
	found := column{quantity: otherFigure}
	start := c.at
	c.takePhrase(joiningWords...)
	level, isInterval := c.takeIntervalLabel()
	end := c.takeEndLabel()
	switch {
	case end != notAnEnd:
		// A bare "Lower" may be that of any interval, at any level.
		found = column{quantity: otherFigure, end: end, level: cmp.Or(level, usualLevel), isTentative: !isInterval}
	case isInterval:
		found = column{quantity: Lower, level: level}
		c.takePhrase("of the difference", "for the difference", "of difference")
	case c.takeTLabel():
		found.quantity = T
		found.df, found.hasDF = c.takeAttachedDF()
	case c.takePLabel():
		found.quantity = P
	case c.takeDFLabel():
		found.quantity = DF
	case c.takeDifferenceLabel():
		found.quantity = Difference
	default:
		if quantity, ok := c.takeGroupLabel(); ok {
			found.quantity = quantity
			c.takeSubscript()
		}
	}
	c.takeJoiningWord()
	c.takePhrase("for the difference", "for difference")
	c.takeRemark()
	title := spanOf(start, c.at)
	c.skipFootnoteMarks()
	isAdjusted := slices.Contains(wordsOf(title.in(c.text)), "adjusted") && found.quantity != P
	if !c.isAtEnd() || isAdjusted || found.quantity == P && kindOfP("", title.in(c.text)) != P {
		return column{quantity: otherFigure}
	}
	found.isOneSided = len(findMentions(c.text, title, [2][]string{sidePhrases[oneSidedP]})) > 0
	return found
}

func (c *cursor) takeEndLabel() intervalEnd {
	switch {
	case c.takePhrase("lower bound", "lower limit", "lower", "ll"):
		return lowerEnd
	case c.takePhrase("upper bound", "upper limit", "upper", "ul"):
		return upperEnd
	}
	return notAnEnd
}

func (c *cursor) skipFootnoteMarks() {
	for c.takeSign("*†‡§" + superscripts) {
	}
	if c.takeSign("^") {
		c.at = len(c.text)
	}
}
