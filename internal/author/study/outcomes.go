package study

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/table"
)

// A cell is one cell of an outcome column.
type cell struct {
	place
	// number is set once the table's notation is known, if the cell holds a number.
	number
	// isAmbiguous means that the cell's number depends on a decimal mark that is not known.
	isAmbiguous bool

	// The rest is what a workbook says about the cell.
	kind       table.Kind
	hasFormula bool
	inputs     int // how many cells of its own column its formula reads
	// readsSeveralRows means that its formula reads a range of rows, in any column.
	readsSeveralRows bool
	isTotal          bool
	isStruck         bool
	isMerged         bool // it is covered by the cell above
}

// isMissingValue reports whether text is blank, or one of the usual ways to write that there is no value.
func isMissingValue(text string) bool {
	words := []string{"", "na", "n/a", "#n/a", "nan", "null", "none", "missing", "-", "–", "—", ".", "?"}
	return slices.Contains(words, strings.ToLower(text))
}

// isMissing reports whether the cell says that there is no value. A faulty value is not a missing one.
func (c cell) isMissing() bool { return !c.isMerged && isMissingValue(c.text) }

// isNumber reports whether text is a number with either decimal mark.
func isNumber(text string) bool {
	return parseNumber(text, point).exists() || parseNumber(text, comma).exists()
}

// A notation is how a table writes its numbers.
type notation struct {
	mark rune // the decimal mark, or 0 if it is not known
	// grouped means that the other mark is known to separate thousands.
	grouped bool
}

// parseOutcomes gives each outcome cell its number.
func (s *source) parseOutcomes(rows []*row, found *problems) {
	var cells []*cell
	for i := range s.outcomeColumns {
		for _, r := range rows {
			cells = append(cells, &r.outcomes[i])
		}
	}
	written := notation{mark: s.layout.Decimal, grouped: true}
	if s.layout.Decimal == 0 {
		var usualMark rune
		if s.reader.Delimiter == ',' || s.reader.Delimiter == ' ' {
			usualMark = point // where commas separate the cells, and in R's own format
		}
		written = inferNotation(cells, usualMark, found)
	}
	for _, c := range cells {
		switch c.kind {
		case table.Number:
			c.number = storedNumber(c.text)
		case table.Text:
			c.number, c.isAmbiguous = written.parse(c.text)
		}
	}
}

// storedNumber reads a workbook's number. Excel saves 2.9 as 2.8999999999999999, which claims too many digits.
func storedNumber(text string) number {
	stored := parseNumber(text, point)
	if stored.exists() && !stored.losesDigits() {
		stored.plain = strconv.FormatFloat(stored.value, 'f', -1, 64)
	}
	return stored
}

// inferNotation goes by the cells that can be read with only one mark. If there are none, it takes usualMark.
func inferNotation(cells []*cell, usualMark rune, found *problems) notation {
	var inferred notation
	examples := map[rune]*cell{} // the first cell that needs each mark
	for _, c := range cells {
		fitsPoint := parseNumber(c.text, point).exists()
		fitsComma := parseNumber(c.text, comma).exists()
		if c.kind != table.Text || fitsPoint == fitsComma {
			continue
		}
		inferred.mark = comma
		if fitsPoint {
			inferred.mark = point
		}
		if examples[inferred.mark] == nil {
			examples[inferred.mark] = c
		}
		if strings.ContainsRune(c.text, otherMark(inferred.mark)) {
			inferred.grouped = true
		}
	}
	if len(examples) == 2 {
		found.addf("line %d has %.40q and line %d has %.40q; write every number with the same decimal mark",
			examples[point].line, examples[point].text, examples[comma].line, examples[comma].text)
		return notation{}
	}
	inferred.mark = cmp.Or(inferred.mark, usualMark)
	return inferred
}

// parse returns the number that text holds, if it holds exactly one.
func (n notation) parse(text string) (_ number, isAmbiguous bool) {
	withPoint := parseNumber(text, point)
	withComma := parseNumber(text, comma)
	if withPoint.exists() && withComma.exists() && withPoint.value != withComma.value {
		// A number such as 1,234 is safe if its mark is the decimal mark, or is known to separate thousands.
		isSettled := n.mark != 0 && (n.grouped || strings.ContainsRune(text, n.mark))
		if !isSettled {
			return number{}, true
		}
	}
	switch n.mark {
	case point:
		return withPoint, false
	case comma:
		return withComma, false
	}
	return cmp.Or(withPoint, withComma), false
}

// checkOutcomes says why each outcome that has no number has none.
func (s *source) checkOutcomes(observations []observation, found *problems) {
	lastValueLine := map[string]int{}
	for _, o := range observations {
		if !isMissingValue(o.outcome.text) {
			lastValueLine[o.group] = o.row.line
		}
	}
	for _, o := range observations {
		endsColumn := s.layout.isWide() && o.row.line > lastValueLine[o.group]
		kind, hasProblem := o.outcome.problem(endsColumn)
		switch {
		case !hasProblem, s.layout.DropMissing && kind == missingOutcome:
		case s.layout.DropMissing && kind == paddedColumn:
			found.add(droppedPadding, o.outcome.place)
		default:
			found.add(kind, o.outcome.place)
		}
	}
}

// problem returns what is wrong or doubtful about an outcome. endsColumn means that no value comes after it.
func (c cell) problem(endsColumn bool) (problem, bool) {
	switch {
	case c.exists() && c.isStruck:
		return struckOutcome, true
	case c.exists():
		return lostDigits, c.losesDigits()
	case c.isAmbiguous:
		return ambiguousNumber, true
	case c.kind == table.Uncalculated:
		return uncalculated, true
	case c.kind == table.Date:
		return dateOutcome, true
	case c.isMerged:
		return mergedOutcome, true
	case isMissingValue(c.text) && c.text != "" && endsColumn:
		return paddedColumn, true
	case isMissingValue(c.text):
		return missingOutcome, true
	case c.kind == table.ErrorValue:
		return errorValue, true
	}
	return notANumber, true
}
