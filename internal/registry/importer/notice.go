package importer

import (
	"fmt"

	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// The causes to which a front end may add its own advice, beside [record.NoKind] and [record.UnknownMember].
const (
	AmbiguousDate    record.Cause = "could have the day or the month first"
	NotInDateOrder   record.Cause = "is no date in the given order of day and month"
	UnnamedColumn    record.Cause = "has no header"
	UnknownColumn    record.Cause = "the header has an unknown name"
	OverriddenColumn record.Cause = "a column has the name of a member that is given in another way"
	LeftOutEnd       record.Cause = "a column that is left out may end a record's validity"
	UnreadSheets     record.Cause = "the workbook has other sheets"
	DoesNotDecide    record.Cause = "the attestation does not decide its claim"
)

// The other causes of problems.
const (
	notJSON            record.Cause = "not valid JSON"
	tooLarge           record.Cause = "the record is over the size limit"
	repeatedColumn     record.Cause = "the header repeats a name"
	absentColumn       record.Cause = "the header lacks a mapped name"
	totalsRow          record.Cause = "the row seems to hold totals, and no record"
	joinedID           record.Cause = "an id is mapped to several columns"
	uncalculated       record.Cause = "is a formula that was never calculated"
	zeroForEmpty       record.Cause = "is what a formula gives for an empty cell"
	tallHeader         record.Cause = "the header has several rows"
	notText            record.Cause = "is a value that the spreadsheet has turned into a date, a time, TRUE or FALSE"
	lostDigits         record.Cause = "is a number of more than the 15 digits that a spreadsheet keeps"
	fractionalID       record.Cause = "is a number with decimals, which loses any zeros at its end"
	formattedNumber    record.Cause = "is a number that the sheet shows in another form"
	smallDayNumber     record.Cause = "is a small number, such as a year, that the sheet shows as a date"
	mergedHeader       record.Cause = "is a cell of the header, merged over this row"
	coveredValue       record.Cause = "is merged over a cell that holds another value"
	mergedAcross       record.Cause = "is merged over this column from another"
	deniedState        record.Cause = "a constant says yes where the table's own status does not"
	tooManyCells       record.Cause = "the row has more cells than the header"
	tooFewCells        record.Cause = "the row has fewer cells than the header"
	aboveHeader        record.Cause = "the record stands above the header"
	otherCauses        record.Cause = "other problems"
	notADate           record.Cause = "is not a date"
	dayNumber          record.Cause = "looks like a spreadsheet's day number"
	noCentury          record.Cause = "has a year without a century"
	notInCalendar      record.Cause = "is not in the calendar"
	roundedID          record.Cause = "is a number that a spreadsheet has rounded"
	givenTwice         record.Cause = "an earlier line gives the record differently"
	changedAttestation record.Cause = "an attestation cannot be changed"
	wouldOverrule      record.Cause = "created_at would let an older test decide its claim"
)

// The other causes of warnings.
const (
	noRecords       record.Cause = "the file holds no records"
	leftOut         record.Cause = "these columns are not mapped, and are left out"
	overruledState  record.Cause = "a constant overrules an ignored status"
	doubtfulSheet   record.Cause = "a sheet is hidden or cannot be read"
	struckRow       record.Cause = "the row has a value that is struck through"
	hiddenRow       record.Cause = "the row is hidden"
	loneCell        record.Cause = "the row has only one value"
	swappedDates    record.Cause = "days and months may be swapped"
	manyZeros       record.Cause = "ends in many zeros, as if a spreadsheet had rounded it"
	doubtfulLink    record.Cause = "the record's attestation does not support it"
	endsBeforeStart record.Cause = "the record ends before it starts"
	formulaError    record.Cause = "is a formula's error"
	missingValue    record.Cause = "is how some programs write a missing value"
	garbledText     record.Cause = "has letters that a wrong encoding seems to have garbled"
	joinedRows      record.Cause = "seems to hold the rows below it"
	validLonger     record.Cause = "is valid for longer"
	holderChanges   record.Cause = "changes its holder"
	holderPublished record.Cause = "makes its holder's name public"
	creatorChanges  record.Cause = "changes its creator"
	staysErased     record.Cause = "the record is erased"
	staysRevoked    record.Cause = "the record is revoked"
	noBecomesYes    record.Cause = "a no becomes a yes"
)

// A Notice tells the operator of a problem or a doubt. Its text is safe to print.
type Notice struct {
	// Line is 0 if the notice is not about one line.
	Line int
	// Sheet is set if the file is a workbook. Line is then a row of that sheet.
	Sheet    string
	Problems record.Problems
	// Err is set instead of Line and Problems if the file could not be read further. It names its own line.
	Err error
}

func (n Notice) Error() string {
	switch {
	case n.Err != nil:
		return n.Err.Error()
	case n.Line == 0:
		return n.Problems.Error()
	case n.Sheet != "":
		return fmt.Sprintf("sheet %.40q, row %d: %v", n.Sheet, n.Line, n.Problems)
	}
	return fmt.Sprintf("line %d: %v", n.Line, n.Problems)
}

func (n Notice) Unwrap() error { return n.Err }

// lineWord is what the operator's program calls a line. Only a workbook has the name of a sheet.
func lineWord(sheet string) string {
	if sheet == "" {
		return "line"
	}
	return "row"
}

// problemf describes a problem that is about no one member.
func problemf(cause record.Cause, format string, args ...any) record.Problem {
	return record.Problem{Cause: cause, Text: printable.Escape(fmt.Sprintf(format, args...))}
}

// refusef returns the problems of a row that has just this one.
func refusef(cause record.Cause, format string, args ...any) record.Problems {
	return record.Problems{problemf(cause, format, args...)}
}

// A valueFault is what is wrong with one value. Its text reads as a sentence after the value.
type valueFault struct {
	cause record.Cause
	text  string
}

// faultWithFix returns a fault whose text is its cause, and then what to do about it.
func faultWithFix(cause record.Cause, fix string) *valueFault {
	return &valueFault{cause: cause, text: string(cause) + "; " + fix}
}

// in returns the problem of a member whose value has this fault.
func (f *valueFault) in(member, value string) record.Problem {
	problem := problemf(f.cause, `%s "%s" %s`, member, printable.Cut(value, 60), f.text)
	problem.Member = member
	return problem
}
