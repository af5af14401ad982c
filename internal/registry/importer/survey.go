package importer

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/sys/printable"
)

const (
	// maxSamples is how many different values of a column are kept, and maxSampleLength how much of each.
	maxSamples      = 32
	maxSampleLength = 60
)

// A survey notes what each column of a table holds. It informs warnings and suggestions, and never a record.
type survey struct {
	rows    int
	columns []columnSurvey
}

type columnSurvey struct {
	// filled counts the rows that have a value.
	filled int
	// samples are the first different values.
	samples []string
	// denial is the first value that says no, as "Withdrawn" does, and denialLine is its line.
	denial     string
	denialLine int
}

func newSurvey(columns int) *survey { return &survey{columns: make([]columnSurvey, columns)} }

func (v *survey) add(cells table.Row) {
	v.rows++
	for i, cell := range cells.Cells {
		if cell == "" {
			continue
		}
		column := &v.columns[i]
		column.filled++
		cell = printable.Cut(cell, maxSampleLength)
		if slices.Contains(column.samples, cell) {
			continue
		}
		if len(column.samples) < maxSamples {
			column.samples = append(column.samples, strings.Clone(cell))
		}
		if column.denial == "" && denies(cell) {
			column.denial = strings.Clone(cell)
			column.denialLine = cells.Line
		}
	}
}

// surveyRest reads a table that will not be imported. Its one revoked record may be in the last row.
func (s *sheet) surveyRest() {
	for {
		cells, err := s.reader.Next()
		if _, isWide := errors.AsType[*table.WideRowError](err); isWide {
			continue
		}
		if err != nil {
			return
		}
		if !isMarkedAsTotals(cells) && !s.seemsTotals(cells) {
			s.survey.add(cells)
		}
	}
}

// all reports whether every sample passes a test. That is so in an empty column.
func (c columnSurvey) all(test func(string) bool) bool {
	return !slices.ContainsFunc(c.samples, func(sample string) bool { return !test(sample) })
}

// examples quotes the first few values.
func (c columnSurvey) examples() string {
	const shown = 5
	text := `"` + strings.Join(c.samples[:min(len(c.samples), shown)], `", "`) + `"`
	if len(c.samples) > shown {
		text += " and more"
	}
	return text
}
