package study

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var longWithUnits = Layout{Group: "g", Outcome: "y", Unit: "id"}

// compare returns the error, or else the verdict with the differences and the notes.
func compare(t *testing.T, record []byte, table string, layout Layout) string {
	t.Helper()
	recorded, err := ReadRecord(record)
	if err != nil {
		return err.Error()
	}
	comparison, _, err := Compare(recorded, []byte(rowsOf(table)), layout)
	if err != nil {
		return err.Error()
	}
	lines := []string{comparison.Verdict()}
	for _, difference := range comparison.Differences {
		lines = append(lines, fmt.Sprint(difference.Kind, ": ", difference.Message))
	}
	return strings.Join(append(lines, comparison.Notes...), "\n")
}

const (
	deposited = "id,g,y / p1,a,3 / p2,a,3 / p3,a,5.5 / p4,b,6 / p5,b,8"
	same      = "are exactly the table's"
)

func TestComparingARecordWithATable(t *testing.T) {
	record := create(t, deposited, longWithUnits).Record
	edited := strings.NewReplacer
	for _, test := range []struct {
		edit   *strings.Replacer
		layout Layout
		want   string
	}{
		{edited("5.5", "5.50"), longWithUnits, same},
		{edited("5.5", "5.51"), longWithUnits,
			`changed: line 4 (unit "p3") has 5.51 in "a", but the Record's obs-3 (unit "p3") has 5.5 in "a"`},
		{edited("p1,a,3", "p1,a,4"), long, `1 changed` + "\n" + `changed: line 2 has 4 in "a"`},
		{edited("p3,a", "p3,b"), long, `changed: line 4 has 5.5 in "b", but`},
		{edited("p2,a,3 / ", ""), long, `1 added` + "\n" + `added: the Record's obs-2`},
		{edited("b,8", "b,8 / p6,b,8"), long, `1 left out` + "\n" + `left out: line 7 has 8 in "b"`},
		{edited("b,8", "b,8 / p6,b,NA"), long, "but the Record declares that no outcome is missing"},
		{edited("b,8", "b,NA"), longWithUnits, `changed: line 6 (unit "p5") has no value in "b", but`},
		{edited(",a,", ",b,", ",b,", ",a,"), long, "5 changed"},

		// Two units that swap their values differ only if the ids count.
		{edited("p4", "p5", "p5", "p4"), long, same},
		{edited("p4", "p5", "p5", "p4"), longWithUnits, "2 changed"},
		{edited("p5", "p6"), longWithUnits, "1 added, 1 left out"},
		{edited("p", "q"), longWithUnits, same + "\nthe Record's observations have none of the table's unit ids"},

		{edited(",b,", ",c,"), long, `the Record has the groups ["a" "b"], and the table has ["a" "c"]`},
		{edited(",b,", ",c,"), Layout{Group: "g", Outcome: "y", Labels: []string{"a", "b"}},
			same + "\n" + `the table's group "c" is called "b" in the Record`},
	} {
		table := test.edit.Replace(deposited)
		if got := compare(t, record, table, test.layout); !strings.Contains(got, test.want) {
			t.Errorf("%s:\ngot  %s\nwant %s", table, got, test.want)
		}
	}
}

func TestComparingRecordsOfOtherKinds(t *testing.T) {
	const withGap = deposited + " / p6,b,NA"
	const foreignIDs = "id,g,y / 甲,a,3 / 乙,a,4 / p/1,b,5 / p-1,b,7 / p2,b,8"
	labelled := func(labels ...string) []byte {
		return create(t, deposited, Layout{Group: "g", Outcome: "y", Labels: labels}).Record
	}
	dropped := create(t, withGap, Layout{Group: "g", Outcome: "y", DropMissing: true}).Record
	for _, test := range []struct {
		record []byte
		table  string
		layout Layout
		want   string
	}{
		{labelled("Plain", "Rich"), deposited, long, same},
		{labelled("b", "a"), deposited, long, "5 changed"},
		{labelled("b", "Rich"), deposited, long, "the Record has the groups"},
		{labelled("a", "b"), "b,a / 8,3 / 6,5.5 / ,3", wide, same},
		{dropped, withGap, long, same + "\nthe Record declares that outcomes are missing, and the table has 1"},
		{dropped, deposited + " / p6,b,40", long, "1 left out"},
		{create(t, foreignIDs, longWithUnits).Record, "id,g,y / p-1,b,7 / p2,b,8 / 乙,a,4 / p/1,b,5 / 甲,a,3",
			longWithUnits, same + "\na Record cannot tell apart the ids of 4 rows"},
		{[]byte("{}"), deposited, long, "not a well-formed nomue Record"},
	} {
		if got := compare(t, test.record, test.table, test.layout); !strings.Contains(got, test.want) {
			t.Errorf("%s:\ngot  %s\nwant %s", test.table, got, test.want)
		}
	}
}

func TestOrderNeverMattersAndOneEditAlwaysDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		// The values have few levels, so that many are equal.
		rows := []string{"p0,a,0", "p1,a,7", "p2,b,0", "p3,b,7"}
		for range random.IntN(20) {
			rows = append(rows, fmt.Sprintf("p%d,%c,%d", len(rows), 'a'+random.IntN(2), random.IntN(4)))
		}
		table := func() string { return "id,g,y / " + strings.Join(rows, " / ") }
		layout := []Layout{long, longWithUnits}[random.IntN(2)]
		record := create(t, table(), layout).Record

		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		if got := compare(t, record, table(), layout); !strings.Contains(got, same) {
			t.Fatalf("%s: %s", table(), got)
		}
		rows[0] += ".5"
		if got := compare(t, record, table(), layout); !strings.Contains(got, "table's: 1 changed\n") {
			t.Fatalf("%s: %s", table(), got)
		}
	}
}
