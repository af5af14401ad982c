package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/table"
)

// A filter keeps the rows that have one of the wanted values in a column. There is one for
// each of a layout's conditions, and a last one if it picks its groups.
//
// Filtering takes two steps. While the table is read, a filter lets through whatever resembles a wanted
// value, so that the rest takes no memory. It then keeps only the closest spelling: "aa" is not "Aa"
// in a table that has both.
type filter struct {
	Choice
	column int
	wanted []wantedValue
}

// A wantedValue is one of the values that a filter keeps.
type wantedValue struct {
	text   string
	number number
	// closest is how well any cell has matched it, and spelling is the first such cell.
	closest  likeness
	spelling string
}

// A likeness says how well a cell matches a wanted value.
type likeness int

const (
	unlike likeness = iota
	otherCase
	sameNumber // such as 1.0 for 1
	sameText
)

// The errors for conditions that no table could justify.
var (
	ErrConditionOnOutcome = errors.New(
		"rows cannot be chosen by their outcome, since that would exclude values and bias the test")
	ErrConditionOnGroup = errors.New("a condition on the group column would leave only one group")
)

// addFilters takes the column of each of the layout's conditions.
func (s *source) addFilters(columns []int) error {
	for i, column := range columns {
		name := s.reader.Header.Cell(column)
		switch {
		case slices.Contains(s.outcomeColumns, column):
			return fmt.Errorf("the column %.60q holds the outcome: %w", name, ErrConditionOnOutcome)
		case column == s.groupColumn:
			return ErrConditionOnGroup
		case slices.Contains(columns[:i], column):
			return fmt.Errorf("the column %.60q has two conditions, and a row must meet every one; give just one", name)
		}
		s.addFilter(column, s.layout.Where[i].Value)
	}
	if s.layout.Groups != nil {
		s.addFilter(s.groupColumn, s.layout.Groups...)
	}
	return nil
}

func (s *source) addFilter(column int, values ...string) {
	f := &filter{Choice: Choice{Column: s.reader.Header.Cell(column)}, column: column}
	for _, value := range values {
		text := nfc.String(strings.TrimSpace(value))
		f.wanted = append(f.wanted, wantedValue{text: text, number: numberInName(text)})
	}
	s.filters = append(s.filters, f)
}

// numberInName reads a name such as a dose, with either decimal mark. A long id is not a number.
func numberInName(text string) number {
	parsed := cmp.Or(parseNumber(text, point), parseNumber(text, comma))
	if !parsed.exists() || parsed.losesDigits() {
		return number{}
	}
	return parsed
}

func (w *wantedValue) likenessOf(text string) likeness {
	switch {
	case text == w.text:
		return sameText
	case w.number.exists() && w.number.equals(numberInName(text)):
		return sameNumber
	case strings.EqualFold(text, w.text):
		return otherCase
	}
	return unlike
}

// match returns the wanted value that a cell is most like, or nil.
func (f *filter) match(text string) (best *wantedValue, how likeness) {
	for i := range f.wanted {
		if candidate := f.wanted[i].likenessOf(text); candidate > how {
			best = &f.wanted[i]
			how = candidate
		}
	}
	return best, how
}

// screen is the first step. It returns the row's cell for each filter, unless one of them leaves the row out.
func (s *source) screen(read table.Row, found *problems) (cells []string, passes bool) {
	for _, f := range s.filters {
		text := nameIn(read, f.column, found)
		wanted, how := f.match(text)
		if wanted == nil {
			f.leaveOut(text)
			if isMissingGroup(text) {
				found.add(f.unknownValue(), place{read.Line, text})
			}
			return nil, false
		}
		if how > wanted.closest {
			wanted.closest = how
			wanted.spelling = text
		}
		cells = append(cells, text)
	}
	return cells, true
}

// settleFilters is the second step. It returns the rows that remain, and whether every wanted value was found.
func (s *source) settleFilters(rows []*row, found *problems) (kept []*row, complete bool) {
	for i, f := range s.filters {
		for _, wanted := range f.wanted {
			if wanted.closest == unlike {
				found.addError(f.absent(wanted.text, s.filters[:i]))
				return nil, false
			}
			f.Values = append(f.Values, wanted.spelling)
		}
	}
	for _, r := range rows {
		if s.settleRow(r, found) {
			kept = append(kept, r)
		}
	}
	return kept, true
}

// settleRow reports whether a row remains. It gives each group one spelling.
func (s *source) settleRow(r *row, found *problems) bool {
	for i, f := range s.filters {
		text := r.filtered[i]
		wanted, how := f.match(text)
		if how == otherCase && wanted.closest > otherCase {
			f.leaveOut(text)
			found.add(f.otherSpelling(), place{r.line, text})
			return false
		}
		if f.column == s.groupColumn {
			r.group = wanted.spelling
		}
	}
	return true
}

// absent is the error for a wanted value that no row has, among those that the earlier filters kept.
func (f *filter) absent(text string, earlier []*filter) error {
	rows := "no row"
	for i, other := range earlier {
		joint := " with "
		if i > 0 {
			joint = " and "
		}
		rows += joint + other.String()
	}
	present := f.leftOutValues()
	for _, wanted := range f.wanted {
		if wanted.closest != unlike {
			present = slices.Insert(present, 0, wanted.spelling)
		}
	}
	return fmt.Errorf("%s has %.60q in the column %.60q; the values there include %.40q", rows, text, f.Column, present)
}

func (f *filter) unknownValue() problem {
	return problem{
		what:      fmt.Sprintf("the row has no value for %.60q, so it was left out", f.Column),
		fix:       "if it belongs to the study, the result is wrong",
		isWarning: true,
	}
}

func (f *filter) otherSpelling() problem {
	return problem{
		what:      fmt.Sprintf("the row was left out, though its %.60q differs only in case from one chosen", f.Column),
		fix:       "if it means the same, correct its spelling",
		isWarning: true,
	}
}

// groupOrder returns the names of the two groups in order, or nil if the layout leaves that to the table.
func (s *source) groupOrder() []string {
	if s.layout.Groups == nil {
		return s.layout.Order
	}
	return s.filters[len(s.filters)-1].Values
}

func (s *source) choices() []Choice {
	var choices []Choice
	for _, f := range s.filters {
		choices = append(choices, f.Choice)
	}
	return choices
}
