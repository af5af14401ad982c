package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Error lists every fault of a table, so that one run names them all.
type Error struct{ Faults []error }

func (e *Error) Error() string {
	var messages []string
	for _, fault := range e.Faults {
		messages = append(messages, fault.Error())
	}
	return strings.Join(messages, "\n  ")
}

// Unwrap returns the faults.
func (e *Error) Unwrap() []error { return e.Faults }

// Advise returns err with each of its faults replaced by what advise makes of it.
// A front end uses it to name the setting that resolves a fault.
func Advise(err error, advise func(fault error) error) error {
	several, ok := errors.AsType[*Error](err)
	if !ok {
		return advise(err)
	}
	advised := &Error{}
	for _, fault := range several.Faults {
		advised.Faults = append(advised.Faults, advise(fault))
	}
	return advised
}

// The causes of faults that a setting of the [Layout] can resolve. Test each fault for them with [errors.Is].
var (
	ErrDecimalMark    = errors.New("the decimal mark is not known")  // see Layout.Decimal
	ErrThirdGroup     = errors.New("there are more than two groups") // see Layout.Groups
	ErrMissingGroup   = errors.New("a row has no group")             // see Layout.Groups
	ErrMissingOutcome = errors.New("an outcome is missing")          // see Layout.DropMissing
)

// A rowsError is a fault of the rows that its message names.
type rowsError struct {
	message string
	cause   error
}

func (e *rowsError) Error() string { return e.message }
func (e *rowsError) Unwrap() error { return e.cause }

// An OrderError means that [Layout.Order] does not name the table's two groups.
type OrderError struct {
	Name   string
	Groups []string
}

func (e *OrderError) Error() string {
	return fmt.Sprintf("%q is not one of %.60q, or is named twice", e.Name, e.Groups)
}

// A problem is a kind of fault or doubt that many rows can share.
type problem struct {
	what, fix string
	isWarning bool
	// cause is set if a setting of the layout can resolve the problem.
	cause error
}

// The problems that refuse a table.
var (
	missingOutcome = problem{
		what:  "the outcome is missing",
		fix:   "the protocol admits no missing outcomes, so assay drops no row unasked",
		cause: ErrMissingOutcome,
	}
	paddedColumn = problem{
		what:  "the outcome is missing at the end of its column",
		fix:   "if the group is just smaller, clear the cell",
		cause: ErrMissingOutcome,
	}
	notANumber = problem{
		what: "the outcome is not a number",
		fix:  "write a plain number, without a unit; remove any row of totals or notes",
	}
	dateOutcome = problem{
		what: "the outcome is a date or a time, not a number",
		fix: "a spreadsheet can turn 1.5 into 1 May, so format the cell as a number " +
			"and enter the measured value again",
	}
	uncalculated = problem{
		what: "the formula was never calculated",
		fix:  "open the workbook in a spreadsheet, recalculate it and save it",
	}
	errorValue = problem{
		what: "the cell holds a spreadsheet's error",
		fix:  "correct its formula",
	}
	mergedOutcome = problem{
		what: "the outcome's cell is merged with the one above",
		fix:  "each observation needs one row and a value of its own",
	}
	ambiguousNumber = problem{
		what:  "the mark in the outcome could be for decimals or for thousands",
		cause: ErrDecimalMark,
	}
	missingGroup = problem{
		what:  "the group is missing",
		fix:   "name the group in every row; remove any row of totals or notes",
		cause: ErrMissingGroup,
	}
	summaryRow = problem{
		what: "this looks like a summary, not an observation",
		fix:  "remove the row",
	}
	extraHeader = problem{
		what: "this is an extra header row, such as survey tools export",
		fix:  "remove it, and keep only the row that names the columns",
	}
	missingUnit = problem{
		what: "the unit id is missing",
		fix:  "give every row its own id",
	}
	repeatedUnit = problem{
		what: "a unit appears more than once",
		fix: "correct the id; if a unit really was measured twice, " +
			"the groups are not independent and this test does not apply",
	}
)

// The problems that are only warnings.
var (
	possibleSummary = problem{
		what:      "this may be a summary of other rows, but was read as an observation",
		fix:       "if it is a summary, remove the row",
		isWarning: true,
	}
	hiddenRow = problem{
		what:      "the row is hidden or filtered out, and was included",
		fix:       "a Record declares that no value was left out",
		isWarning: true,
	}
	struckOutcome = problem{
		what:      "the outcome is struck through, and was included",
		fix:       "a Record declares that no value was left out",
		isWarning: true,
	}
	splitNumber = problem{
		what:      "the row has a cell more than the header, so a comma may have split this number in two",
		fix:       "if so, the result is wrong, so write the number with a point, or put it in double quotes",
		isWarning: true,
	}
	missingCode = problem{
		what:      "this outlier looks like a code for a missing value, but was read as a measurement",
		fix:       "if it is such a code, the result is wrong, so write NA in its place",
		isWarning: true,
	}
	droppedPadding = problem{
		what:      "the cell ends its column, and was counted as a missing outcome",
		fix:       "if the group is just smaller, clear the cell, so that the Record does not declare it",
		isWarning: true,
	}
	lostDigits = problem{
		what:      "the number has more digits than binary64 holds, and was rounded",
		fix:       "if those digits matter, subtract a constant from every value or use another unit",
		isWarning: true,
	}
)

// A place is a line of the table, with the text that shows what is meant, if any does.
type place struct {
	line int
	text string
}

// problems gathers the faults and the doubts of a table.
type problems struct {
	errors []error   // the faults that are not about a list of lines
	doubts []string  // the same for warnings
	kinds  []problem // in the order found
	places map[problem][]place
	// unlisted counts the places past maxPlaces.
	unlisted map[problem]int
}

// maxPlaces bounds the memory for one problem. Only the rows that a filter leaves out can pass it.
const maxPlaces = 2 * maxObservations

func (p *problems) add(kind problem, at place) {
	if p.places == nil {
		p.places = map[problem][]place{}
		p.unlisted = map[problem]int{}
	}
	if len(p.places[kind]) == maxPlaces {
		p.unlisted[kind]++
		return
	}
	if p.places[kind] == nil {
		p.kinds = append(p.kinds, kind)
	}
	p.places[kind] = append(p.places[kind], at)
}

func (p *problems) addError(err error) { p.errors = append(p.errors, err) }

func (p *problems) addf(format string, args ...any) { p.addError(fmt.Errorf(format, args...)) }

func (p *problems) warnf(format string, args ...any) {
	p.doubts = append(p.doubts, fmt.Sprintf(format, args...))
}

func (p *problems) err() error {
	faults := slices.Clone(p.errors)
	for _, kind := range p.kinds {
		if !kind.isWarning {
			faults = append(faults, &rowsError{message: p.describe(kind), cause: kind.cause})
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return &Error{faults}
}

func (p *problems) warnings() []string {
	warnings := slices.Clone(p.doubts)
	for _, kind := range p.kinds {
		if kind.isWarning {
			warnings = append(warnings, p.describe(kind))
		}
	}
	return warnings
}

// describe lists the first few places of a problem, and says what it is and how to fix it.
func (p *problems) describe(kind problem) string {
	const mostListed = 10
	places := slices.Clone(p.places[kind])
	if kind != repeatedUnit { // those are listed unit by unit
		slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.line, b.line) })
	}
	places = slices.Compact(places) // both cells of a wide table's row may have the problem
	var list []string
	for _, at := range places[:min(len(places), mostListed)] {
		item := fmt.Sprint("line ", at.line)
		if at.text != "" {
			item += fmt.Sprintf(" (%.40q)", at.text)
		}
		list = append(list, item)
	}
	if len(places) > mostListed {
		list = append(list, fmt.Sprintf("and %d more", len(places)-mostListed+p.unlisted[kind]))
	}
	message := strings.Join(list, ", ") + ": " + kind.what
	if kind.fix != "" {
		message += "; " + kind.fix
	}
	return message
}
