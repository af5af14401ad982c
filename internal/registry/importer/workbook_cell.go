package importer

import (
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/format/table"
)

// A workbook stores numbers, dates and errors, where a record needs the text that the operator sees.

const (
	enterAsText = "format the column as text and enter it again"
	storedAsIs  = "it is stored in this form, so if that is wrong, " + enterAsText
)

// workbookText returns the text of one of a field's cells. It returns "" if the cell cannot be used.
func (s *sheet) workbookText(f field, cells table.Row, column int, found *findings) string {
	first := cells.MergedFrom(column)
	value := cells.Value(first)
	text, fault, doubt := readValue(f.member, value)
	own := cells.Cell(column)
	switch {
	case value.Line <= s.header.Line && value.Line != cells.Line:
		fault = faultWithFix(mergedHeader, "give the table a header of one row")
	case own != "" && own != value.Text:
		fault = faultWithFix(coveredValue, "unmerge the cells")
	case first != column && (value.Text == "" || slices.Contains(f.columns, first)):
		return "" // a name that is merged over First and Last is given once, by the first of them
	case first != column:
		// The value may be meant for both columns, or say that this one does not apply.
		fault = faultWithFix(mergedAcross, "unmerge the cells, and give each column its own value")
	case cells.HasFormula(column) && text == "0" && f.member != "holder_public":
		fault = faultWithFix(zeroForEmpty, `end the formula with &"" to keep the cell empty`)
	}
	if fault != nil {
		found.problems = append(found.problems, s.locate(fault.in(f.member, value.Text), cells.Line, column))
		return ""
	}
	if doubt != nil {
		found.doubts = append(found.doubts, s.locate(doubt.in(f.member, text), cells.Line, column))
	}
	return text
}

// readValue returns a value's text, with any reason to refuse it or to warn of it.
func readValue(member string, value table.Value) (text string, fault, doubt *valueFault) {
	switch {
	case value.Kind == table.Uncalculated:
		return "", faultWithFix(uncalculated, "open the workbook in a spreadsheet, recalculate it and save it"), nil
	case value.Kind == table.ErrorValue:
		return "", faultWithFix(formulaError, "correct the formula"), nil
	case value.Kind == table.Text || member == "holder_public":
		return value.Text, nil, nil
	case holdsDate(member):
		return value.Text, checkDateValue(value), nil
	case holdsID(member):
		return readIDValue(value)
	case value.Kind != table.Number:
		return value.Text, nil, faultWithFix(notText, storedAsIs)
	}
	digits, fidelity := value.Digits()
	switch fidelity {
	case table.TooManyDigits:
		return "", faultWithFix(lostDigits, enterAsText), nil
	case table.ShownOtherwise:
		return digits, nil, faultWithFix(formattedNumber, storedAsIs)
	}
	return digits, nil, nil
}

// checkDateValue refuses a small number in a date's format. The year 2026 shows there as 18 July 1905.
func checkDateValue(value table.Value) *valueFault {
	const firstPlausibleYear = 1910
	if day, isDate := dayOf(value); isDate && day.Year() < firstPlausibleYear {
		return faultWithFix(smallDayNumber, "enter the whole date")
	}
	return nil
}

// dayOf returns the day of a date cell. A time of day alone has none.
func dayOf(value table.Value) (time.Time, bool) {
	if value.Kind != table.Date {
		return time.Time{}, false
	}
	return parseAny(value.Text[:min(len(value.Text), len(time.DateOnly))], time.DateOnly)
}

// onceRounded matches a long number with at most six digits of its own, which is what
// remains of one that was saved as CSV in the form 1.23457E+11.
var onceRounded = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{5}0{6,}$`) })

// readIDValue accepts only a whole number whose digits are all known. Nobody could find a record under a changed id.
func readIDValue(value table.Value) (text string, fault, doubt *valueFault) {
	if value.Kind != table.Number {
		return "", faultWithFix(notText, enterAsText), nil
	}
	digits, fidelity := value.Digits()
	switch {
	case fidelity == table.TooManyDigits:
		return "", faultWithFix(lostDigits, enterAsText), nil
	case fidelity == table.HasDecimals:
		return "", faultWithFix(fractionalID, enterAsText), nil
	case fidelity == table.ShownOtherwise:
		return "", faultWithFix(formattedNumber, enterAsText), nil
	case onceRounded().MatchString(digits):
		return digits, nil, faultWithFix(manyZeros, "check that it is the real id")
	}
	return digits, nil, nil
}
