package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A testBook is the XML of a workbook. Each of its sheets starts with the header g, y.
type testBook struct {
	rows     string // of the first sheet, below its header
	after    string // the first sheet's XML after its rows
	strings  string // shared strings
	format   string // of style 1: a built-in id, or else id=code
	settings string // elements of workbook.xml
	sheets   []string
	parts    map[string]string
}

const (
	mainSpace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	linkSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
)

func linksXML(kind string, targets ...string) string {
	links := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	for i, target := range targets {
		links += fmt.Sprintf(`<Relationship Id="r%d" Type="%s/%s" Target="%s"/>`, i, linkSpace, kind, target)
	}
	return links + "</Relationships>"
}

func sheetXML(rows, after string) string {
	const header = `<row><c t="inlineStr"><is><t>g</t></is></c><c t="str"><v>y</v></c></row>`
	return `<worksheet xmlns="` + mainSpace + `"><sheetData>` + header + rows + "</sheetData>" + after + "</worksheet>"
}

func (b testBook) allParts() map[string]string {
	if b.sheets == nil {
		b.sheets = []string{"S"}
	}
	formatID, formats := b.format, ""
	if id, code, isOwn := strings.Cut(b.format, "="); isOwn {
		formatID = id
		formats = fmt.Sprintf(`<numFmts><numFmt numFmtId="%s" formatCode='%s'/></numFmts>`, id, code)
	}
	parts := map[string]string{
		"_rels/.rels":          linksXML("officeDocument", "xl/workbook.xml"),
		"xl/sharedStrings.xml": `<sst xmlns="` + mainSpace + `">` + b.strings + "</sst>",
		"xl/styles.xml": `<styleSheet xmlns="` + mainSpace + `">` + formats +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="` + formatID + `"/></cellXfs></styleSheet>`,
	}
	var listed string
	var targets []string
	for i, name := range b.sheets {
		listed += fmt.Sprintf(`<sheet name="%s" sheetId="%d" r:id="r%d"/>`, name, i+1, i)
		targets = append(targets, fmt.Sprintf("worksheets/%d.xml", i))
		parts["xl/"+targets[i]] = sheetXML("", "")
	}
	parts["xl/worksheets/0.xml"] = sheetXML(b.rows, b.after)
	parts["xl/_rels/workbook.xml.rels"] = linksXML("worksheet", targets...)
	parts[workbookPart] = fmt.Sprintf(`<workbook xmlns="%s" xmlns:r="%s">%s<sheets>%s</sheets></workbook>`,
		mainSpace, linkSpace, b.settings, listed)
	maps.Copy(parts, b.parts)
	return parts
}

func (b testBook) zipped(t testing.TB) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range b.allParts() {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func readWorkbook(data []byte, sheet string) (*Reader, []Row, error) {
	reader, err := NewWorkbookReader(data, sheet, HasColumns("g", "y"))
	if err != nil {
		return nil, nil, err
	}
	rows, err := readAll(reader)
	return reader, rows, err
}

func (b testBook) mustRead(t *testing.T) (*Reader, []Row) {
	t.Helper()
	reader, rows, err := readWorkbook(b.zipped(t), "")
	if err != nil || len(rows) == 0 {
		t.Fatalf("%.200s: got %d rows, %v", b.rows, len(rows), err)
	}
	return reader, rows
}

// rowWith returns a row whose second cell is the given one.
func rowWith(cell string) string { return `<row><c><v>1</v></c>` + cell + `</row>` }

func TestKindsOfCell(t *testing.T) {
	const (
		recalculate = `<calcPr fullCalcOnLoad="1"/>`
		from1904    = `<workbookPr date1904="1"/>`
		richString  = `<si><r><t>caf</t></r><r><t>é </t></r><rPh><t>x</t></rPh></si>`
	)
	for _, test := range []struct {
		cell, settings string
		text           string
		kind           Kind
	}{
		{`<c><v>2.8999999999999999</v></c>`, "", "2.8999999999999999", Number},
		{`<c t="s"><v>0</v></c>`, "", "café", Text},
		{`<c t="str"><v>1.500</v></c>`, "", "1.500", Text},
		{`<c t="b"><v>1</v></c>`, "", "TRUE", Boolean},
		{`<c t="b"><v>0</v></c>`, "", "FALSE", Boolean},
		{`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "", "#DIV/0!", ErrorValue},

		{`<c s="1"><v>46027</v></c>`, "", "2026-01-05", Date},
		{`<c s="1"><v>44565</v></c>`, from1904, "2026-01-05", Date},
		{`<c s="1"><v>46027.395833333336</v></c>`, "", "2026-01-05T09:30:00", Date},
		{`<c s="1"><v>0.5</v></c>`, "", "12:00:00", Date},
		{`<c s="1"><v>-3</v></c>`, "", "-3", Date},
		{`<c t="d"><v>2026-01-05</v></c>`, "", "2026-01-05", Date},
		{`<c s="1" t="str"><v>46027</v></c>`, "", "46027", Text},

		{`<c><f>1-1</f></c>`, "", "=1-1", Uncalculated},
		{`<c t="str"><f>1-1</f></c>`, "", "=1-1", Uncalculated},
		{`<c><f>1-1</f><v/></c>`, "", "=1-1", Uncalculated},
		{`<c><f>1-1</f><v>0</v></c>`, recalculate, "=1-1", Uncalculated},
		{`<c><f>1-1</f><v>0</v></c>`, "", "0", Number},
		{`<c><f>3-1</f><v>2</v></c>`, recalculate, "2", Number},
		{`<c><v>0</v></c>`, recalculate, "0", Number},
		{`<c t="str"><f>""</f><v></v></c>`, "", "", Text},
		{`<c><v>2</v></c><c><f>1-1</f></c>`, "", "2", Number},
	} {
		_, rows := testBook{rows: rowWith(test.cell), strings: richString, format: "14", settings: test.settings}.mustRead(t)
		if rows[0].Cell(1) != test.text || rows[0].Kind(1) != test.kind {
			t.Errorf("%s: got %q of kind %d, want %q of kind %d",
				test.cell, rows[0].Cell(1), rows[0].Kind(1), test.text, test.kind)
		}
	}
}

func TestDateFormats(t *testing.T) {
	for want, formats := range map[Kind][]string{
		Date: {
			"14", "22", "27", "36", "45", "47", "50", "58", "71", "81",
			"164=d.m", "164=[h]", "164=[$-411]ge", "164=[$-F800]dddd", "164=bbbb", "164=aaa", `164=m"月"d"日"`, "2=yy",
		},
		Number: {
			"0", "2", "11", "37", "44", "48", "49", "59", "70", "164",
			"164=General", `164=0.0" days"`, `164=0\m\m`, "164=[Red]0.0", "164=0.00E+00", "164=[$USD] 0", "164=0_s", "56=0.0",
		},
	} {
		for _, format := range formats {
			_, rows := testBook{rows: rowWith(`<c s="1"><v>46027</v></c>`), format: format}.mustRead(t)
			if got := rows[0].Kind(1); got != want {
				t.Errorf("%s: got kind %d, want %d", format, got, want)
			}
		}
	}
}

func TestInputsInAFormulasOwnColumn(t *testing.T) {
	const all = 1 << 20
	for formula, want := range map[string]int{
		"AVERAGE(B2:B4)":              3,
		"SUM($A$1:$C$4)":              3,
		"(B2+B3)/2":                   2,
		"SUM(S!B2:B4)":                3,
		"SUM(B:B)":                    all - 1,
		"SUBTOTAL(101,T[y])":          all,
		"B4*B4":                       1,
		"A9*B$1":                      0,
		"AVERAGE(C9:E9)":              0,
		"SUM('Raw data'!B2:B4)":       0,
		"SUM([1]S!B2:B4)":             0,
		`LEN("B2:B4")+LOG10(AB2)`:     0,
		"T[[#This Row],[y]]":          0,
		"SUM(T[[#Data],[y]])":         all,
		"AVERAGEIF(Raw[g],A9,Raw[y])": 0,
	} {
		reader, rows := testBook{
			rows: `<row r="9"><c r="B9"><f>` + formula + `</f><v>1</v></c></row>`,
			parts: map[string]string{
				"xl/worksheets/_rels/0.xml.rels": linksXML("table", "../tables/1.xml"),
				"xl/tables/1.xml":                `<table displayName="T" ref="A1:B4"/>`,
			},
		}.mustRead(t)
		if got := reader.InputsInColumn(rows[0], 1); got != want {
			t.Errorf("%s: got %d, want %d", formula, got, want)
		}
	}
}

func TestSharedAndArrayFormulasReachTheirOtherCells(t *testing.T) {
	for first, want := range map[string]int{
		`<f t="shared" si="0" ref="A9:B9">SUM(A2:A4)</f>`:   3,
		`<f t="shared" si="0" ref="A9:B9">SUM($A2:$A4)</f>`: 0,
		`<f t="array" ref="A9:B9">MMULT(D1:F1,A2:B4)</f>`:   3,
	} {
		second := `<f t="shared" si="0"/>`
		if strings.Contains(first, "array") {
			second = ""
		}
		book := testBook{rows: `<row r="9"><c>` + first + `<v>1</v></c><c>` + second + `<v>2</v></c></row>`}
		reader, rows := book.mustRead(t)
		if got := reader.InputsInColumn(rows[0], 1); got != want || !rows[0].HasFormula(1) {
			t.Errorf("%s: got %d, want %d", first, got, want)
		}
	}

	_, rows := testBook{rows: `<row><c><f t="array" ref="A2:B2">D2:E2</f></c></row>`}.mustRead(t)
	if rows[0].Kind(1) != Uncalculated {
		t.Errorf("the absent cell of an uncalculated array gave %+v", rows[0])
	}
}

func TestMergedHiddenAndTotalsRows(t *testing.T) {
	_, rows := testBook{
		rows: `<row r="3"><c t="str"><v>a</v></c><c><v>1</v></c></row>` +
			`<row r="5" hidden="true"><c r="B5"><v>2</v></c></row>` +
			`<row r="6" hidden="false"><c r="B6"><v>3</v></c></row>`,
		after: `<mergeCells><mergeCell ref="A3:A5"/></mergeCells>`,
		parts: map[string]string{
			"xl/worksheets/_rels/0.xml.rels": linksXML("table", "../tables/1.xml", "../tables/2.xml"),
			"xl/tables/1.xml":                `<table ref="A1:B6" totalsRowCount="1"/>`,
			"xl/tables/2.xml":                `<table ref="D1:E5" totalsRowCount="1"/>`,
		},
	}.mustRead(t)
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprintf("%d %q %q hidden=%v total=%v",
			row.Line, row.Cells, row.MergedIn(0), row.Hidden, row.IsTotal(1)))
	}
	want := []string{
		`3 ["a" "1"] "" hidden=false total=false`,
		`5 ["" "2"] "a" hidden=true total=false`,
		`6 ["" "3"] "" hidden=false total=true`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestChoosingASheet(t *testing.T) {
	const longName = "A name of more than thirty-one characters"
	book := testBook{rows: rowWith(""), sheets: []string{longName, "Other"}}
	_, _, err := readWorkbook(book.zipped(t), "")
	if choice, ok := errors.AsType[*SheetChoiceError](err); !ok || !slices.Equal(choice.Sheets, book.sheets) {
		t.Errorf("with no name: got %v", err)
	}
	for name, want := range map[string]int{longName: 1, "other": 0} {
		reader, rows, err := readWorkbook(book.zipped(t), name)
		if err != nil || len(rows) != want || reader.Warnings != nil {
			t.Errorf("%s: got %v, %v", name, rows, err)
		}
	}
	if _, _, err := readWorkbook(book.zipped(t), "None"); err == nil || !strings.Contains(err.Error(), `"Other"]`) {
		t.Errorf("with a wrong name: got %v", err)
	}

	book.parts = map[string]string{"xl/worksheets/1.xml": "<worksheet>"}
	if reader, _ := book.mustRead(t); len(reader.Warnings) != 1 || !strings.Contains(reader.Warnings[0], "not searched") {
		t.Errorf("beside a damaged sheet: got %q", reader.Warnings)
	}
}

// excelize reads past each of these faults without an error, and would lose or misplace values.
func TestADamagedSheetIsRefused(t *testing.T) {
	for rows, want := range map[string]string{
		rowWith("") + "<row>":                          "at row 3: XML syntax error",
		`<row r="5"/><row r="4"/>`:                     "out of order",
		`<row><c r="B2"/><c r="A2"/></row>`:            "out of order",
		rowWith(`<c t="s"><v>7</v></c>`):               "shared string that is absent",
		rowWith(`<c s="x"><v>7</v></c>`):               "style is not a number",
		rowWith(`<c r="XFD2" t="str"><v>note</v></c>`): "limit of 2048 columns",
	} {
		_, _, err := readWorkbook(testBook{rows: rows}.zipped(t), "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rows, err, want)
		}
	}
	if _, _, err := readWorkbook(testBook{}.zipped(t)[:100], ""); err == nil || !strings.Contains(err.Error(), "as CSV") {
		t.Errorf("a cut file gave %v", err)
	}
}

func FuzzWorkbook(f *testing.F) {
	f.Add(rowWith(`<c s="1" t="n"><f t="array" ref="B2:B3">SUM(B2:B4)</f><v>2</v></c>`), `<mergeCell ref="A2:A3"/>`)
	f.Add(`<row r="4"><c r="B4" t="s"><f t="shared" si="0"/><v>0</v></c></row>`, "")
	f.Fuzz(func(t *testing.T, rowsXML, after string) {
		book := testBook{rows: rowsXML, after: after, strings: "<si><t>a</t></si>", format: "14"}
		reader, rows, _ := readWorkbook(book.zipped(t), "")
		line := 1
		for _, row := range rows {
			if row.Line <= line || len(row.Cells) == 0 || reader.InputsInColumn(row, 1) < 0 {
				t.Errorf("after line %d: got %+v", line, row)
			}
			line = row.Line
		}
	})
}
