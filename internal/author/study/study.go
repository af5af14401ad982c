// Package study reads the two groups of a study from a table. It never guesses at
// a value and never drops a row: whatever is doubtful is an error that names its lines.
package study

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/nomue"
)

// MaxSize is the limit on a table's file.
const MaxSize = 64 << 20

const maxObservations = 10_000

// A Layout says where a table keeps a study.
type Layout struct {
	// Either Group and Outcome name a column each, or Columns names one for each group.
	Group, Outcome string
	Columns        []string
	// Unit may name a column of ids.
	Unit string
	// Order may name the two groups. Otherwise they are taken as they first appear.
	Order []string
	// Decimal is '.' or ',', or 0 to tell from the numbers.
	Decimal rune
	Sheet   string
}

// An observation is one outcome with its group and unit, all still as text.
type observation struct {
	outcome     cell
	group, unit string
}

// Read returns the study's groups, units and outcome label. The caller states its design.
func Read(data []byte, layout Layout) (nomue.Study, error) {
	names := layout.Columns
	if names == nil {
		names = []string{layout.Group, layout.Outcome}
	}
	if layout.Unit != "" {
		names = append(slices.Clip(names), layout.Unit)
	}
	reader, columns, err := open(data, layout.Sheet, names)
	if err != nil {
		return nomue.Study{}, err
	}
	var found problems
	observations, err := readRows(reader, columns, layout.Columns != nil, &found)
	if err != nil {
		return nomue.Study{}, err
	}

	var outcomes []cell
	for _, o := range observations {
		outcomes = append(outcomes, o.outcome)
	}
	n := notation{layout.Decimal, true}
	if layout.Decimal == 0 {
		var usual rune
		if reader.Delimiter == ',' {
			usual = '.' // where commas part the cells, a point is a decimal point
		}
		n = inferNotation(outcomes, usual, &found)
	}
	groups := chooseGroups(observations, layout.Order, &found)
	study := nomue.Study{Outcome: "outcome"}
	if layout.Columns == nil {
		study.Outcome = reader.Header.Cell(columns[1])
	}
	var groupIDs, unitIDs idMaker
	for i, name := range groups {
		study.Groups[i] = nomue.Group{ID: groupIDs.from(name, "group"), Label: name}
	}
	if layout.Unit != "" {
		checkUnits(observations, &found)
	}
	for _, o := range observations {
		value := n.read(o.outcome, &found)
		if i := slices.Index(groups[:], o.group); i >= 0 {
			if study.Groups[i].Values = append(study.Groups[i].Values, value); layout.Unit != "" {
				study.Units[i] = append(study.Units[i], unitIDs.from(o.unit, "unit"))
			}
		}
	}
	return study, found.err()
}

func open(data []byte, sheet string, names []string) (reader *table.Reader, columns []int, err error) {
	if table.IsWorkbook(data) {
		reader, err = table.NewWorkbookReader(data, sheet, table.HasColumns(names...))
	} else {
		reader, err = table.NewReader(bytes.NewReader(data), table.HasColumns(names...))
	}
	if missing, ok := errors.AsType[*table.NoHeaderError](err); ok && missing.Likely.Cells != nil {
		return nil, nil, fmt.Errorf("looked for the columns %q, but %w", names, err)
	} else if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		column, err := reader.Column(name)
		if err != nil {
			return nil, nil, err
		}
		if slices.Contains(columns, column) {
			return nil, nil, fmt.Errorf("the column %q is named for two purposes; each needs its own", name)
		}
		columns = append(columns, column)
	}
	return reader, columns, nil
}

// readRows takes the columns of group, outcome and unit; or if wide, those of the two groups and the unit.
func readRows(reader *table.Reader, columns []int, wide bool, found *problems) ([]observation, error) {
	columns = append(columns, -1) // there may be no unit
	var lists [2][]observation
	for rows, tooWide := 0, 0; ; rows++ {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if _, ok := errors.AsType[*table.WideRowError](err); ok && tooWide < 10 {
			tooWide++
			found.general(err.Error())
			continue
		} else if err != nil {
			found.general(err.Error())
			return nil, found.err()
		}
		if rows == maxObservations {
			return nil, fmt.Errorf("line %d: a Record holds at most %d observations", row.Line, maxObservations)
		}
		text := func(role int) string { return nfc.String(row.Cell(columns[role])) }
		outcome := func(role int) cell { return cell{row.Line, text(role), slices.Contains(row.Numbers, columns[role])} }
		if !wide {
			lists[0] = append(lists[0], observation{outcome(1), text(0), text(2)})
			continue
		}
		// With no group column to give them away, these rows would pass for data or for padding.
		if label := row.Cells[0]; slices.Contains([]string{"total", "sum", "mean", "average", "median", "sd", "stdev", "variance", "count"}, table.Key(strings.TrimRight(label, ":"))) {
			found.add(summaryRow, cell{line: row.Line, text: label})
		} else if text(0) == "" && text(1) == "" {
			found.add(missingOutcome, cell{line: row.Line})
			continue
		}
		for i := range lists {
			lists[i] = append(lists[i], observation{outcome(i), reader.Header.Cell(columns[i]), text(2)})
		}
	}
	// One group's column may end before the other's.
	for i := range lists {
		for wide && len(lists[i]) > 0 && lists[i][len(lists[i])-1].outcome.text == "" {
			lists[i] = lists[i][:len(lists[i])-1]
		}
	}
	if len(lists[0])+len(lists[1]) == 0 {
		return nil, cmp.Or(found.err(), fmt.Errorf("there are no values below the header on line %d", reader.Header.Line))
	}
	return slices.Concat(lists[:]...), nil
}

func checkUnits(observations []observation, found *problems) {
	counts := map[string]int{}
	for _, o := range observations {
		counts[o.unit]++
	}
	// Sorted, so that the lines of one unit are named together.
	for _, o := range slices.SortedStableFunc(slices.Values(observations), func(a, b observation) int { return cmp.Compare(a.unit, b.unit) }) {
		if o.unit == "" {
			found.add(missingUnit, cell{line: o.outcome.line})
		} else if counts[o.unit] > 1 {
			found.add(repeatedUnit, cell{line: o.outcome.line, text: o.unit})
		}
	}
}
