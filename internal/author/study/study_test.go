package study

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
)

var (
	long = Layout{Group: "g", Outcome: "y"}
	wide = Layout{Columns: []string{"a", "b"}}
)

// read returns the error, or else the groups and units followed by any warnings.
func read(text string, layout Layout) string {
	s, warnings, err := Read([]byte(text), layout)
	if err != nil {
		return err.Error()
	}
	result := fmt.Sprint(s.Groups, s.Units)
	for _, warning := range warnings {
		result += "\nwarning: " + warning
	}
	return result
}

// A readCase is a table with part of what reading it gives. It must not warn unless that part is a warning.
type readCase struct {
	table  string
	layout Layout
	want   string
}

func checkCases(t *testing.T, cases []readCase) {
	t.Helper()
	for _, test := range cases {
		got := read(test.table, test.layout)
		if !strings.Contains(got, test.want) || strings.Contains(got, "warning: ") != strings.Contains(test.want, "warning: ") {
			t.Errorf("%.200q:\ngot  %s\nwant %s", test.table, got, test.want)
		}
	}
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for _, test := range []struct{ table, want string }{
		{"g,y\na,1.234\nb,-2\n", "[1.234]} {b b [-2]"},
		{"g,y\na,\"1,5\"\nb,+2E1\n", "[1.5]} {b b [20]"},
		{"g;y\na;1,234\nb;\u22120,5\n", "[1.234]} {b b [-0.5]"},
		{"g;y\na;1.234\nb;.5\n", "[1.234]} {b b [0.5]"},
		{"g;y\na;1.234\nb;2.000,5\n", "[1234]} {b b [2000.5]"},
		{"g,y\na,\"1,234\"\nb,\"2,000.5\"\n", "[1234]} {b b [2000.5]"},
		{"g,y\na,１４．２\nb,－３\n", "[14.2]} {b b [-3]"},
		{"g;y\na;1\u202F234,5\nb;2'000\n", "[1234.5]} {b b [2000]"},

		{"g;y\na;1,234\nb;2\n", `line 2 ("1,234"): the mark in the outcome could be`},
		{"g\ty\na\t1.234\nb\t2\n", `line 2 ("1.234"): the mark`},
		{"g,y\na,\"1,234\"\nb,2.5\n", `line 2 ("1,234"): the mark`},
		{"g;y\na;1.234\nb;2,5\n", `line 2 ("1.234"): the mark`},
		{"g;y\na;1.5\nb;2,5\n", `line 2 has "1.5" and line 3 has "2,5"`},
		{"g,y\na,1,5\nb,2\n", "line 2: 3 cells under a header of 2"},
		{"g,y\na,12 cm\nb,1e999\na,0x10\n", `line 2 ("12 cm"), line 3 ("1e999"), line 4 ("0x10"): the outcome is not a`},
		{"g,y\nb,1_0\na,Inf\nb,1 2", `line 2 ("1_0"), line 3 ("Inf"), line 4 ("1 2"): the outcome is not a number`},
		{"g,y\na,NA\n\nb,\n", `line 2 ("NA"), line 4: the outcome is missing`},
	} {
		if got := read(test.table, long); !strings.Contains(got, test.want) {
			t.Errorf("%q: got %s, want %s", test.table, got, test.want)
		}
	}
	withComma := Layout{Group: "g", Outcome: "y", Decimal: ','}
	if got := read("g;y\na;1,234\nb;2.000\n", withComma); !strings.Contains(got, "[1.234]} {b b [2000]") {
		t.Errorf("with the mark given: %s", got)
	}
}

func TestLayouts(t *testing.T) {
	withUnit := Layout{Group: "g", Outcome: "y", Unit: "id"}
	checkCases(t, []readCase{
		{"g,y\nb,1\na,2\na,3\n", long, "[{b b [1]} {a a [2 3]}]"},
		{"g,y\nb,1\na,2\n", Layout{Group: "G", Outcome: "y", Order: []string{"A", "b"}}, "[{a a [2]} {b b [1]}]"},
		{"id,g,y\nCar/1,対照,1\nCar-1,処置,2\nÉ3,処置,3\n", withUnit, "[{group 対照 [1]} {group-2 処置 [2 3]}] [[Car-1] [Car-1-2 E3]]"},
		{"a,b\n1,2\n3,\n", Layout{Columns: []string{"B", "A"}}, "[{b b [2]} {a a [1 3]}]"},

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
	})
}

func TestMissingValuesAreNeverToBeFilledIn(t *testing.T) {
	checkCases(t, []readCase{
		{"a,b\n1,5\n2,6\n4,NA\n", wide, `line 4 ("NA"): the outcome is missing at the end of its column; if the`},
		{"a,b\n1,NA\n2,6\n4,7\n", wide, `line 2 ("NA"): the outcome is missing; the protocol admits`},
	})
	if got := read("g,y\na,1\na,\nb,2\n", long); !strings.Contains(got, "missing") || strings.Contains(got, "fill") {
		t.Errorf("got %s", got)
	}
}

func TestDoubtfulValues(t *testing.T) {
	const scores = "g,y\na,3\na,4\na,2\na,1\nb,5\nb,4\nb,2\nb,"
	checkCases(t, []readCase{
		{scores + "-99", long, `warning: line 9 ("-99"): this outlier looks like a code`},
		{scores + "999.0", long, `warning: line 9 ("999.0"): this outlier`},
		{scores + "-9", long, `warning: line 9 ("-9"): this outlier`},
		{scores + "9", long, `warning: line 9 ("9"): this outlier`},
		{scores + "88", long, `warning: line 9 ("88"): this outlier`},
		{scores + "120", long, "[5 4 2 120]"},
		{"a,b\n97,88\n101,99\n93,104\n", wide, "[88 99 104]"},
		{"a,b\n-120,-88\n-101,-99\n-83,-64\n", wide, "[-88 -99 -64]"},

		{"a,b\n9007199254740993,1\n4,2\n", wide, `warning: line 2 ("9007199254740993"): the number has more digits`},
		{"a,b\n1700000000.123456789,1\n4,2\n", wide, `warning: line 2 ("1700000000.123456789"): the number has`},
		{"a,b\n1e-400,1\n4,2\n", wide, `warning: line 2 ("1e-400"): the number has more digits`},
		{"a,b\n0.10000000000000001,0\n2.899999999999999911e+00,2.50000000000000000000\n", wide, "[0.1 2.9]"},
	})
}

func TestExports(t *testing.T) {
	checkCases(t, []readCase{
		{"g,y\nArm,1. How calm are you?\na,1\nb,2\n", long, `line 2 ("1. How calm are you?"): this is an extra header`},
		{"g,y\nResponse,Open-Ended Response\na,1\nb,2\n", long, "this is an extra header row"},
		{"a,b\n(cm),(cm)\n1,2\n", wide, `line 2 ("(cm)"): this is an extra header row`},
		{"g,y\na,died\na,1\nb,2\n", long, `line 2 ("died"): the outcome is not a number`},
		{"a,b\n1 cm,2 cm\n1,2\n", wide, "the outcome is not a number"},

		{"a\tb\tnote\n1\t3.1\t5.2\t\n2\t2.9\t5.8\t\n", wide, "these are R's row names"},
		{"x\ta\tb\tnote\n1\t7\t3.1\t5.2\t\n2\t8\t2.9\t5.8\t\n", wide, "warning: each row ends in an empty cell"},
		{"a,b\n3.1,5.2,\n2.9,5.8,\n", wide, "[{a a [3.1 2.9]} {b b [5.2 5.8]}]"},
		{"a,b,c\n1,3.1,5\n2,2.8,6\n3,3.6,5\n4,3.9,7\n5,2.2,4\n", wide, `warning: the column "a" holds 1, 2, 3`},
	})
}

func TestWhatIsNotText(t *testing.T) {
	checkCases(t, []readCase{
		{"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\x81\x00", long, "this is a spreadsheet"},
		{"\x89PNG\x81\r\n\x00\x00", long, "this is binary data"},
		{"g\x00,\x00y\x00", long, "UTF-16 without a byte order mark"},
		{"g,y\na,1\n\x81,2\n", long, "line 3: some bytes are not characters"},
		{"\xFF\xFEa\x00,\x00b\x00\n\x004\x00,\x002\x00", wide, "[{a a [4]} {b b [2]}]"},
	})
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
		order := []string{want.Groups[0].ID, want.Groups[1].ID}
		s, warnings, err := Read([]byte(table), Layout{Group: "g", Outcome: "y", Order: order})
		if err != nil || warnings != nil {
			t.Fatal(name, warnings, err)
		}
		s.Independent = true
		s.UnitType = "unit"
		record, err := nomue.Create(s.Study)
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
	f.Add("Title\nid;g;y\np;a;1,5\nq;a;2\nr;b;1.000,25\ns;b;-3e2\n")
	f.Add("id,g,y\n1,a,1\n2,a,3\nMean,a,2\n3,b,5\n4,b,-99\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, _, err := Read([]byte(text), long)
		if err != nil {
			return
		}
		s.Independent = true
		s.UnitType = "unit"
		if _, err := nomue.Create(s.Study); err != nil && strings.Contains(err.Error(), "would not verify") {
			t.Fatal(err)
		}
	})
}
