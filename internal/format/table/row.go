package table

import (
	"cmp"
	"slices"
	"strings"
)

// A Row is one record, with the space around each cell removed.
type Row struct {
	Line int // where it starts, from 1
	// Cells ends with the last cell that is not empty.
	Cells []string
	// Width is how many cells a line of text has, empty ones included. It is 0 in a workbook.
	Width int
	// Hidden means that a workbook hides the row, by hand or by a filter.
	Hidden bool

	details      []cellDetail // in order of column; only a workbook has any
	mergedAcross []area       // the merged cells that cover several of the row's columns
}

// A Kind is what a workbook stores in a cell. It says how to read the cell's text.
type Kind uint8

// The kinds of cell. In delimited text, every cell is Text.
const (
	Text Kind = iota
	// Number is a number with all its stored digits, and a point for decimals.
	Number
	// Date is a number that is formatted as a date or a time. Its text has
	// the form 2026-01-05, 2026-01-05T09:30:00 or 09:30:00.
	Date
	// Boolean is TRUE or FALSE.
	Boolean
	// ErrorValue is a spreadsheet's error, such as #DIV/0!.
	ErrorValue
	// Uncalculated is a formula with no saved result. Its text is the formula, which is no value.
	Uncalculated
)

// A cellDetail is what a workbook knows about a cell besides its text.
type cellDetail struct {
	column   int
	kind     Kind
	isTotal  bool
	formula  *formula
	style    *cellStyle
	mergedIn *Value // the cell above that was merged over this one
}

// Cell returns a cell, or "" if the row is short or column is negative.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Kind returns what the cell stores.
func (r Row) Kind(column int) Kind { return r.detail(column).kind }

// HasFormula reports whether the cell's value comes from a formula.
func (r Row) HasFormula(column int) bool { return r.detail(column).formula != nil }

// IsTotal reports whether the cell is in the totals row of one of a workbook's tables.
func (r Row) IsTotal(column int) bool { return r.detail(column).isTotal }

// MergedIn returns the text of the cell above that was merged over this one, or "".
// A label that is merged over several rows holds for each, but a measurement does not.
func (r Row) MergedIn(column int) string {
	if above := r.detail(column).mergedIn; above != nil {
		return above.Text
	}
	return ""
}

// MergedFrom returns the first column of the merged cell that covers a column, or else that column itself.
func (r Row) MergedFrom(column int) int {
	for _, merged := range r.mergedAcross {
		if merged.left < column && column <= merged.right {
			return merged.left
		}
	}
	return column
}

func (r Row) detail(column int) cellDetail {
	index, found := slices.BinarySearchFunc(r.details, column, func(d cellDetail, column int) int {
		return cmp.Compare(d.column, column)
	})
	if !found {
		return cellDetail{}
	}
	return r.details[index]
}

// dropUncalculatedBeyond drops formulas without a result from beside a table of the given width.
// They hold no value, so they cannot be one of the table's values out of place.
func (r *Row) dropUncalculatedBeyond(width int) {
	for column := width; column < len(r.Cells); column++ {
		if r.Kind(column) == Uncalculated {
			r.Cells[column] = ""
		}
	}
	r.Cells = dropTrailingBlanks(r.Cells)
}

// Trim drops the padding around a cell, as every reader here does.
func Trim(cell string) string { return strings.TrimFunc(cell, isPadding) }

func dropTrailingBlanks(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
