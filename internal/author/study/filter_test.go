package study

import (
	"strings"
	"testing"
)

const doses = "g,dose,y / a,1,3 / a,1.0,5 / a,2,9 / b,1,6 / b,1,8 / b,2,NA / c,1,died / c,2,1"

func choosing(groups string, conditions ...Condition) Layout {
	layout := Layout{Group: "g", Outcome: "y", Where: conditions}
	if groups != "" {
		layout.Groups = strings.Split(groups, ",")
	}
	return layout
}

func TestChoosingRows(t *testing.T) {
	lowDose := Condition{"Dose", "1"}
	checkCases(t, []readCase{
		{rowsOf(doses), choosing("b,a", lowDose), "[{b b [6 8]} {a a [3 5]}]"},
		{rowsOf(doses), choosing("A, B", lowDose), "[{a a [3 5]} {b b [6 8]}]"},
		{rowsOf("g;dose;y / a;0,5;1 / b;0,5;2 / b;5;3"), choosing("", Condition{"dose", ".50"}), "[{a a [1]} {b b [2]}]"},
		{rowsOf("g,y / 1.1,1 / 1.10,2 / 2,3"), choosing("1.10,1.1"), "[{1.10 1.10 [2]} {1.1 1.1 [1]}]"},
		{rowsOf("g,y / 1,4 / 1.0,2 / 2,3"), choosing("1,2"), "[{1 1 [4 2]} {2 2 [3]}]"},
		{rowsOf("g,y,note / a,1, / b,2, / b,3,pilot"), choosing("", Condition{"note", ""}), "[{a a [1]} {b b [2]}]"},
		{rowsOf("s,a,b / f,1,2 / m,3,4 / f,5,"), Layout{Columns: wide.Columns, Where: []Condition{{"s", "f"}}},
			"[{a a [1 5]} {b b [2]}]"},
		{"g,y\na,1\nb,2\n" + strings.Repeat("c,3\n", 20_000), choosing("a,b"), "[{a a [1]} {b b [2]}]"},

		{rowsOf("g,y / aa,1 / AA,2 / Aa,3"), choosing("AA,Aa"),
			"[{AA AA [2]} {Aa Aa [3]}] [[] []]\nwarning: line 2 (\"aa\"): the row was left out, though"},
		{rowsOf("g,y / a,1 / b,2 / NA,3"), choosing("a,b"), `warning: line 4 ("NA"): the row has no value for "g"`},
		{"g,y\na,1\nb,2\n" + strings.Repeat(",3\n", 30_000), choosing("a,b"), "warning: line 4, line 5"},

		{rowsOf(doses), choosing("a,b"), `line 7 ("NA"): the outcome is missing`},
		{rowsOf(doses), choosing("", lowDose), "there is a third group"},
		{rowsOf(doses), choosing("a,d", lowDose), `no row with dose = 1 has "d" in the column "g"`},
		{rowsOf(doses), choosing("a,b", Condition{"dose", "3"}), `the values there include ["1" "1.0" "2"]`},
		{rowsOf(doses), choosing("a,A", lowDose), `has "A" in the column`},
		{rowsOf(doses), choosing("a,b", Condition{"Y", "3"}), "cannot be chosen by their outcome"},
		{rowsOf(doses), choosing("", Condition{"g", "a"}), "would leave only one group"},
		{rowsOf(doses), choosing("a,b", lowDose, Condition{"dose", "2"}), "has two conditions"},
		{rowsOf(doses), choosing("a,b", Condition{"sex", "f"}), `looked for the columns ["g" "y" "sex"]`},
		{"a,b\n1,2\n", Layout{Columns: wide.Columns, Where: []Condition{{"b", "2"}}}, "by their outcome"},
		{rowsOf("id,g,y / 1,a,3 / 2,a,5 / Media,a,4 / 3,b,6 / 4,b,7 / 5,c,1"), choosing("a,b"), refused},
	})
}

func TestOnlyEqualityIsACondition(t *testing.T) {
	conditions, err := ParseConditions([]string{"note=a=b, c", "site ="})
	if err != nil || conditions[0] != (Condition{"note", "a=b, c"}) || conditions[1] != (Condition{"site", ""}) {
		t.Errorf("got %q, %v", conditions, err)
	}
	for _, text := range []string{"dose", "=1", "dose!=1", "dose>=1", "dose<1", "dose==1"} {
		if _, err := ParseConditions([]string{text}); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestDroppingMissingOutcomes(t *testing.T) {
	longDropping := Layout{Group: "g", Outcome: "y", DropMissing: true}
	wideDropping := Layout{Columns: wide.Columns, DropMissing: true}
	withUnit := Layout{Group: "g", Outcome: "y", Unit: "id", DropMissing: true}
	checkCases(t, []readCase{
		{rowsOf("g,y / a,1 / a,NA / b, / b,2"), longDropping, "[{a a [1]} {b b [2]}]"},
		{rowsOf("id,g,y / p,a,. / q,a,1 / r,b,2"), withUnit, "[[q] [r]]"},
		{rowsOf("id,a,b / 1,,2 / 2,3,4 / 3,, / 4,5,"), wideDropping, "[{a a [3 5]} {b b [2 4]}]"},
		{rowsOf("a,b / 1,2 / 3,NA"), wideDropping, `warning: line 3 ("NA"): the cell ends its column`},

		// Only a missing outcome is dropped.
		{rowsOf("g,y / a,1 / a,<0.5 / b,2"), longDropping, "is not a number"},
		{rowsOf("g,y / a,1 / ,3 / b,2"), longDropping, "the group is missing"},
		{rowsOf("g,y / a,1 / a,2 / c,NA / b,2 / b,3"), longDropping, "a third group"},
		{rowsOf("id,g,y / p,a,NA / p,a,1 / r,b,2"), withUnit, "a unit appears more than once"},
	})
}
