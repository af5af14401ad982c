package study

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/nomue"
)

func create(t *testing.T, table string, layout Layout) Draft {
	t.Helper()
	draft, _, err := Create([]byte(rowsOf(table)), layout, Design{Independent: true, UnitType: "unit"})
	if err != nil {
		t.Fatalf("%v in %s", err, table)
	}
	return draft
}

func TestADraftAccountsForEveryRow(t *testing.T) {
	layout := choosing("b,a", Condition{"site", "n"})
	layout.DropMissing = true
	draft := create(t, "g,site,y / a,n,3 / a,n,5 / a,s,9 / b,n,6 / b,n,8 / b,n,NA / c,n,2 / c,s,1", layout)
	wantSummary := []string{
		`outcome: "y"`,
		`choosing site = n left out 2 rows: 2 with "s"`,
		`choosing g = b or a left out 1 row: 1 with "c"`,
		`dropped 1 missing outcome: line 7 (group "b", written "NA")`,
		`group order: "b" (n = 2) minus "a" (n = 2)`,
	}
	if !slices.Equal(draft.Summary[:len(wantSummary)], wantSummary) {
		t.Errorf("the summary is %q", draft.Summary)
	}
	const wantScope = "The analysis covers the rows with site = n and with g = b or a, and leaves out 1 missing outcome."
	if draft.ForPaper[1] != wantScope || len(draft.Cautions) != 2 || len(draft.Findings) != 0 {
		t.Errorf("got %q, %q and %v", draft.ForPaper, draft.Cautions, draft.Findings)
	}
}

func TestMissingOutcomesAreDeclaredOnlyIfThereAreAny(t *testing.T) {
	layout := Layout{Columns: wide.Columns, DropMissing: true}
	for table, isMissing := range map[string]bool{
		"a,b / 1,5 / 2,7 / 4,9":       false,
		"a,b / 1,5 / 2,7 / 4,":        false, // one group is smaller
		"a,b / 1,5 / 2, / 4,9":        true,
		"a,b,id / 1,5 / 2,7 / ,,gone": true,
	} {
		record := create(t, table, layout).Record
		declares := strings.Contains(string(record), `"missing_outcomes": "present"`)
		passes := nomue.Verify(record).ExitCode() == 0
		if declares != isMissing || passes == isMissing {
			t.Errorf("%s: declares %v, passes %v", table, declares, passes)
		}
	}
}

func TestThePaperGetsNoFigureThatIsKnownToBeWrong(t *testing.T) {
	// The protocol's t is -0.74 here, and the exact one -0.80.
	offset := create(t, "a,b / 1700000000,1700000000 / 1700000000.000001,1700000000.000002 / "+
		"1700000000.000002,1700000000.000004", wide)
	if !strings.Contains(offset.ForPaper[0], "= -0.80, p") {
		t.Errorf("got %q", offset.ForPaper)
	}
	if constant := create(t, "a,b / 0.1,0.5 / 0.1,0.5 / 0.1,0.5", wide); constant.ForPaper != nil {
		t.Errorf("values that do not vary gave %q", constant.ForPaper)
	}
}
