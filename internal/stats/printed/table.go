package printed

import (
	"cmp"
	"slices"
	"strings"
)

// A table reads rows of figures under a heading that names them, such as "Outcome | t | df | p".
type table struct {
	text    string
	columns []column
	// heading includes the line above it, if that has cells, since the groups are often named there.
	heading span
	// above is the last line that was read, if it had cells and came before any heading.
	above span
	// spanned are the indexes of the columns that share a cell of the heading. The next line may name each.
	spanned []int
	// linesSinceRow counts the lines of other text since the heading or the last row.
	linesSinceRow int
}

const (
	// maxRowLength is in bytes. A longer line is prose.
	maxRowLength = 2000
	// maxLinesBetweenRows leaves room for subheadings, and for a label that takes several lines.
	maxLinesBetweenRows = 4
)

// readLine returns the tests of a line that is a table's row.
func (t *table) readLine(line span) []Test {
	text := line.in(t.text)
	if !strings.ContainsFunc(text, isLetterOrDigit) {
		return nil
	}
	cells := splitCells(t.text, line)
	above := cmp.Or(t.above, line)
	t.above = span{}
	if len(cells) > 1 && t.columns == nil {
		t.above = line
	}
	if columns := t.readHeading(cells); columns != nil {
		t.columns = columns
		t.heading = above.joinedWith(line)
		t.spanned = t.spannedColumns(cells)
		t.linesSinceRow = 0
		return nil
	}
	if t.columns == nil {
		return nil
	}
	t.readSecondHeading(cells)
	tests := t.readRow(line, cells)
	if len(tests) > 0 || len(cells) == len(t.columns) {
		t.linesSinceRow = 0
	} else {
		t.linesSinceRow++
	}
	if t.linesSinceRow > maxLinesBetweenRows {
		t.columns = nil
	}
	return tests
}

// splitCells divides a line at bars, or else at tabs, or else at runs of spaces. It returns nil for prose.
func splitCells(text string, line span) []span {
	content := line.in(text)
	separators := []string{"|", "\t", "  "}
	found := slices.IndexFunc(separators, func(separator string) bool { return strings.Contains(content, separator) })
	if found < 0 || len(content) > maxRowLength {
		return nil
	}
	separator := separators[found]
	var cells []span
	at := line.start
	for cell := range strings.SplitSeq(content, separator) {
		end := at + int32(len(cell))
		// A row may or may not end with a bar, and spaces leave no trace of an empty cell.
		isDropped := strings.TrimSpace(cell) == "" && (separator == "  " || separator == "|" && end == line.end)
		if !isDropped {
			cells = append(cells, span{at, end})
		}
		at = end + int32(len(separator))
	}
	return cells
}

func (t *table) cursorOn(cell span) cursor { return cursor{t.text[:cell.end], int(cell.start)} }

func (t *table) readRow(line span, cells []span) []Test {
	// The first column often has no heading, or no entry, so the cells are counted from the right.
	surplus := len(cells) - len(t.columns)
	if len(cells) < 2 || surplus > 1 || surplus < -1 {
		return nil
	}
	var figures []figure
	var previous column
	fitsHeading := false
	for i, cell := range cells {
		column := column{quantity: otherFigure}
		if i >= surplus {
			column = t.columns[i-surplus]
		}
		if l := (lexer{cursor: t.cursorOn(cell)}); l.readUnder(column) {
			figures = append(figures, l.found...)
			fitsHeading = fitsHeading || column.quantity == T || column.quantity == P
		} else {
			figures = append(figures, t.readAsProse(cell, column)...)
		}
		if previous.end == lowerEnd && column.end == upperEnd {
			figures = append(figures, t.readEndsApart(previous, cells[i-1], cell)...)
		}
		previous = column
	}
	if !fitsHeading || len(figures) < 2 {
		return nil
	}
	// Whatever the cells between them hold, the figures of a row are one list.
	for i := range figures {
		figures[i].phrase = line
	}
	tests, _ := gather(t.text, line, figures, false)
	for i := range tests {
		tests[i].row = line
		tests[i].heading = t.heading
	}
	return tests
}

// readEndsApart reads an interval whose ends have a cell each. first is the column of the lower end.
func (t *table) readEndsApart(first column, lowerCell, upperCell span) []figure {
	lower, hasLower := t.loneNumberIn(lowerCell)
	upper, hasUpper := t.loneNumberIn(upperCell)
	if !hasLower || !hasUpper {
		return nil
	}
	ends := endsOf(lower, upper, first.level)
	ends[0].isTentative = first.isTentative
	return ends
}

func (t *table) loneNumberIn(cell span) (number, bool) {
	c := t.cursorOn(cell)
	value, ok := c.takeNumber()
	return value, ok && c.isAtEnd()
}

// readAsProse is for a cell that has more than a number in it.
func (t *table) readAsProse(cell span, column column) []figure {
	var figures []figure
	l := lexer{cursor: t.cursorOn(cell)}
	for found := l.next(); found != nil; found = l.next() {
		figures = append(figures, found...)
	}
	isFilled := strings.ContainsFunc(cell.in(t.text), isDigit)
	if figures == nil && isFilled && (column.quantity == P || column.quantity == DF) {
		return []figure{{number: number{written: cell}, quantity: column.quantity, relation: unreadable}}
	}
	return figures
}

// readUnder reads a cell that has just the figures that its column names.
func (l *lexer) readUnder(column column) bool {
	if column.quantity == Lower {
		if !l.readEnds(column.level) {
			return false
		}
		l.found[0].isTentative = column.isTentative
		return true
	}
	if column.quantity == P && l.readNS() {
		return true
	}
	start := l.at
	relation, _ := l.takeRelation()
	value, ok := l.takeNumber()
	if !ok || l.seesMoreOf(value) || column.quantity == P && value.value > 1 {
		return false
	}
	if relation != equal {
		value.written.start = int32(start)
	}
	if column.quantity == otherFigure {
		return l.isAtEnd() // a number that is not compared
	}
	l.add(column.quantity, relation, value)
	l.found[0].isOneSided = column.isOneSided
	l.skipFootnoteMarks()

	switch column.quantity {
	case T:
		if df, ok := l.takeAttachedDF(); ok {
			l.add(DF, equal, df)
		} else if column.hasDF {
			l.add(DF, equal, column.df)
		}
	case Mean:
		l.readSpread()
	case Difference:
		l.readEnds(usualLevel)
	}
	l.skipFootnoteMarks()
	l.takeWhile(isLetter) // a footnote's letter that is not raised
	return l.isAtEnd()
}
