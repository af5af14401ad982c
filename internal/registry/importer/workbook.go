package importer

import (
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

// readWorkbook yields the record in each row of a workbook's sheet.
func readWorkbook(file io.Reader, options Options, yield func(row) bool) {
	data, err := table.ReadSpreadsheet(file)
	if err != nil {
		yield(row{err: err})
		return
	}
	isHeader, fallbacks := headerTests(options)
	reader, err := table.NewWorkbookReader(data, options.Sheet, isHeader, fallbacks...)
	if err != nil {
		yield(refuseTable(err, options))
		return
	}
	readTable(reader, options, func(next row) bool {
		next.sheet = reader.Sheet
		return yield(next)
	})
}

func (s *sheet) checkWorkbookRow(cells table.Row, converted *row) {
	if cells.Hidden {
		converted.doubts = append(converted.doubts,
			problemf(hiddenRow, "%s, and is imported all the same; to leave it out, delete it", hiddenRow))
	}
	// An empty cell may keep the font of what it once held.
	isStruck := func(column int) bool { return cells.Value(column).IsStruck && cells.Value(column).Text != "" }
	if slices.ContainsFunc(s.fields, func(f field) bool { return slices.ContainsFunc(f.columns, isStruck) }) {
		converted.doubts = append(converted.doubts,
			problemf(struckRow, "%s, and is imported all the same; if it no longer holds, say so in its status", struckRow))
	}
	for _, f := range s.fields {
		if column := f.columns[0]; holdsDate(f.member) {
			s.dateForms[column] = s.dateForms[column].with(cells.Value(column))
		}
	}
}

// dateForms say how the dates of one column are stored. A spreadsheet that expects the month first
// turns 05/01/2026 into 1 May, and keeps 25/01/2026 as text. That mixture is the only trace of the swap.
type dateForms struct {
	// hasText is about dates such as 25/01/2026.
	hasText bool
	// hasEarlyDay and hasLateDay are about date cells, and whether their day could be a month.
	hasEarlyDay, hasLateDay bool
}

var numericDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d{4}`) })

func (d dateForms) with(value table.Value) dateForms {
	const months = 12
	day, isDate := dayOf(value)
	switch {
	case isDate && day.Day() > months:
		d.hasLateDay = true
	case isDate && day.Day() != int(day.Month()):
		d.hasEarlyDay = true
	case value.Kind == table.Text && numericDate().MatchString(value.Text):
		d.hasText = true
	}
	return d
}

func (d dateForms) maySwap() bool { return d.hasText && d.hasEarlyDay && !d.hasLateDay }

// workbookWarnings are the doubts about a whole workbook, once its rows have been read.
func (s *sheet) workbookWarnings() record.Problems {
	var warnings record.Problems
	for _, warning := range s.reader.Warnings {
		warnings = append(warnings, problemf(doubtfulSheet, "%s", warning))
	}
	if others := s.reader.OtherSheets; others != nil {
		warnings = append(warnings, problemf(UnreadSheets, "only the sheet %.40q is read, and not %.40q",
			s.reader.Sheet, others))
	}
	for _, line := range s.totalsLines {
		warnings = append(warnings, problemf(totalsRow, "row %d is the table's totals row, so it is left out", line))
	}
	for column := range s.keys {
		if s.dateForms[column].maySwap() {
			warnings = append(warnings, problemf(swappedDates, "the column %s has dates as text, and date cells "+
				"with no day after the 12th; check that the spreadsheet has not swapped their days and months",
				s.nameOf(column)))
		}
	}
	return warnings
}
