// Package table reads tables as people and spreadsheets save them: in any common
// encoding and delimiter, with titles above the header and blank rows below it.
package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/assay/assay/internal/sys/printable"
)

// headerSearchRows is how far down the header may be.
const headerSearchRows = 100

// A Row is one record, with the space around each cell removed.
type Row struct {
	Line  int // where it starts, from 1
	Cells []string
	// Numbers lists the columns whose cells a workbook stores as numbers, and not as text.
	Numbers []int
}

// Cell returns a cell, or "" if the row is short or column is negative.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// A Reader streams the rows below a header.
type Reader struct {
	Header Row
	// Delimiter is 0 for a workbook.
	Delimiter rune
	keys      []string
	next      func() (Row, error)
}

// A HeaderTest reports whether a row, given as the [Key] of each cell, is the header.
type HeaderTest func(keys []string) bool

// HasColumns accepts a row that has all of the named columns.
func HasColumns(names ...string) HeaderTest {
	return func(keys []string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(keys, Key(name)) })
	}
}

// Key returns the form in which column names are compared: "Holder Name" and
// "holder-name" are both holder_name.
func Key(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool {
		return isPadding(r) || r == '_' || r == '-'
	})
	return strings.Join(words, "_")
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }

func keysOf(row Row) []string {
	keys := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		keys[i] = Key(cell)
	}
	return keys
}

// A NoHeaderError means that no row passed the [HeaderTest].
type NoHeaderError struct {
	// Likely is the first of the widest rows. It has no cells if the table is empty.
	Likely Row
}

func (e *NoHeaderError) Error() string {
	if e.Likely.Cells == nil {
		return "the table is empty"
	}
	return fmt.Sprintf("no row names the needed columns; line %d has: %s",
		e.Likely.Line, printable.Value(strings.Join(e.Likely.Cells, ", ")))
}

// findHeader reads rows until one passes the test.
func findHeader(next func() (Row, error), isHeader HeaderTest) (Row, *NoHeaderError) {
	var missing NoHeaderError
	for range headerSearchRows {
		row, err := next()
		if err != nil {
			break
		}
		if isHeader(keysOf(row)) {
			return row, nil
		}
		if len(row.Cells) > len(missing.Likely.Cells) {
			missing.Likely = row
		}
	}
	return Row{}, &missing
}

// Keys returns the [Key] of each column.
func (r *Reader) Keys() []string { return r.keys }

// Column returns the index of the named column, or -1. It is an error for two
// columns to have the name, unless just one has it letter for letter.
func (r *Reader) Column(name string) (int, error) {
	for _, search := range []struct {
		among []string
		name  string
	}{{r.keys, Key(name)}, {r.Header.Cells, name}} {
		at := slices.Index(search.among, search.name)
		if at >= 0 && !slices.Contains(search.among[at+1:], search.name) {
			return at, nil
		}
	}
	if !slices.Contains(r.keys, Key(name)) {
		return -1, nil
	}
	return -1, fmt.Errorf("line %d: several columns are named %q; rename all but one", r.Header.Line, name)
}

// A WideRowError is a row with more cells than the header. Reading can go on after it.
type WideRowError struct {
	Line, Cells, Columns int
	Delimiter            rune
}

func (e *WideRowError) Error() string {
	fix := "give the extra column a name, or clear it"
	if e.Delimiter != 0 {
		fix = fmt.Sprintf("give every column a name, and put double quotes around any value that holds %q", e.Delimiter)
	}
	return fmt.Sprintf("line %d: %d cells under a header of %d; %s", e.Line, e.Cells, e.Columns, fix)
}

// Next returns the next row that is neither blank nor the header again, or [io.EOF].
func (r *Reader) Next() (Row, error) {
	for {
		row, err := r.next()
		switch {
		case err != nil:
			return Row{}, err
		case len(row.Cells) > len(r.Header.Cells):
			return row, &WideRowError{row.Line, len(row.Cells), len(r.Header.Cells), r.Delimiter}
		case !slices.Equal(row.Cells, r.Header.Cells):
			return row, nil
		}
	}
}

// tidy trims each cell and drops the empty ones at the end, so a blank row has none.
func tidy(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, isPadding)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
