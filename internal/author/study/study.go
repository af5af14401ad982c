// Package study reads the two groups of a study from a table. [Create] makes a Record of
// them, and [Compare] holds an existing Record against them.
//
// It never guesses at a value, and leaves out only the rows that its caller asks it to. What would
// give a wrong result is an [*Error] that names its lines. What is doubtful but may be right is a warning.
package study

import (
	"slices"

	"github.com/assay/assay/nomue"
)

// MaxSize is the limit on a table's file.
const MaxSize = 64 << 20

const maxObservations = 10_000

// unnamedOutcome is the outcome's label for a wide table, whose columns name only the groups.
const unnamedOutcome = "outcome"

// A Sample is the part of a table that a [Layout] asks for.
type Sample struct {
	// Study has the groups, the units and the outcome's label. The caller states its design.
	nomue.Study
	// Choices says what [Layout.Where] and [Layout.Groups] left out, in that order.
	Choices []Choice

	// observations are the Study's values, and missing the outcomes that [Layout.DropMissing] left out.
	observations, missing []observation
}

// An observation is one outcome, with its row and the name of its group.
type observation struct {
	row     *row
	outcome cell
	group   string
}

// Read returns the sample that a table holds. The warnings may come with an error too, since they may be its cause.
func Read(data []byte, layout Layout) (sample Sample, warnings []string, err error) {
	source, err := open(data, layout)
	if err != nil {
		return Sample{}, nil, err
	}
	var found problems
	sample = source.readSample(&found)
	return sample, slices.Concat(source.reader.Warnings, found.warnings()), found.err()
}

func (s *source) readSample(found *problems) Sample {
	rows, complete := s.readRows(found)
	if !complete {
		return Sample{}
	}
	rows, complete = s.settleFilters(rows, found)
	if !complete {
		return Sample{}
	}
	rows = s.withoutExtraHeaders(rows, found)
	s.parseOutcomes(rows, found)
	rows = s.withoutSummaries(rows, found)
	observations := s.observations(rows, found)
	if len(observations) == 0 {
		if found.err() == nil {
			found.addf("there are no values below the header on line %d", s.reader.Header.Line)
		}
		return Sample{}
	}

	groups := chooseGroups(observations, s.groupOrder(), found)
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
	if s.layout.isWide() && !s.layout.DropMissing {
		rows = withoutEmptyRows(rows, found)
	}
	var observations []observation
	for i := range s.outcomeColumns {
		end := s.endOfColumn(rows, i)
		for j, r := range rows {
			if j < end || r.hasNoOutcome() {
				observations = append(observations, observation{row: r, outcome: r.outcomes[i], group: s.groupOf(r, i)})
			}
		}
	}
	return observations
}

// withoutEmptyRows reports the rows of a wide table that have an id or a note, but neither outcome.
func withoutEmptyRows(rows []*row, found *problems) []*row {
	var filled []*row
	for _, r := range rows {
		if r.hasNoOutcome() {
			found.add(missingOutcome, place{line: r.line})
		} else {
			filled = append(filled, r)
		}
	}
	return filled
}

func (r *row) hasNoOutcome() bool {
	return !slices.ContainsFunc(r.outcomes, func(c cell) bool { return c.text != "" })
}

// endOfColumn returns how many rows an outcome column has. In a wide table, the blanks
// at its end do not count, since one group may be the smaller.
func (s *source) endOfColumn(rows []*row, outcome int) int {
	end := len(rows)
	for s.layout.isWide() && end > 0 && rows[end-1].outcomes[outcome].text == "" {
		end--
	}
	return end
}

// groupOf returns the name of the group to which one of a row's outcomes belongs.
func (s *source) groupOf(r *row, outcome int) string {
	if s.layout.isWide() {
		return s.reader.Header.Cell(s.outcomeColumns[outcome])
	}
	return r.group
}

func (s *source) assemble(groups [2]string, observations []observation) Sample {
	sample := Sample{Study: nomue.Study{Outcome: unnamedOutcome}, Choices: s.choices()}
	if !s.layout.isWide() {
		sample.Outcome = s.reader.Header.Cell(s.outcomeColumns[0])
	}
	var groupIDs, unitIDs idMaker
	for i, name := range groups {
		sample.Groups[i] = nomue.Group{ID: groupIDs.from(name, "group"), Label: name}
	}
	for _, o := range observations {
		i := slices.Index(groups[:], o.group)
		if i < 0 {
			continue
		}
		if o.outcome.isMissing() {
			sample.MissingOutcomes = true
			sample.missing = append(sample.missing, o)
			continue
		}
		sample.observations = append(sample.observations, o)
		sample.Groups[i].Values = append(sample.Groups[i].Values, o.outcome.value)
		if s.layout.Unit != "" {
			sample.Units[i] = append(sample.Units[i], unitIDs.from(o.row.unit, "unit"))
		}
	}
	return sample
}
