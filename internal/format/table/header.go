package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/assay/assay/internal/sys/printable"
)

// headerSearchRows is how far down the header may be, not counting blank rows.
const headerSearchRows = 100

// A HeaderTest reports whether a row, given as the [Key] of each cell, is the header.
type HeaderTest func(keys []string) bool

// HasColumns accepts a row that has all of the named columns.
func HasColumns(names ...string) HeaderTest {
	wanted := keysOf(names)
	return func(keys []string) bool {
		for _, key := range wanted {
			if !slices.Contains(keys, key) {
				return false
			}
		}
		return true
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

func keysOf(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = Key(name)
	}
	return keys
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }

// A NoHeaderError means that no row passed the [HeaderTest].
type NoHeaderError struct {
	// Likely is the first of the widest rows. It has no cells if the table is empty.
	Likely Row
	// Sheet is the sheet of a workbook that has that row.
	Sheet string
	// spaced means that the header would pass if spaces separated its columns.
	spaced bool
}

func (e *NoHeaderError) Error() string {
	if e.Likely.Cells == nil {
		return "the table is empty"
	}
	place := fmt.Sprintf("line %d", e.Likely.Line)
	if e.Sheet != "" {
		place = fmt.Sprintf("row %d of the sheet %.40q", e.Likely.Line, e.Sheet)
	}
	message := fmt.Sprintf("no row names the needed columns; %s has: %s",
		place, printable.Value(strings.Join(e.Likely.Cells, ", ")))
	if e.spaced {
		message += "; spaces do not separate columns, so use commas or tabs, as R's write.csv does"
	}
	return message
}

// findHeader reads rows until one passes the test. If none does, it returns the first of the widest.
func findHeader(next func() (Row, error), isHeader HeaderTest) (header Row, found bool) {
	var widest Row
	for range headerSearchRows {
		row, err := next()
		if err != nil {
			break
		}
		if isHeader(keysOf(row.Cells)) {
			return row, true
		}
		if len(row.Cells) > len(widest.Cells) {
			widest = row
		}
	}
	return widest, false
}

// findHeaderBelowTitles is findHeader that also returns the rows above the header.
func findHeaderBelowTitles(next func() (Row, error), isHeader HeaderTest) (header Row, above []Row, found bool) {
	var searched []Row
	nextAndKeep := func() (Row, error) {
		row, err := next()
		searched = append(searched, row)
		return row, err
	}
	header, found = findHeader(nextAndKeep, isHeader)
	return header, searched[:len(searched)-1], found
}
