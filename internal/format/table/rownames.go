package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// R's write.table starts each row with a row name, but gives that column no cell in the header.
// Read naively, each value then lands under the name of the next column.

// A rowNameEvidence says how sure it is that a table has such row names.
type rowNameEvidence int

const (
	noRowNames rowNameEvidence = iota
	// possibleRowNames: each row's extra cell is empty, so it may as well come from a spare delimiter.
	possibleRowNames
	// likelyRowNames: the rows are too wide, but an unquoted decimal comma would do that too.
	likelyRowNames
	// certainRowNames: the rows are too wide, and are quoted as R quotes them.
	certainRowNames
)

// A rowNameTally counts the signs of row names in the rows below a header.
type rowNameTally struct {
	rows int
	// longer counts the rows with one cell more than the header. The other counts are of those rows.
	longer int
	// quotedFirst counts first cells in quotes, and quotedNumber those that are numbers
	// in quotes although the row has bare numbers too.
	quotedFirst, quotedNumber int
	// writtenLast counts last cells that hold anything, even just "".
	writtenLast int
	names       map[string]bool
}

// findRowNames judges by the rows in the sample.
func findRowNames(sample []byte, form dialect, isHeader HeaderTest) rowNameEvidence {
	rows := newDelimited(bytes.NewReader(sample), form)
	header, _ := findHeader(rows.next, isHeader)
	headerIsQuoted := isQuotedAtBothEnds(rows.lastRowIn(sample))

	tally := rowNameTally{names: map[string]bool{}}
	for row, err := rows.next(); err == nil; row, err = rows.next() {
		tally.rows++
		if row.Width == header.Width+1 {
			tally.addLonger(row, rows.lastRowIn(sample))
		}
	}

	// Row names differ from each other, but two tables that were joined have each name twice.
	namesDiffer := len(tally.names) == tally.longer || tally.quotedNumber == tally.longer
	if 2*tally.longer <= tally.rows || !namesDiffer {
		return noRowNames
	}
	quotedLikeR := headerIsQuoted && tally.quotedFirst == tally.longer
	switch {
	case quotedLikeR && (tally.writtenLast > 0 || tally.quotedNumber == tally.longer):
		return certainRowNames
	case tally.writtenLast > 0:
		return likelyRowNames
	}
	return possibleRowNames
}

// addLonger counts a row that has one cell more than the header. written is the row's own text.
func (t *rowNameTally) addLonger(row Row, written []byte) {
	t.longer++
	if name := row.Cells[0]; couldBeRowName(name) {
		t.names[name] = true
	}
	quotes := bytes.Count(written, []byte(`"`))
	// A program that quotes every cell writes "" for a spare one too. R leaves numbers bare, and counts its rows.
	quotesAllButDoesNotCount := quotes >= 2*row.Width && row.Cells[0] != strconv.Itoa(t.rows)
	endsInQuotedEmpty := bytes.HasSuffix(written, []byte(`"`)) && !quotesAllButDoesNotCount
	if len(row.Cells) == row.Width || endsInQuotedEmpty {
		t.writtenLast++
	}
	if !bytes.HasPrefix(written, []byte(`"`)) {
		return
	}
	t.quotedFirst++
	hasBareCell := quotes < 2*len(row.Cells)
	if _, err := strconv.Atoi(row.Cells[0]); err == nil && hasBareCell {
		t.quotedNumber++
	}
}

// couldBeRowName accepts a whole number or a text, but not a measurement such as 3.1.
func couldBeRowName(cell string) bool {
	if _, err := strconv.Atoi(cell); err == nil {
		return true
	}
	return strings.Trim(cell, "0123456789.,+-") != ""
}

// addRowNameColumn gives the row names a column without a name, as R's write.csv does.
func (r *Reader) addRowNameColumn() {
	written := r.Header
	r.Header.Cells = slices.Concat([]string{""}, written.Cells)
	r.Header.Width++
	r.keys = keysOf(r.Header.Cells)

	next := r.next
	r.next = func() (Row, error) {
		row, err := next()
		switch {
		case err != nil:
			return Row{}, err
		case slices.Equal(row.Cells, written.Cells):
			return r.Header, nil // a repeat, which Next skips
		case row.Width < r.Header.Width:
			return Row{}, fmt.Errorf("line %d: the other rows start with R's row names, and this one is a cell short; "+
				"write the table again with row.names = FALSE", row.Line)
		}
		return row, nil
	}
}
