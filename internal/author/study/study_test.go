package study

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
)

var long = Layout{Group: "g", Outcome: "y"}

func read(text string, layout Layout) string {
	s, err := Read([]byte(text), layout)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(s.Groups, s.Units)
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for _, test := range []struct{ table, want string }{
		{"g,y\na,1.234\nb,-2\n", "[1.234]} {b b [-2]"},
		{"g,y\na,\"1,5\"\nb,+2E1\n", "[1.5]} {b b [20]"},
		{"g;y\na;1,234\nb;\u22120,5\n", "[1.234]} {b b [-0.5]"},
		{"g;y\na;1.234\nb;.5\n", "[1.234]} {b b [0.5]"},
		{"g;y\na;1.234\nb;2.000,5\n", "[1234]} {b b [2000.5]"},
		{"g,y\na,\"1,234\"\nb,\"2,000.5\"\n", "[1234]} {b b [2000.5]"},
		{"g;y\na;1\u202F234,5\nb;2'000\n", "[1234.5]} {b b [2000]"},

		{"g;y\na;1,234\nb;2\n", `line 2 ("1,234"): the mark in the outcome could be`},
		{"g\ty\na\t1.234\nb\t2\n", `line 2 ("1.234"): the mark`},
		{"g,y\na,\"1,234\"\nb,2.5\n", `line 2 ("1,234"): the mark`},
		{"g;y\na;1.234\nb;2,5\n", `line 2 ("1.234"): the mark`},
		{"g;y\na;1.5\nb;2,5\n", `line 2 has "1.5" and line 3 has "2,5"`},
		{"g,y\na,1,5\nb,2\n", "line 2: 3 cells under a header of 2"},
		{"g,y\na,12 cm\nb,1e999\na,0x10\nb,1_0\na,Inf\nb,1 2", `line 2 ("12 cm"), line 3 ("1e999"), line 4 ("0x10"), line 5 ("1_0"), line 6 ("Inf"), line 7 ("1 2"): the outcome is not a number`},
		{"g,y\na,NA\n\nb,\n", `line 2 ("NA"), line 4: the outcome is missing`},
	} {
		if got := read(test.table, long); !strings.Contains(got, test.want) {
			t.Errorf("%q: got %s, want %s", test.table, got, test.want)
		}
	}
	if got := read("g;y\na;1,234\nb;2.000\n", Layout{Group: "g", Outcome: "y", Decimal: ','}); !strings.Contains(got, "[1.234]} {b b [2000]") {
		t.Errorf("with the mark given: %s", got)
	}
}

func TestLayouts(t *testing.T) {
	withUnit, wide := Layout{Group: "g", Outcome: "y", Unit: "id"}, Layout{Columns: []string{"B", "A"}}
	for _, test := range []struct {
		table  string
		layout Layout
		want   string
	}{
		{"g,y\nb,1\na,2\na,3\n", long, "[{b b [1]} {a a [2 3]}]"},
		{"g,y\nb,1\na,2\n", Layout{Group: "G", Outcome: "y", Order: []string{"A", "b"}}, "[{a a [2]} {b b [1]}]"},
		{"id,g,y\nCar 1,対照,1\nCar-1,処置,2\nÉ,処置,3\n", withUnit, "[{group 対照 [1]} {group-2 処置 [2 3]}] [[Car-1] [Car-1-2 E]]"},
		{"a,b\n1,2\n3,\n", wide, "[{b b [2]} {a a [1 3]}]"},

		{"id,a,b\n1,1,2\nMean,1,2\n", wide, `line 3 ("Mean"): this looks like a summary`},
		{"id,a,b\n1,1,2\n2,,\n", wide, "line 3: the outcome is missing"},
		{"a,b\n1,\n3,4\n", wide, "line 2: the outcome is missing"},
		{"id,a,b\np,1,2\n", Layout{Columns: wide.Columns, Unit: "id"}, "a unit appears more than once"},
		{"g,y\nA,0\na,1\na,2\nb,3\nb,4\n", long, `line 2 ("A"): there is a third group beside "a" and "b"`},
		{"g,y\na,1\n,2\nb,3\n", long, "line 3: the group is missing"},
		{"g,y\na,1\na,2\n", long, `needs two groups, and the table has ["a"]`},
		{"g,y\na,1\nb,2\n", Layout{Group: "g", Outcome: "y", Order: []string{"a", "c"}}, `"c" is not one of ["a" "b"]`},
		{"id,g,y\np,a,1\nq,a,2\np,b,3\n,b,4\n", withUnit, "line 5: the unit id is missing; give every row its own id\n  " + `line 2 ("p"), line 4 ("p"): a unit appears`},
		{"group,y\na,1\n", long, "line 1 has: group, y"},
		{"g,y\n", long, "no values below the header"},
		{"g,y\n" + strings.Repeat("a,1\n", 10_001), long, "line 10002: a Record holds at most 10000"},
	} {
		if got := read(test.table, test.layout); !strings.Contains(got, test.want) {
			t.Errorf("%.60q: got %s, want %s", test.table, got, test.want)
		}
	}
}

func workbook(t testing.TB, sheets ...string) string {
	parts := map[string]string{
		"xl/sharedStrings.xml": `<sst><si><t>G</t></si><si><r><t>caf</t></r><r><t>é</t></r><rPh><t>x</t></rPh></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot; days&quot;"/></numFmts>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="16"/></cellXfs></styleSheet>`,
	}
	var listed, related string
	for i, rows := range sheets {
		listed += fmt.Sprintf(`<sheet name="S%d" r:id="r%[1]d"/>`, i)
		related += fmt.Sprintf(`<Relationship Id="r%d" Target="worksheets/%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/worksheets/%d.xml", i)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook xmlns:r="urn:r"><sheets>` + listed + `</sheets></workbook>`
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + related + "</Relationships>"
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const sheet = `<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" t="inlineStr"><is><t>y</t></is></c></row>` +
	`<row r="3"><c r="A3" t="s"><v>1</v></c><c r="C3" s="1"><f>1/3</f><v>1.234</v></c></row>` +
	`<row r="7"><c r="A7" t="b"><v>1</v></c><c r="C7"><v>2</v></c></row>`

func TestWorkbooks(t *testing.T) {
	const want = "[{cafe café [1.234]} {TRUE TRUE [2]}]"
	for _, test := range []struct{ book, sheet, want string }{
		{workbook(t, "", sheet), "", want},
		{workbook(t, sheet, sheet), "s1", want},
		{workbook(t, sheet, sheet), "", "choose one with --sheet"},
		{workbook(t, sheet), "S9", `the sheets are ["S0"]`},
		{workbook(t, strings.Replace(sheet, `s="1"`, `s="2"`, 1)), "", `line 3 ("a date (1.234)")`},
		{workbook(t, sheet+"<row>"), "", "after row 7: the sheet cannot be read"},
		{workbook(t, strings.Replace(sheet, `<c r="C7"><v>2</v>`, `<c r="C7" t="str"><v>1.500</v>`, 1)), "", `line 7 ("1.500"): the mark`},
		{workbook(t, sheet+`<row><c r="XFD9"><v>1</v></c></row>`), "", "limit of 2048 columns"},
		{workbook(t, sheet)[:100], "", "save it as CSV"},
	} {
		if got := read(test.book, Layout{Group: "g", Outcome: "y", Sheet: test.sheet}); !strings.Contains(got, test.want) {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

// The corpus holds R's own figures for these data sets.
func TestPublicDataGiveRsFigures(t *testing.T) {
	for _, name := range []string{"sleep", "mtcars-am", "tooth"} {
		want := nomue.Verify(testkit.Read(t, testkit.Corpus(t, "nomue", "cases", "public-"+name+".json"))).Record
		table := "g,y\n"
		for _, i := range []int{1, 0} {
			for _, value := range want.Groups[i].Values {
				table += fmt.Sprintf("%s,%v\n", want.Groups[i].ID, value)
			}
		}
		s, err := Read([]byte(table), Layout{Group: "g", Outcome: "y", Order: []string{want.Groups[0].ID, want.Groups[1].ID}})
		if err != nil {
			t.Fatal(err)
		}
		s.Independent, s.UnitType = true, "unit"
		record, err := nomue.Create(s)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range nomue.Verify(record).Record.Declared {
			if want := want.Declared[i].Value; math.Abs(got.Value-want) > 1e-11*math.Abs(want) {
				t.Errorf("%s: %s is %v, want %v", name, got.Pointer, got.Value, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Title\nid;g;y\np;a;1,5\nq;a;2\nr;b;1.000,25\ns;b;-3e2\n", false)
	f.Add(sheet, true)
	f.Fuzz(func(t *testing.T, text string, isSheet bool) {
		if isSheet {
			text = workbook(t, text)
		}
		s, err := Read([]byte(text), long)
		if err != nil {
			return
		}
		s.Independent, s.UnitType = true, "unit"
		if _, err := nomue.Create(s); err != nil && strings.Contains(err.Error(), "would not verify") {
			t.Fatal(err)
		}
	})
}
