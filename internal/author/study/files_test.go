package study

import (
	"fmt"
	"testing"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/testkit"
)

func columns(first, second string) Layout          { return Layout{Columns: []string{first, second}} }
func groupAndOutcome(group, outcome string) Layout { return Layout{Group: group, Outcome: outcome} }

// trial is the study that most of the files hold, under the given group names.
func trial(first, second string) string {
	return fmt.Sprintf("%s [3.1 2.9 3.3]} {%s %[2]s [5.2 5.8 6.1]}", first, second)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	file := func(name string) string { return string(testkit.Read(t, "testdata", name)) }
	diet := groupAndOutcome("diet", "gain")
	const summary = ": this looks like a summary"
	checkCases(t, []readCase{
		{file("clean-table.csv"), diet, trial("plain", "rich")},
		{file("value-equals-mean.csv"), wide, "[{a a [1 3 2]} {b b [5 9 7]}]"},
		{file("summary-row-formula.xlsx"), columns("Control", "Treated"), `line 6 ("3.1"), line 7 ("0.2")` + summary},
		{file("summary-row-label.csv"), columns("Control", "Treated"), `line 5 ("Avg"), line 6 ("Std. Dev.")` + summary},
		{file("summary-row-long.csv"), diet, `line 5 ("Mean"), line 9 ("Mean")` + summary},
		{file("table-totals-row.xlsx"), wide, `line 5 ("2.3667")` + summary},
		{file("formula-no-value.xlsx"), columns("Control", "Treated"), `line 4 ("=12.2/2"): the formula was never`},
		{file("formula-placeholder-zero.xlsx"), diet, `line 3 ("=(2.8+3)/2"), line 6 ("=(5.7+5.9)/2"): the formula`},
		{file("hidden-row.xlsx"), diet, "48]} {rich rich [5.2 5.8 6.1]}] [[] []]\nwarning: line 5: the row is hidden"},
		{file("hidden-sheet.xlsx"), long, `warning: the sheet "Sheet" is hidden`},
		{file("east-asian-date.xlsx"), long, `line 8 ("2026-01-05"): the outcome is a date`},
		{file("r-row-names.tsv"), columns("ctl", "trt"), trial("ctl", "trt")},
		{file("r-write-table.txt"), diet, trial("plain", "rich")},
		{file("r-na-padding.csv"), columns("ctl", "trt"), "if the group is just smaller, clear the cell"},
		{file("survey-header-rows.csv"), groupAndOutcome("arm", "Q1"), `QID1\"}"): this is an extra header row`},
		{file("missing-code.csv"), groupAndOutcome("arm", "score"), `warning: line 4 ("-99"), line 8 ("-99")`},
	})
}

func TestANamedEncoding(t *testing.T) {
	layout := groupAndOutcome("group", "gain")
	cyrillic, err := charset.Named("windows-1251")
	if err != nil {
		t.Fatal(err)
	}
	layout.Decoding.Encoding = cyrillic
	text := string(testkit.Read(t, "testdata", "code-page-named.csv"))
	checkCases(t, []readCase{{text, layout, "контроль [3.1 2.9 3.3]"}})
}

// LibreOffice Calc saved these too. Below seven typed rows, one has the mean of the other column,
// and one has a median and a maximum that find their columns through OFFSET and INDIRECT.
func TestFormulasThatDoNotNameTheirOwnColumn(t *testing.T) {
	for _, name := range []string{"summary-of-other-column.xlsx", "summary-by-offset.xlsx"} {
		book := string(testkit.Read(t, "testdata", name))
		checkCases(t, []readCase{{book, wide, "warning: line 9"}})
	}
}

// LibreOffice Calc saved this one with a line through the 44 in its last row.
func TestAStruckOutcome(t *testing.T) {
	book := string(testkit.Read(t, "testdata", "struck.xlsx"))
	checkCases(t, []readCase{{book, wide, `warning: line 8 ("44"): the outcome is struck through`}})
}

// LibreOffice Calc 7.4 calculated and saved this workbook. Its sheets are:
//
//   - Long: a title, merged group names, a formula, dates, a hidden row and a coloured cell in column AMJ.
//   - Wide: rows of AVERAGE and STDEV.
//   - Faults: a date, a time, a boolean and a division by zero in place of numbers.
//   - Array: one array formula that fills both columns.
func TestAWorkbookSavedByLibreOffice(t *testing.T) {
	book := string(testkit.Read(t, "testdata", "libreoffice.xlsx"))
	faults := groupAndOutcome("arm", "score")
	checkCases(t, []readCase{
		{book, groupAndOutcome("diet", "gain"), trial("plain", "rich") + "] [[] []]\nwarning: line 8: the row is hidden"},
		{book, groupAndOutcome("mouse", "weighed"), `line 4 ("2026-01-05")`},
		{book, columns("control", "treated"), `line 5 ("3.1"), line 6 ("0.2"): this looks like a summary`},
		{book, columns("left", "right"), trial("left", "right")},
		{book, faults, `line 3 ("2026-05-01"), line 7 ("09:30:00"): the outcome is a date`},
		{book, faults, `line 4 ("#DIV/0!"): the cell holds a spreadsheet's error`},
		{book, faults, `line 6 ("TRUE"): the outcome is not a number`},
	})
}
