package table

import (
	"slices"
	"strings"
	"testing"
)

func TestAQuotedEmptyCellAtTheEndIsNotAlwaysASignOfRowNames(t *testing.T) {
	const header = `"id","note"` + "\n"
	for name, c := range map[string]struct{ rows, wantID string }{
		"every cell quoted, with a spare": {`"c-1","x",""` + "\n" + `"c-2","y",""`, "c-1"},
		"R's row numbers":                 {`"1","c-1",""` + "\n" + `"2","c-2",""`, "c-1"},
		"R's row names, and bare numbers": {`"first",7,""` + "\n" + `"second",8,""`, "7"},
	} {
		reader, err := NewReader(strings.NewReader(header+c.rows), HasColumns("id"))
		if err != nil {
			t.Fatal(err)
		}
		row, err := reader.Next()
		if column := slices.Index(reader.Header.Cells, "id"); err != nil || row.Cells[column] != c.wantID {
			t.Errorf("%s: got %q under %q, %v", name, row.Cells, reader.Header.Cells, err)
		}
	}
}
