package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// isHeader wants several known names, so that a title such as "Issuer; Example Institute" is passed over.
func isHeader(keys []string) bool {
	members := record.AllMembers()
	known := 0
	for _, key := range keys {
		if slices.Contains(members, key) {
			known++
		}
	}
	hasTellingName := slices.Contains(keys, "kind") ||
		slices.Contains(keys, "status") || slices.Contains(keys, "verdict")
	return known >= 3 || known == 2 && hasTellingName
}

func hasHeader(head []byte) bool {
	_, err := table.NewReader(bytes.NewReader(head), isHeader)
	return err == nil
}

// readTable yields the record in each row of delimited text.
func readTable(text io.Reader, options Options, yield func(row) bool) {
	reader, err := table.NewReader(text, isHeader)
	if _, ok := errors.AsType[*table.NoHeaderError](err); ok {
		const advice = "a table needs a header with names such as kind, id and status, and JSON starts with { or ["
		err = fmt.Errorf("%w; %s", err, advice)
	}
	if err != nil {
		yield(row{err: err})
		return
	}
	columns, problems := mapColumns(reader, options.Ignore)
	if problems != nil {
		yield(row{line: reader.Header.Line, problems: problems})
		return
	}

	sheet := &sheet{reader: reader, columns: columns, endColumns: endColumnsOf(columns), options: options}
	for _, above := range reader.AboveHeader {
		if sheet.isRecord(above) && !yield(sheet.refuseAboveHeader(above)) {
			return
		}
	}
	for {
		next := sheet.nextRow()
		if errors.Is(next.err, io.EOF) || !yield(next) || next.err != nil {
			return
		}
	}
}

// A column says what to make of the cells below one name of the header.
type column struct {
	// member is empty if the column has no name.
	member  string
	ignored bool
}

// mapColumns finds the member that each column gives.
func mapColumns(reader *table.Reader, ignore []string) ([]column, record.Problems) {
	members := record.AllMembers()
	columns := make([]column, len(reader.Keys()))
	var unknown []string
	for i, key := range reader.Keys() {
		isNamed := func(name string) bool { return table.Key(name) == key }
		switch {
		case record.IsComputed(key) || slices.ContainsFunc(ignore, isNamed):
			columns[i].ignored = true
		case key == "":
			// A column without a name is a problem only in a row that has something in it.
		case !slices.Contains(members, key):
			unknown = append(unknown, `"`+printable.Value(reader.Header.Cells[i])+`"`)
		case slices.Contains(columns[:i], column{member: key}):
			return nil, refusef(repeatedColumn, "several columns are named %s; remove all but one", key)
		default:
			columns[i].member = key
		}
	}
	if unknown != nil {
		names := strings.Join(unknown[:min(len(unknown), record.MaxProblems)], " or ")
		if more := len(unknown) - record.MaxProblems; more > 0 {
			names += fmt.Sprintf(", and %d more names are unknown", more)
		}
		return nil, refusef(UnknownColumn, "no kind of record has a member named %s", names)
	}
	return columns, nil
}

// A sheet is a table whose header has been understood.
type sheet struct {
	reader  *table.Reader
	columns []column
	// endColumns are the members among the columns that can end validity.
	endColumns []string
	options    Options
	// sharedWidth is the number of cells that every row so far has had.
	// It is 0 before the first row, and widthsDiffer once two rows have differed.
	sharedWidth int
}

// isRecord tells a record from a title or a note, by whether it could be imported.
func (s *sheet) isRecord(cells table.Row) bool {
	if len(cells.Cells) > len(s.columns) {
		return false
	}
	_, problems := s.convert(cells).parse(s.options.Kind, time.Now())
	return problems == nil
}

// refuseAboveHeader keeps a record, which may be a revocation, from being passed over as a title.
// Sorting a sheet together with its header leaves records there.
func (s *sheet) refuseAboveHeader(cells table.Row) row {
	problems := refusef(aboveHeader, "%s, which is on line %d; move the header to the top",
		aboveHeader, s.reader.Header.Line)
	return row{line: cells.Line, problems: problems}
}

// nextRow returns a row whose error is [io.EOF] after the last one.
func (s *sheet) nextRow() row {
	cells, err := s.reader.Next()
	if wide, ok := errors.AsType[*table.WideRowError](err); ok {
		// A notice names the line itself.
		text := strings.TrimPrefix(wide.Error(), fmt.Sprintf("line %d: ", wide.Line))
		return row{line: wide.Line, problems: refusef(tooManyCells, "%s", text)}
	} else if err != nil {
		return row{err: err}
	}
	converted := s.convert(cells)
	s.checkShortRow(cells, &converted)
	s.checkLongRow(cells, &converted)
	s.checkJoinedRows(cells, &converted)
	return converted
}

// convert makes a JSON object of a row's cells. An empty cell gives no member.
func (s *sheet) convert(cells table.Row) row {
	var object objectBuilder
	var problems record.Problems
	for i, cell := range cells.Cells {
		if len(problems) >= record.MaxProblems {
			break
		}
		column := s.columns[i]
		if cell == "" || column.ignored {
			continue
		}
		if column.member == "" {
			fault := faultWithFix(UnnamedColumn, "give it one")
			problems = append(problems, fault.in(fmt.Sprintf("column %d", i+1), cell))
			continue
		}
		json, fault := convertCell(column.member, cell, s.options.DateOrder)
		if fault != nil {
			problems = append(problems, fault.in(column.member, cell))
			continue
		}
		object.add(column.member, json)
	}
	converted := decodeRow(cells.Line, object.text())
	if converted.problems == nil {
		converted.problems = problems
	}
	return converted
}
