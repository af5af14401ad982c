package table

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// A sheetRows joins the values that excelize streams with the sheet's markup.
type sheetRows struct {
	book   *workbook
	values *excelize.Rows
	line   int // the row that values has reached

	rows  []rowMarkup // those still to come
	spans []span      // those that start further down
	open  []openSpan
}

func (w *workbook) rowsOf(s sheet) (*sheetRows, error) {
	if s.err != nil {
		return nil, s.err
	}
	values, err := w.file.Rows(s.key)
	if err != nil {
		return nil, err
	}
	return &sheetRows{book: w, values: values, rows: s.markup.rows, spans: s.markup.spans}, nil
}

// next returns the next row that is not blank.
func (s *sheetRows) next() (Row, error) {
	for len(s.rows) > 0 {
		markup := s.rows[0]
		s.rows = s.rows[1:]
		values, err := s.valuesAt(markup.line)
		if err != nil {
			return Row{}, fmt.Errorf("row %d cannot be read (%w); save the sheet again, or as CSV", markup.line, err)
		}
		row := s.book.newRow(markup, values)
		s.applySpans(&row)
		row.Cells = dropTrailingBlanks(row.Cells)
		if len(row.Cells) > 0 {
			return row, nil
		}
	}
	return Row{}, io.EOF
}

// valuesAt moves on to a row, and returns its raw values.
func (s *sheetRows) valuesAt(line int) (values []string, err error) {
	for ; s.line < line && err == nil; s.line++ {
		if !s.values.Next() {
			return nil, cmp.Or(s.values.Error(), io.ErrUnexpectedEOF)
		}
		values, err = s.values.Columns(excelize.Options{RawCellValue: true})
	}
	return values, err
}

func (w *workbook) newRow(markup rowMarkup, values []string) Row {
	raw := Row{Cells: values}
	row := Row{Line: markup.line, Hidden: markup.hidden, Cells: make([]string, markup.width())}
	for _, cell := range markup.cells {
		column := int(cell.column)
		text, kind := w.interpret(cell, Trim(raw.Cell(column)))
		row.Cells[column] = text
		detail := cellDetail{column: column, kind: kind, formula: cell.formula}
		if cell.style >= 0 && int(cell.style) < len(w.styles) {
			detail.style = &w.styles[cell.style]
		}
		row.details = append(row.details, detail)
	}
	return row
}

// interpret turns a cell's raw value into its text, in the form that its kind promises.
func (w *workbook) interpret(cell cellMarkup, raw string) (string, Kind) {
	if cell.formula != nil && w.isUncalculated(cell, raw) {
		return "=" + cell.formula.text, Uncalculated
	}
	switch {
	case raw == "":
		return "", Text
	case cell.kind == Boolean && (raw == "1" || raw == "true"):
		return "TRUE", Boolean
	case cell.kind == Boolean:
		return "FALSE", Boolean
	case cell.kind == Number && w.dates.isDate(int(cell.style)):
		return w.dates.format(raw), Date
	}
	return raw, cell.kind
}

// isUncalculated reports whether a formula's cell has no real result. Libraries that write
// workbooks cannot calculate: some save no result, and others save 0 and ask for a recalculation.
func (w *workbook) isUncalculated(cell cellMarkup, raw string) bool {
	if !cell.hasResult {
		return true
	}
	value, err := strconv.ParseFloat(raw, 64)
	return w.recalculates && err == nil && value == 0
}
