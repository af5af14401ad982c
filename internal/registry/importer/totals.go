package importer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/table"
)

// Reports end in totals and notes. Such a row mostly lacks what a record needs, but
// constants may supply all of that, and then "Total" would be signed as an id.

// isMarkedAsTotals reports whether a workbook itself says that a row is the totals row of a table.
func isMarkedAsTotals(cells table.Row) bool {
	for column := range cells.Cells {
		if cells.IsTotal(column) {
			return true
		}
	}
	return false
}

var totalsLabel = sync.OnceValue(func() *regexp.Regexp {
	// Sum and Count also start people's names, so they count only alone.
	const alone = `(sum|(record |row )?count|summe|gesamt|anzahl)($|:| of )`
	return regexp.MustCompile(`(?i)^((grand |sub ?-?)?totals?($|[ :])|` + alone + `)`)
})

// seemsTotals accepts a row of numbers with at most one label, if the label or a formula says that it sums up.
// Beside constants, it also accepts any row whose id is such a label.
func (s *sheet) seemsTotals(cells table.Row) bool {
	isLabelAsID := func(f field) bool { return holdsID(f.member) && totalsLabel().MatchString(cells.Cell(f.columns[0])) }
	if s.options.Mapping.constants != nil && slices.ContainsFunc(s.fields, isLabelAsID) {
		return true
	}
	label := ""
	labelColumn := 0
	sumsUp := false
	for column, cell := range cells.Cells {
		switch {
		case s.reader.InputsInColumn(cells, column) > 1:
			sumsUp = true
		case isQuantity(cell):
			// An empty cell is one too.
		case label != "":
			return false
		default:
			label = cell
			labelColumn = column
		}
	}
	// After an id, "Total Quality" is a title.
	startsRow := strings.Join(cells.Cells[:labelColumn], "") == ""
	return sumsUp || startsRow && totalsLabel().MatchString(label)
}

func isQuantity(cell string) bool { return strings.TrimLeft(cell, "0123456789.,") == "" }

// isLoneCell reports whether a row has just one value, in a table of several columns.
func (s *sheet) isLoneCell(cells table.Row) bool {
	filled := 0
	for column := range s.keys {
		if cells.Value(column).Text != "" {
			filled++
		}
	}
	return filled == 1 && len(s.keys) > 1
}

// checkLoneCell warns of a row that is a record only thanks to the constants, as a note below the table would be.
func (s *sheet) checkLoneCell(cells table.Row, converted *row) {
	if s.options.Mapping.constants != nil && s.isLoneCell(cells) {
		converted.doubts = append(converted.doubts,
			problemf(loneCell, "%s, and is imported all the same; if it is a heading or a note, delete it", loneCell))
	}
}
