package table

import "github.com/xuri/excelize/v2"

// A Value is what a spreadsheet shows at one place of a row.
type Value struct {
	Text string
	Kind Kind
	// Line is the row that holds the value. That is an earlier one if its cell is merged over this place.
	Line int
	// IsStruck means that the cell's font has a line through it.
	IsStruck bool

	format string // a Number's format code, or "" for the general one
}

// Value returns what is shown in a column, which may be a merged cell from above.
func (r Row) Value(column int) Value {
	detail := r.detail(column)
	if detail.mergedIn != nil {
		return *detail.mergedIn
	}
	return detail.value(r.Cell(column), r.Line)
}

func (d cellDetail) value(text string, line int) Value {
	value := Value{Text: text, Kind: d.kind, Line: line}
	if d.style != nil {
		value.IsStruck = d.style.isStruck
		value.format = d.style.format
	}
	return value
}

// CellName returns a spreadsheet's name for a place, such as D5.
func CellName(line, column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, line) // a workbook has no cell out of range
	return name
}
