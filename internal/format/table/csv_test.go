package table

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// readAll returns the rows below the header, or the first error.
func readAll(reader *Reader) ([]Row, error) {
	var rows []Row
	for {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
}

// readText renders the name and size columns of every row.
func readText(text string) (string, error) {
	reader, err := NewReader(strings.NewReader(text), HasColumns("full_name", "size"))
	if err != nil {
		return "", err
	}
	name, err := reader.Column("Full Name")
	if err != nil {
		return "", err
	}
	size, _ := reader.Column("size")
	rows, err := readAll(reader)
	var out strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&out, "[%s|%s]", row.Cell(name), row.Cell(size))
	}
	return out.String(), err
}

// allocatedBy returns how many MiB work allocates in all.
func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

func TestDialectsGiveTheSameRows(t *testing.T) {
	const clean = "full_name,size\ncafé,1\n\"a, b\",2\n"
	// The R cases are quoted with ' to keep them legible.
	r := strings.NewReplacer("'", `"`).Replace
	for name, text := range map[string]string{
		"clean":           clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":      "sep=;\nFull Name;SIZE\ncafé;1\na, b;2",
		"tabs":            "x\tfull-name\tsize\n\tcafé\t1\n\ta, b\t2\n",
		"title":           "The 3\" pots, spring\n,,\n" + clean,
		"padding":         " full_name , size ,,\n\n café\u00a0, 1,,\n,,,\nfull_name,size\n \"a, b\",2\n",
		"spare delimiter": "full_name,size\ncafé,1,\n\"a, b\",2,\n",

		"write.csv":                 r("'','full_name','size'\n'1','café',1\n'2','a, b',2\n"),
		"write.table":               r("'full_name' 'size'\n'1' 'café' 1\n'2' 'a, b' 2\n"),
		"write.table without names": r("'full_name' 'size'\n'café' 1\n'a, b' 2\n"),
		"row names that are words":  r("'full_name','size'\r\n'x','café',1\r\n'y','a, b',2\r\n"),
		"an empty last column":      r("'full_name','size','note'\n'1','café',1,''\n'2','a, b',2,''\n"),
		"a missing last column":     r("'full_name','size','note'\n'1','café',1,\n'2','a, b',2,\n"),
		"a repeated header":         r("'full_name' 'size'\n'1' 'café' 1\n'full_name' 'size'\n'1' 'a, b' 2\n"),
	} {
		if got, err := readText(text); err != nil || got != "[café|1][a, b|2]" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	const fromR = `"full_name" "size"` + "\n" + `"1" "a" 1` + "\n" + `"2" "b" 2` + "\n"
	for _, test := range []struct{ text, want string }{
		{"", "the table is empty"},
		{"Title\nname;size\n", "line 2 has: name, size"},
		{"full_name,size\na,1,5\n", "line 2: 3 cells under a header of 2"},
		{"full_name,size\n\na,1\n\"b,2\nc,3", "line 4: a double quote"},
		{"full_name,Full-Name,size\n", "line 1: several columns"},
		{"PK\x03\x04", "save it as CSV"},
		{"f\x00u\x00", "UTF-16"},
		{"full_name,size\n" + strings.Repeat("x", 2*maxRowSize), "after line 1: a row is longer"},
		{"full_name size\na 1\n", "spaces do not separate columns"},
		{"full_name\tsize\n1\ta\t1\n2\tb\t2\n", "line 2: 3 cells under a header of 2; if the first cell is one of R's"},
		{"full_name,size\na,1,5\na,2,5\n", "line 2: 3 cells under a header of 2; give every column a name"},
		{fromR + `"c" 3`, "line 4: the other rows start with R's row names"},
	} {
		if _, err := readText(test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestWidthCountsEmptyCells(t *testing.T) {
	reader, err := NewReader(strings.NewReader("a,b,c\n1,,\n1,2\n"), HasColumns("a", "b"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := readAll(reader)
	if err != nil || len(rows) != 2 || rows[0].Width != 3 || rows[1].Width != 2 {
		t.Errorf("got %+v, %v", rows, err)
	}
}

func TestARowOfMillionsOfEmptyCellsIsRefusedCheaply(t *testing.T) {
	text := "full_name,size\n" + strings.Repeat(",", maxRowSize-1) + "\n"
	var err error
	allocated := allocatedBy(func() { _, err = readText(text) })
	if err == nil || !strings.Contains(err.Error(), "250000 cells") || allocated > 200 {
		t.Errorf("got %v after allocating %d MiB", err, allocated)
	}
}

func FuzzReader(f *testing.F) {
	f.Add("full_name;size\r\n\"a\"\"\";1\n")
	f.Add("\"full_name\" \"size\"\n\"1\" \"a\" 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := readText(strings.ToValidUTF8(text, ""))
		if strings.ToValidUTF8(got, "") != got {
			t.Errorf("a cell is not UTF-8: %q", got)
		}
	})
}
