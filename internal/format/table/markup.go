package table

// A sheetMarkup is what a sheet says about its cells besides their values.
//
// excelize streams the values alone. Its calls for a cell's type, style or formula load the sheet as
// a full grid, and a format on the last row or column, which is common, makes that take gigabytes.
// So the pass that checks a sheet against the limits also notes these facts.
type sheetMarkup struct {
	rows []rowMarkup // only those that have a value or a formula
	// spans are in order of their top rows.
	spans []span
}

type rowMarkup struct {
	line   int
	hidden bool
	cells  []cellMarkup
}

// width is how many columns reach to the row's last cell.
func (r rowMarkup) width() int {
	if len(r.cells) == 0 {
		return 0
	}
	return int(r.cells[len(r.cells)-1].column) + 1
}

type cellMarkup struct {
	formula *formula
	style   int32
	column  int16 // from 0
	kind    Kind  // by the cell's type alone, so a date that is stored as a number is a Number
	// hasResult means that a value was saved, if only an empty text.
	hasResult bool
}
