package table

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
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

// An openSpan is a span that the rows have reached, with the content of its first cell.
type openSpan struct {
	span
	text   string
	detail cellDetail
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
		text, kind := w.interpret(cell, trim(raw.Cell(column)))
		row.Cells[column] = text
		row.details = append(row.details, cellDetail{column: column, kind: kind, formula: cell.formula})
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

// applySpans passes on to a row's cells what they get from the spans that cover them.
func (s *sheetRows) applySpans(row *Row) {
	for len(s.spans) > 0 && s.spans[0].top <= row.Line {
		opened := openSpan{span: s.spans[0]}
		s.spans = s.spans[1:]
		if opened.top == row.Line {
			opened.text = row.Cell(opened.left)
			opened.detail = row.detail(opened.left)
		}
		s.open = append(s.open, opened)
	}
	s.open = slices.DeleteFunc(s.open, func(o openSpan) bool { return o.bottom < row.Line })
	if len(s.open) == 0 {
		return
	}

	details := map[int]cellDetail{}
	for _, detail := range row.details {
		details[detail.column] = detail
	}
	for _, o := range s.open {
		for column := o.left; column <= o.right; column++ {
			detail := details[column]
			detail.column = column
			details[column] = o.cover(row, detail)
		}
	}
	row.details = slices.SortedFunc(maps.Values(details), func(a, b cellDetail) int {
		return cmp.Compare(a.column, b.column)
	})
}

// cover returns the detail of one of the row's cells, as the span changes it.
func (o openSpan) cover(row *Row, detail cellDetail) cellDetail {
	switch o.kind {
	case totalsSpan:
		detail.isTotal = true
	case mergedSpan:
		if row.Line > o.top && o.detail.kind != Uncalculated {
			detail.mergedIn = o.text
		}
	case arraySpan:
		detail.formula = o.detail.formula
		if o.detail.kind == Uncalculated {
			detail.kind = Uncalculated
			for len(row.Cells) <= detail.column {
				row.Cells = append(row.Cells, "")
			}
			row.Cells[detail.column] = o.text
		}
	}
	return detail
}
