package study

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/table"
)

const (
	// maxLabelColumns is how many of a table's other columns are searched for the labels of summary rows.
	maxLabelColumns = 16
	// maxWideRows is how many rows that are too wide are named before reading stops.
	maxWideRows = 10
	noColumn    = -1
)

// A source is an open table, with the columns that its layout names.
type source struct {
	layout Layout
	reader *table.Reader

	groupColumn, unitColumn int
	outcomeColumns          []int // one in a long table, and two in a wide one
	labelColumns            []int // other columns, which may say what a row is
	filters                 []*filter

	// lastLine and block say where the last row was.
	lastLine, block int
}

// A row holds the cells of a table's row that bear on the study.
type row struct {
	line int
	// block counts the blank gaps above the row.
	block       int
	hidden      bool
	group, unit string
	outcomes    []cell   // by outcome column
	labels      []string // by label column
	filtered    []string // by filter
}

func open(data []byte, layout Layout) (*source, error) {
	studyNames := []string{layout.Group, layout.Outcome}
	if layout.isWide() {
		studyNames = slices.Clone(layout.Columns)
	}
	if layout.Unit != "" {
		studyNames = append(studyNames, layout.Unit)
	}
	names := slices.Clone(studyNames)
	for _, condition := range layout.Where {
		names = append(names, condition.Column)
	}
	reader, err := openTable(data, layout, table.HasColumns(names...))
	if missing, ok := errors.AsType[*table.NoHeaderError](err); ok && missing.Likely.Cells != nil {
		return nil, fmt.Errorf("looked for the columns %q, but %w", names, err)
	}
	if err != nil {
		return nil, err
	}
	columns, err := findColumns(reader, names)
	if err != nil {
		return nil, err
	}

	s := &source{layout: layout, reader: reader, groupColumn: noColumn, unitColumn: noColumn}
	if err := s.assignColumns(columns[:len(studyNames)]); err != nil {
		return nil, err
	}
	if err := s.addFilters(columns[len(studyNames):]); err != nil {
		return nil, err
	}
	s.chooseLabelColumns(columns)
	return s, nil
}

// assignColumns takes the group and the outcome, or a wide table's two outcomes, and then any unit.
func (s *source) assignColumns(columns []int) error {
	for i, column := range columns {
		if slices.Contains(columns[:i], column) {
			name := s.reader.Header.Cell(column)
			return fmt.Errorf("the column %q is named for two purposes; each needs its own", name)
		}
	}
	if s.layout.isWide() {
		s.outcomeColumns = columns[:2]
	} else {
		s.groupColumn = columns[0]
		s.outcomeColumns = columns[1:2]
	}
	if s.layout.Unit != "" {
		s.unitColumn = columns[2]
	}
	return nil
}

// chooseLabelColumns takes the unit's column, and the first few that the layout does not name.
func (s *source) chooseLabelColumns(named []int) {
	for column, name := range s.reader.Header.Cells {
		isOther := !slices.Contains(named, column)
		if column == s.unitColumn || isOther && len(s.labelColumns) < maxLabelColumns {
			s.labelColumns = append(s.labelColumns, column)
		}
		if name == "" && column > slices.Max(named) {
			return // what lies beyond a column with no name is another table, often one of means
		}
	}
}

func openTable(data []byte, layout Layout, isHeader table.HeaderTest) (*table.Reader, error) {
	if table.IsWorkbook(data) {
		return table.NewWorkbookReader(data, layout.Sheet, isHeader)
	}
	if table.IsSpreadsheet(data) {
		return nil, table.ErrSpreadsheet
	}
	// Binary data would otherwise be reported as text in a wrong encoding.
	if isBinary(data, layout.Decoding.Encoding) {
		return nil, table.ErrBinary
	}
	return table.NewReader(charset.NewReader(bytes.NewReader(data), layout.Decoding), isHeader)
}

// isBinary reports whether data starts with zero bytes that neither a mark nor a named encoding accounts for.
func isBinary(data []byte, named charset.Encoding) bool {
	const startSize = 4096
	isMarkedUTF16 := bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF"))
	return named.String() == "" && !isMarkedUTF16 && bytes.Contains(data[:min(len(data), startSize)], []byte{0})
}

func findColumns(reader *table.Reader, names []string) ([]int, error) {
	var columns []int
	for _, name := range names {
		column, err := reader.Column(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// readRows returns the rows below the header, and whether it reached the end of the table.
func (s *source) readRows(found *problems) (rows []*row, complete bool) {
	for wideRows := 0; wideRows < maxWideRows; {
		read, err := s.reader.Next()
		if errors.Is(err, io.EOF) {
			return rows, wideRows == 0 || len(rows) > 0
		}
		if err != nil {
			found.addError(err)
			if _, isWide := errors.AsType[*table.WideRowError](err); !isWide {
				break
			}
			wideRows++
			continue
		}
		s.countGap(read.Line)
		if s.isOnlyScratchwork(read) {
			continue
		}
		filtered, passes := s.screen(read, found)
		if !passes {
			continue
		}
		if len(rows) == maxObservations {
			found.addf("line %d: a Record holds at most %d observations", read.Line, maxObservations)
			break
		}
		s.warnOfSplitNumbers(read, found)
		rows = append(rows, s.newRow(read, filtered, found))
	}
	return nil, false
}

// countGap starts a new block if there are blank rows above this line.
func (s *source) countGap(line int) {
	if line > s.lastLine+1 {
		s.block++
	}
	s.lastLine = line
}

// isOnlyScratchwork reports whether a row has nothing but uncalculated formulas, outside the study's columns.
func (s *source) isOnlyScratchwork(read table.Row) bool {
	for column, text := range read.Cells {
		isUsed := column == s.groupColumn || column == s.unitColumn || slices.Contains(s.outcomeColumns, column)
		if text != "" && (isUsed || read.Kind(column) != table.Uncalculated) {
			return false
		}
	}
	return true
}

func (s *source) newRow(read table.Row, filtered []string, found *problems) *row {
	r := &row{
		line:     read.Line,
		block:    s.block,
		hidden:   read.Hidden,
		filtered: filtered,
		group:    nameIn(read, s.groupColumn, found),
		unit:     nameIn(read, s.unitColumn, found),
	}
	for _, column := range s.outcomeColumns {
		r.outcomes = append(r.outcomes, cell{
			place:            place{read.Line, read.Cell(column)},
			kind:             read.Kind(column),
			hasFormula:       read.HasFormula(column),
			inputs:           s.reader.InputsInColumn(read, column),
			readsSeveralRows: read.ReadsSeveralRows(column),
			isTotal:          read.IsTotal(column),
			isStruck:         read.Value(column).IsStruck,
			isMerged:         read.MergedIn(column) != "",
		})
	}
	for _, column := range s.labelColumns {
		r.labels = append(r.labels, shownIn(read, column))
	}
	return r
}

// shownIn returns the text that a spreadsheet shows over a cell, which may be that of a merged cell above.
func shownIn(read table.Row, column int) string {
	if text := read.Cell(column); text != "" {
		return text
	}
	return read.MergedIn(column)
}

// nameIn returns the name of a group or a unit.
func nameIn(read table.Row, column int, found *problems) string {
	name := nfc.String(shownIn(read, column))
	switch read.Kind(column) {
	case table.Uncalculated:
		found.add(uncalculated, place{read.Line, name})
	case table.ErrorValue:
		found.add(errorValue, place{read.Line, name})
	}
	return name
}
