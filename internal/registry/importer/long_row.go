package importer

import (
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/table"
)

// A row with a value beyond the last column is refused. But if only empty cells are left over, the
// row may just end in a spare delimiter. Or its values have moved right: an unquoted "Diploma, Law"
// makes "Law" the issuer, and one of R's row names moves every value.

// widthsDiffer is the [sheet.sharedWidth] of a table whose rows are not all equally wide.
const widthsDiffer = -1

// checkLongRow warns of a row with more cells than the header. While all rows are equally
// wide, as when a program ends each with a delimiter, only the first gets the warning.
func (s *sheet) checkLongRow(cells table.Row, converted *row) {
	isFirst := s.sharedWidth == 0
	if isFirst {
		s.sharedWidth = cells.Width
	} else if cells.Width != s.sharedWidth {
		s.sharedWidth = widthsDiffer
	}
	if cells.Width <= s.reader.Header.Width {
		return
	}

	count := fmt.Sprintf("%d cells under a header of %d", cells.Width, s.reader.Header.Width)
	if converted.problems != nil && s.reader.MayHaveRowNames {
		converted.problems = append(converted.problems, problemf(tooManyCells,
			"%s; if the first is one of R's row names, write the table with row.names = FALSE", count))
	}
	if isFirst || s.sharedWidth == widthsDiffer {
		converted.doubts = append(converted.doubts, problemf(tooManyCells,
			"%s, so the empty ones at the end are left out; if a value holds %q, the later values "+
				"are in the wrong columns, so put double quotes around it, in every such row",
			count, s.reader.Delimiter))
	}
}

// checkJoinedRows warns of a cell that holds just as many delimiters as whole rows would.
// Two stray quotes in one column, such as ditto marks, make one value of all that is between them.
func (s *sheet) checkJoinedRows(cells table.Row, converted *row) {
	delimitersPerRow := cells.Width - 1
	for i, cell := range cells.Cells {
		lineEnds := strings.Count(cell, "\n")
		if lineEnds == 0 || strings.Count(cell, string(s.reader.Delimiter)) != lineEnds*delimitersPerRow {
			continue
		}
		fault := faultWithFix(joinedRows, "they are not imported, so look for a stray double quote")
		converted.doubts = append(converted.doubts, fault.in(fmt.Sprintf("column %d", i+1), cell))
	}
}
