package importer

import (
	"archive/zip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// A book is a workbook that a test is writing. Its first sheet is named S.
type book struct {
	*excelize.File
	t *testing.T
}

func newBook(t *testing.T, header ...string) book {
	b := book{excelize.NewFile(), t}
	b.must(b.SetSheetName("Sheet1", "S"))
	b.must(b.SetSheetRow("S", "A1", &header))
	return b
}

func (b book) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// number stores digits as they are, in a format of the workbook's own, or in the general one if that is "".
func (b book) number(cell, digits, format string) {
	b.must(b.SetCellDefault("S", cell, digits))
	if format != "" {
		b.style(cell, excelize.Style{CustomNumFmt: &format})
	}
}

func (b book) style(cell string, style excelize.Style) {
	id, err := b.NewStyle(&style)
	b.must(err)
	b.must(b.SetCellStyle("S", cell, cell, id))
}

func (b book) row(cell string, values ...string) { b.must(b.SetSheetRow("S", cell, &values)) }

func (b book) saved(options ...excelize.Options) string {
	var file strings.Builder
	b.must(b.Write(&file, options...))
	return file.String()
}

func TestAWorkbookSavedByLibreOffice(t *testing.T) {
	file, err := os.ReadFile("testdata/graduates.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	const same = "id,title,issued_at,expires_at,holder_name,holder_public\n" +
		"2026/WLD/0104,Welding,2026-01-05,2029-01-05,Ann Example,true\n" +
		"2026/WLD/0105,Welding,2026-02-25 09:30,2029-01-05,Bo Łoś,false\n" +
		"2026/WLD/0106,First aid,2026-03-01,,Cy,\n"
	want := readMapped(t, same, "set kind=credential|set issuer=I|set status=valid")

	suggestion := readMapped(t, string(file), "set issuer=I|holder_public=Public").suggestion
	got := readMapped(t, string(file), suggestion.written())
	if got.records != want.records || strings.Count(got.records, "\n") != 3 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	for _, warning := range []string{"is hidden", "struck through", `not ["Read me"]`, `left out: "Email"`} {
		if strings.Count(got.warnings, warning) != 1 {
			t.Errorf("%q is not once in %s", warning, got.warnings)
		}
	}
}

func TestNumbersInAWorkbook(t *testing.T) {
	for _, test := range []struct {
		member, digits, format string
		want                   outcome
	}{
		{"id", "104", "", outcome{record: `"id":"104"`}},
		{"id", "1.04E+2", "", outcome{record: `"id":"104"`}},
		{"id", "104", "000000", outcome{record: `"id":"000104"`}},
		{"id", "12345", "000", outcome{record: `"id":"12345"`}},
		{"id", "104", `[Blue]"WLD"\-00-#000_);0`, outcome{record: `"id":"WLD-00-104"`}},
		{"id", "123456789012345", "", outcome{record: `"id":"123456789012345"`}},
		{"id", "123457000000", "", outcome{warning: "ends in many zeros"}},
		{"id", "1234567890123450", "0", outcome{problem: "more than the 15 digits"}},
		{"id", "1.23E+17", "", outcome{problem: "more than the 15 digits"}},
		{"id", "12000", "0.00E+00", outcome{problem: "shows in another form"}},
		{"id", "104", `[>99]"B"0;"A"0`, outcome{problem: "shows in another form"}},
		{"id", "2026.1", "", outcome{problem: "with decimals"}},
		{"id", "46027", "d-mmm", outcome{problem: `sheet "S", row 2: in B2, id "2026-01-05" is a value that`}},
		{"holder_name", "3.1000000000000001", "", outcome{record: `"holder_name":"3.1"`}},
		{"holder_name", "0.85", "0%", outcome{warning: "shows in another form"}},
		{"holder_name", "46027", "d-mmm", outcome{warning: "turned into a date"}},
		{"holder_public", "1", "", outcome{record: `"holder_public":true`}},
		{"expires_at", "46027", `d "de" mmmm`, outcome{record: `"expires_at":"2026-01-05T00:00:00+00:00"`}},
		{"expires_at", "46027.75", "dd/mm/yy", outcome{record: `"expires_at":"2026-01-05T18:00:00+00:00"`}},
		{"expires_at", "46027", "", outcome{problem: `in B2, expires_at "46027" looks like a spreadsheet's day`}},
		{"expires_at", "2026", "", outcome{problem: "is not a date"}},
		{"expires_at", "2026", "dd/mm/yy", outcome{problem: "such as a year"}},
		{"expires_at", "0.5", "hh:mm", outcome{problem: "is not a date"}},
		{"expires_at", "0", "dd/mm/yy", outcome{problem: "is not a date"}},
	} {
		t.Run(test.member+" "+test.digits+" "+test.format, func(t *testing.T) {
			b := newBook(t, "id", test.member)
			if test.member == "id" {
				b.row("A1", "holder_name")
			}
			b.row("A2", "a")
			b.row("B2", "b")
			if test.member == "holder_public" {
				b.row("C1", "holder_name")
				b.row("C2", "Ann")
			}
			b.number("B2", test.digits, test.format)
			test.want.check(t, readMapped(t, b.saved(), allButID))
		})
	}
}

func TestTheLayoutOfAWorkbook(t *testing.T) {
	struck := excelize.Style{Font: &excelize.Font{Strike: true}}
	for name, test := range map[string]struct {
		change func(b book)
		flags  string
		want   outcome
	}{
		"as it is": {func(book) {}, "", outcome{record: `"id":"b"`}},
		"a built-in date": {
			func(b book) { b.number("C2", "46027", ""); b.style("C2", excelize.Style{NumFmt: 14}) },
			"", outcome{record: "2026-01-05"},
		},
		"swapped dates": {
			func(b book) { b.number("C2", "46143", "m/d/yy"); b.row("C3", "25/01/2026") },
			"", outcome{warning: "swapped their days and months"},
		},
		"mixed dates": {
			func(b book) { b.number("C2", "46160", "m/d/yy"); b.row("C3", "25/01/2026") }, "", outcome{},
		},
		"a boolean id": {func(b book) { b.must(b.SetCellBool("S", "A2", true)) }, "", outcome{problem: `id "TRUE"`}},
		"no result": {
			func(b book) { b.must(b.SetCellFormula("S", "C2", "TODAY()")) }, "", outcome{problem: "never calculated"},
		},
		"no result in an ignored column": {
			func(b book) { b.must(b.SetCellFormula("S", "C2", "TODAY()")) }, "ignore expires_at", outcome{},
		},
		"a merged header": {
			func(b book) { b.must(b.MergeCell("S", "A1", "A2")) }, "", outcome{problem: "a cell of the header"},
		},
		"a name merged over the expiry": {
			func(b book) { b.must(b.MergeCell("S", "B2", "C3")) },
			"", outcome{problem: `row 3: in C3, expires_at "Ann" is merged over this column`},
		},
		"a name merged over an ignored column": {
			func(b book) { b.must(b.MergeCell("S", "B2", "C2")) }, "ignore expires_at", outcome{record: "Ann"},
		},
		"a name merged over its parts": {
			func(b book) { b.row("B1", "First", "Last"); b.must(b.MergeCell("S", "B2", "C2")) },
			"holder_name=First+Last", outcome{record: `"holder_name":"Ann"`},
		},
		"empty cells merged": {
			func(b book) { b.row("B2", ""); b.must(b.MergeCell("S", "B2", "C2")) },
			"", outcome{record: `"id":"a"`, warning: "only one value"},
		},
		"a struck last name": {
			func(b book) { b.row("B1", "First", "Last"); b.row("C2", "Lee"); b.style("C2", struck) },
			"holder_name=First+Last", outcome{warning: "struck through"},
		},
		"a struck empty cell": {func(b book) { b.style("C2", struck) }, "", outcome{}},
		"a header over two columns": {
			func(b book) {
				b.row("D1", "Email")
				b.must(b.MergeCell("S", "B1", "C1"))
				b.row("C2", "Lee")
			},
			"unmapped", outcome{problem: `in C2, column 3 "Lee" has no header`},
		},
		"a header from the row above": {
			func(b book) {
				b.must(b.InsertRows("S", 1, 1))
				b.row("B1", "Ends")
				b.must(b.MergeCell("S", "B1", "B2"))
			},
			"unmapped", outcome{problem: `"Ends" is merged into the header`},
		},
		"a totals formula": {
			func(b book) { b.row("B4", "Graduates"); b.must(b.SetCellFormula("S", "A4", "COUNTA(A2:A3)")) },
			"", outcome{problem: "row 4: the row seems to hold totals"},
		},
		"a record above the header": {
			func(b book) { b.must(b.InsertRows("S", 1, 1)); b.row("A1", "z", "Cy") },
			"", outcome{problem: "above the header, which is on row 2"},
		},
		"two sheets":      {addCopyOfSheet, "", outcome{problem: `the sheets ["S" "Copy"] all have`}},
		"a named sheet":   {addCopyOfSheet, "sheet copy", outcome{record: `"id":"b"`}},
		"an absent sheet": {addCopyOfSheet, "sheet T", outcome{problem: `the sheets are ["S" "Copy"]`}},
		"a hidden sheet": {
			func(b book) { addCopyOfSheet(b); b.must(b.SetSheetVisible("Copy", false)) },
			"sheet Copy", outcome{warning: "is hidden"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBook(t, "id", "holder_name", "expires_at")
			b.row("A2", "a", "Ann")
			b.row("A3", "b", "Bo")
			test.change(b)
			test.want.check(t, readMapped(t, b.saved(), allButID+test.flags))
		})
	}
}

func addCopyOfSheet(b book) {
	index, err := b.NewSheet("Copy")
	b.must(err)
	b.must(b.CopySheet(0, index))
}

// edited returns a workbook with some XML replaced, for what excelize does not write.
func (b book) edited(oldAndNew ...string) string {
	saved := b.saved()
	archive, err := zip.NewReader(strings.NewReader(saved), int64(len(saved)))
	b.must(err)
	parts := map[string]string{}
	for _, file := range archive.File {
		content, err := file.Open()
		b.must(err)
		text, err := io.ReadAll(content)
		b.must(err)
		parts[file.Name] = strings.NewReplacer(oldAndNew...).Replace(string(text))
	}
	return b.zipped(parts)
}

func (b book) zipped(parts map[string]string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, text := range parts {
		part, err := archive.Create(name)
		b.must(err)
		_, err = io.WriteString(part, text)
		b.must(err)
	}
	b.must(archive.Close())
	return file.String()
}

func TestErrorsCoveredValuesAndMarkedTotals(t *testing.T) {
	b := newBook(t, "id", "holder_name")
	b.row("A2", "a", "Ann")
	b.row("A3", "b")
	b.number("B3", "77", "")
	b.must(b.AddTable("S", &excelize.Table{Range: "A1:B3"}))

	withError := b.edited(`<c r="B3"><v>77`, `<c r="B3" t="e"><v>#N/A`)
	outcome{problem: `in B3, holder_name "#N/A" is a formula's error`}.check(t, readMapped(t, withError, allButID))

	for result, want := range map[string]outcome{"0": {problem: "for an empty cell"}, "7": {record: `"holder_name":"7"`}} {
		want.check(t, readMapped(t, b.edited("<v>77", "<f>Z9</f><v>"+result), allButID))
	}

	for _, merged := range []string{"B2:B3", "A3:B3"} {
		covered := b.edited("</sheetData>", `</sheetData><mergeCells><mergeCell ref="`+merged+`"/></mergeCells>`)
		outcome{problem: "holds another value"}.check(t, readMapped(t, covered, allButID))
	}

	got := readMapped(t, b.edited("<table ", `<table totalsRowCount="1" `), allButID)
	outcome{record: "Ann", warning: "row 3 is the table's totals row"}.check(t, got)
	if strings.Contains(got.records, "77") {
		t.Errorf("the totals row is among %s", got.records)
	}
}

func TestOtherSpreadsheetFilesAreNamed(t *testing.T) {
	b := newBook(t, "id")
	for want, file := range map[string]string{
		"is encrypted":   b.saved(excelize.Options{Password: "secret"}),
		"such as .ods":   b.zipped(map[string]string{"META-INF/manifest.xml": ""}),
		"an .xlsb":       b.zipped(map[string]string{"xl/workbook.bin": ""}),
		"a zip archive":  b.zipped(map[string]string{"awards.csv": ""}),
		"HTML or XML":    "<HTML><table><tr><td>id</td></tr></table>",
		"over the limit": "PK\x03\x04" + strings.Repeat("x", 48<<20),
	} {
		outcome{problem: want}.check(t, readMapped(t, file, ""))
	}
}
