package importer_test

import (
	"strings"
	"testing"

	rt "github.com/assay/assay/internal/registry/registrytest"
)

// awardsHeader ends in three columns of free text, so no rule notices a value that has moved among them.
const awardsHeader = "kind,id,status,issued_at,title,issuer,holder_name\n"

func award(id, lastCells string) string {
	return "credential," + id + ",valid,2020-01-05," + lastCells + "\n"
}

func TestARowWhoseValuesMayHaveMovedRightWarns(t *testing.T) {
	for name, test := range map[string]struct {
		rows string
		want []string
	}{
		"a quoted comma": {award("a", `"Diploma, Law",College,`), nil},
		"a bare comma": {
			award("a", "Diploma,College,Ann") + award("b", "Diploma, Law,College,"),
			[]string{"line 3: 8 cells under a header of 7"},
		},
		"a spare comma after every row": {
			award("a", "Diploma,College,Ann,") + award("b", "Diploma,College,Bo,"),
			[]string{"line 2: 8 cells under a header of 7"},
		},
		"a bare comma as well": {
			award("a", "Diploma,College,Ann,") + award("b", "Diploma, Law,College,,"),
			[]string{"line 2: 8 cells", "line 3: 9 cells"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			imports(t, rt.Open(t, rt.SQLite(t), ""), awardsHeader+test.rows, test.want...)
		})
	}
}

func TestRowNamesAreNamedAsACauseOfBadValues(t *testing.T) {
	rows := "1," + award("a", "Diploma,College,") + "2," + award("b", "Diploma,College,")
	got := rt.Import(t, rt.Open(t, rt.SQLite(t), ""), awardsHeader+rows)
	if got.Err == nil || !strings.Contains(got.Problems[0], "row.names = FALSE") {
		t.Errorf("got %+v", got)
	}
}

func TestRowsJoinedByDittoMarksWarn(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), "")
	imports(t, r, awardsHeader+award("a", `Diploma,",Ann`)+award("b", `Diploma,",Bo`), "seems to hold the rows below it")
	imports(t, r, awardsHeader+award("c", "Diploma,\"College,\nLeeds\",Ann"))
}

func TestARecordAboveTheHeaderIsRefused(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), "")
	got := rt.Import(t, r, award("a", "Diploma,College,Ann")+awardsHeader+award("b", "Diploma,College,Bo"))
	if got.Err == nil || !strings.Contains(got.Problems[0], "line 1: the record stands above the header") {
		t.Errorf("got %+v", got)
	}
	const titles = "Awards,2020\nKind,Number,State,Date,Award,By,To\n"
	imports(t, r, titles+awardsHeader+award("b", "Diploma,College,Bo"))
}

func TestAMissingValueWrittenAsTextWarns(t *testing.T) {
	for _, holder := range []string{`\N`, "NULL", "nan"} {
		imports(t, rt.Open(t, rt.SQLite(t), ""), awardsHeader+award("a", "Diploma,College,"+holder), "missing value")
	}
	imports(t, rt.Open(t, rt.SQLite(t), ""), awardsHeader+award("a", "Diploma,College,Nan"))
}
