// Package table reads tables as people and spreadsheets save them: with any common
// delimiter or as a workbook, with titles above the header and blank rows below it.
//
// [NewReader] takes text that the charset package has decoded, and [NewWorkbookReader]
// takes the bytes of an .xlsx file. Both return a [Reader] of the rows below the header.
package table

import (
	"fmt"
	"slices"
)

// A Reader streams the rows below a header.
type Reader struct {
	Header Row
	// AboveHeader are the rows that were passed over as titles.
	AboveHeader []Row
	// Delimiter is 0 for a workbook.
	Delimiter rune
	// Sheet is the name of a workbook's sheet. OtherSheets are those that were searched too, and are not empty.
	Sheet       string
	OtherSheets []string
	// Warnings are doubts about how the table was read, for the caller to pass on.
	Warnings []string
	// MayHaveRowNames means that the rows end in a spare delimiter, or else start with R's
	// row names. The text does not show which. They are read as if there were no row names.
	MayHaveRowNames bool

	keys []string
	next func() (Row, error)
	// wideBecauseOfRowNames means that a row which is too wide probably starts with a row name.
	wideBecauseOfRowNames bool
}

// Keys returns the [Key] of each column.
func (r *Reader) Keys() []string { return r.keys }

// Column returns the index of the named column, or -1. Names are compared by their [Key].
// If several columns match, it is an error, unless just one has the name letter for letter.
func (r *Reader) Column(name string) (int, error) {
	key := Key(name)
	if !slices.Contains(r.keys, key) {
		return -1, nil
	}
	if column, ok := onlyIndex(r.keys, key); ok {
		return column, nil
	}
	if column, ok := onlyIndex(r.Header.Cells, name); ok {
		return column, nil
	}
	return -1, fmt.Errorf("line %d: several columns are named %q; rename all but one", r.Header.Line, name)
}

// onlyIndex returns the index of name, and whether the list has it exactly once.
func onlyIndex(list []string, name string) (int, bool) {
	index := slices.Index(list, name)
	return index, index >= 0 && !slices.Contains(list[index+1:], name)
}

// Next returns the next row that is neither blank nor a repeat of the header, or [io.EOF].
func (r *Reader) Next() (Row, error) {
	columns := len(r.Header.Cells)
	for {
		row, err := r.next()
		if err != nil {
			return Row{}, err
		}
		row.dropUncalculatedBeyond(columns)
		if len(row.Cells) > columns {
			return row, &WideRowError{
				Line:      row.Line,
				Cells:     len(row.Cells),
				Columns:   columns,
				Delimiter: r.Delimiter,
				RowNames:  r.wideBecauseOfRowNames,
			}
		}
		if len(row.Cells) > 0 && !slices.Equal(row.Cells, r.Header.Cells) {
			return row, nil
		}
	}
}

// A WideRowError is a row with more cells than the header. Reading can go on after it.
type WideRowError struct {
	Line, Cells, Columns int
	Delimiter            rune
	// RowNames means that the extra cell is probably one of R's row names.
	RowNames bool
}

func (e *WideRowError) Error() string {
	fix := "give the extra column a name, or clear it"
	if e.Delimiter != 0 {
		fix = fmt.Sprintf("give every column a name, and put double quotes around any value that holds %q", e.Delimiter)
	}
	if e.RowNames {
		fix = "if the first cell is one of R's row names, write the table with row.names = FALSE; otherwise " + fix
	}
	return fmt.Sprintf("line %d: %d cells under a header of %d; %s", e.Line, e.Cells, e.Columns, fix)
}
