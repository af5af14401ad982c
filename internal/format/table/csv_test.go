package table

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// flatten renders the name and size columns of every row, or the first error.
func flatten(reader *Reader, err error) (string, error) {
	if err != nil {
		return "", err
	}
	name, err := reader.Column("Full Name")
	if err != nil {
		return "", err
	}
	size, _ := reader.Column("size")
	var out strings.Builder
	for {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return out.String(), nil
		} else if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "[%s|%s]", row.Cell(name), row.Cell(size))
	}
}

func readText(text string) (string, error) {
	return flatten(NewReader(strings.NewReader(text), HasColumns("full_name", "size")))
}

func TestDialectsGiveTheSameRows(t *testing.T) {
	const clean = "full_name,size\ncafé,1\n\"a, b\",2\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":       utf16,
		"Windows-1252": strings.ReplaceAll(clean, "é", "\xE9"),
		"semicolons":   "sep=;\nFull Name;SIZE\ncafé;1\na, b;2",
		"tabs":         "x\tfull-name\tsize\n\tcafé\t1\n\ta, b\t2\n",
		"title":        "The 3\" pots, spring\n,,\n" + clean,
		"padding":      " full_name , size ,,\n\n café\u00a0, 1,,\n,,,\nfull_name,size\n \"a, b\",2\n",
	} {
		if got, err := readText(text); err != nil || got != "[café|1][a, b|2]" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "the table is empty",
		"Title\nname;size\n":                "line 2 has: name, size",
		"full_name,size\na,1,5\n":           "line 2: 3 cells under a header of 2",
		"full_name,size\n\na,1\n\"b,2\nc,3": "line 4: a double quote",
		"full_name,Full-Name,size\n":        "line 1: several columns",
		"PK\x03\x04":                        "save it as CSV",
		"f\x00u\x00":                        "UTF-16",
		"full_name,size\n" + strings.Repeat("x", 2*maxRowSize): "after line 1: a row is longer",
	} {
		if _, err := readText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("full_name;size\r\n\"a\"\"\";1\n")
	f.Add("\xFF\xFEf\x00")
	f.Fuzz(func(t *testing.T, text string) {
		if got, _ := readText(text); strings.ToValidUTF8(got, "") != got {
			t.Errorf("a cell is not UTF-8: %q", got)
		}
	})
}
