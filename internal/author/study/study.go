// Package study reads the two groups of a study from a table.
//
// It never guesses at a value and never drops a row. What would give a wrong result is
// an [*Error] that names its lines. What is doubtful but may be right is a warning.
package study

import (
	"slices"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/nomue"
)

// MaxSize is the limit on a table's file.
const MaxSize = 64 << 20

const maxObservations = 10_000

// A Layout says where and how a table keeps a study.
type Layout struct {
	// In a long table, Group and Outcome name a column each.
	Group, Outcome string
	// In a wide table, Columns names one column for each group.
	Columns []string
	// Unit may name a column of ids.
	Unit string
	// Order may name the two groups. Otherwise they are taken as they first appear.
	Order []string
	// Decimal is '.' or ',', or 0 to tell from the numbers.
	Decimal rune
	// Sheet may name the sheet of a workbook.
	Sheet string
	// Decoding says how to read a table that is text.
	Decoding charset.Options
}

func (l Layout) isWide() bool { return l.Columns != nil }

// An observation is one outcome, with its row and the name of its group.
type observation struct {
	row     *row
	outcome cell
	group   string
}

// Read returns the study's groups, units and outcome label. The caller states its design.
// The warnings may come with an error too, since they may be its cause.
func Read(data []byte, layout Layout) (study nomue.Study, warnings []string, err error) {
	source, err := open(data, layout)
	if err != nil {
		return nomue.Study{}, nil, err
	}
	var found problems
	study = source.readStudy(&found)
	return study, slices.Concat(source.reader.Warnings, found.warnings()), found.err()
}

func (s *source) readStudy(found *problems) nomue.Study {
	rows, complete := s.readRows(found)
	if !complete {
		return nomue.Study{}
	}
	rows = s.withoutExtraHeaders(rows, found)
	s.parseOutcomes(rows, found)
	rows = s.withoutSummaries(rows, found)
	observations := s.observations(rows, found)
	if len(observations) == 0 {
		if found.err() == nil {
			found.addf("there are no values below the header on line %d", s.reader.Header.Line)
		}
		return nomue.Study{}
	}

	groups := chooseGroups(observations, s.layout.Order, found)
	if s.layout.Unit != "" {
		checkUnits(observations, found)
	}
	s.checkOutcomes(observations, found)
	s.checkRowNames(rows, found)
	warnOfHiddenRows(rows, found)
	warnOfMissingCodes(observations, found)
	return s.assemble(groups, observations)
}

// observations lists the outcomes in the table's order. A wide table's go column by column.
func (s *source) observations(rows []*row, found *problems) []observation {
	if s.layout.isWide() {
		rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool {
			isEmpty := r.outcomes[0].text == "" && r.outcomes[1].text == ""
			if isEmpty {
				found.add(missingOutcome, place{line: r.line})
			}
			return isEmpty
		})
	}
	var observations []observation
	for i := range s.outcomeColumns {
		for _, r := range s.rowsOfColumn(rows, i) {
			observations = append(observations, observation{row: r, outcome: r.outcomes[i], group: s.groupOf(r, i)})
		}
	}
	return observations
}

// rowsOfColumn leaves out the blanks at the end of a wide table's column, since one group may be the smaller.
func (s *source) rowsOfColumn(rows []*row, outcome int) []*row {
	for s.layout.isWide() && len(rows) > 0 && rows[len(rows)-1].outcomes[outcome].text == "" {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// groupOf returns the name of the group to which one of a row's outcomes belongs.
func (s *source) groupOf(r *row, outcome int) string {
	if s.layout.isWide() {
		return s.reader.Header.Cell(s.outcomeColumns[outcome])
	}
	return r.group
}

func (s *source) assemble(groups [2]string, observations []observation) nomue.Study {
	study := nomue.Study{Outcome: "outcome"}
	if !s.layout.isWide() {
		study.Outcome = s.reader.Header.Cell(s.outcomeColumns[0])
	}
	var groupIDs, unitIDs idMaker
	for i, name := range groups {
		study.Groups[i] = nomue.Group{ID: groupIDs.from(name, "group"), Label: name}
	}
	for _, o := range observations {
		i := slices.Index(groups[:], o.group)
		if i < 0 {
			continue
		}
		study.Groups[i].Values = append(study.Groups[i].Values, o.outcome.value)
		if s.layout.Unit != "" {
			study.Units[i] = append(study.Units[i], unitIDs.from(o.row.unit, "unit"))
		}
	}
	return study
}
