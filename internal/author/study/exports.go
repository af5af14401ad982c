package study

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/table"
)

// maxExtraHeaders is how many rows below the header may be more header.
const maxExtraHeaders = 4

// withoutExtraHeaders reports the rows of questions, units or import ids that survey tools
// put below the header, and returns the rows after them.
func (s *source) withoutExtraHeaders(rows []*row, found *problems) []*row {
	firstData := slices.IndexFunc(rows, func(r *row) bool { return !r.isAllText() })
	if firstData < 0 || firstData > maxExtraHeaders {
		return rows
	}
	data := rows[firstData:]
	for i, r := range rows[:firstData] {
		// A row that names a real group is an observation with a faulty outcome.
		isInSameGroup := func(other *row) bool { return other.group == r.group }
		if r.group != "" && slices.ContainsFunc(data, isInSameGroup) {
			return rows[i:]
		}
		found.add(extraHeader, r.outcomes[0].place)
	}
	return data
}

// isAllText reports whether a row has words in place of its outcomes, and no number beside them.
func (r *row) isAllText() bool {
	hasWords := false
	for _, c := range r.outcomes {
		if c.kind != table.Text || isNumber(c.text) || isValueWithUnit(c.text) {
			return false
		}
		hasWords = hasWords || !isMissingValue(c.text)
	}
	return hasWords && !slices.ContainsFunc(r.labels, isNumber)
}

// isValueWithUnit tells a faulty value, such as "12 cm", from a question, which may be numbered too.
func isValueWithUnit(text string) bool {
	const longestUnit = 8
	unit := strings.TrimLeft(text, "0123456789.,+-<> ")
	return unit != text && len(unit) <= longestUnit
}

// checkRowNames looks for R's row names where the table's shape could not prove them.
func (s *source) checkRowNames(rows []*row, found *problems) {
	const (
		fix = "write the table with row.names = FALSE"
		// A shorter count could well be real measurements.
		shortestSuspectCount = 5
	)
	name := s.reader.Header.Cell(0)
	first := slices.Index(s.outcomeColumns, 0)
	countsRows := first >= 0 && countsFromOne(rows, first)
	switch {
	case s.reader.MayHaveRowNames && countsRows:
		found.addf("the column %.40q holds 1, 2, 3 and so on, and each row has a cell more than the header, "+
			"so these are R's row names; %s", name, fix)
	case s.reader.MayHaveRowNames:
		found.warnf("each row ends in an empty cell that the header lacks; if the rows start with R's row names, "+
			"every column was misread, so %s", fix)
	case countsRows && len(rows) >= shortestSuspectCount:
		found.warnf("the column %.40q holds 1, 2, 3 and so on; if these are row names or numbers, "+
			"the header is one column too far to the left", name)
	}
}

func countsFromOne(rows []*row, outcome int) bool {
	for i, r := range rows {
		if r.outcomes[outcome].text != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}
