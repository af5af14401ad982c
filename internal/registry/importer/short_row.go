package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

// A row with fewer cells than the header does not say which cell it lacks. Some programs leave out
// the empty cells at the end, which is harmless. But if a cell was lost from the middle, the later
// ones have moved left, and an end date may have become a holder's name.

// checkShortRow refuses a short row whose record would lack an end date or a revocation
// that the table has a column for. It warns of any other short row.
func (s *sheet) checkShortRow(cells table.Row, converted *row) {
	if cells.Width >= len(s.keys) || !converted.object.Exists() {
		return
	}
	count := fmt.Sprintf("%d cells under a header of %d", cells.Width, len(s.keys))
	fix := fmt.Sprintf("give the row a cell for every column, with a %q before each empty one", s.reader.Delimiter)

	kind := record.Kind(cmp.Or(converted.object.Get("kind").Text(), string(s.options.Kind)))
	_, optional := kind.Members()
	for _, f := range s.fields {
		member := f.member
		if holdsEnd(member) && slices.Contains(optional, member) && !converted.object.Get(member).Exists() {
			problem := problemf(tooFewCells, "%s, and the missing one could be %s; %s", count, member, fix)
			converted.problems = slices.Insert(converted.problems, 0, problem)
			return
		}
	}
	converted.doubts = append(converted.doubts,
		problemf(tooFewCells, "%s, so the last columns are taken to be empty; if that is wrong, %s", count, fix))
}
