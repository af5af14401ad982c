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
)

func hasHeader(head []byte, options Options) bool {
	isHeader, _ := headerTests(options)
	_, err := table.NewReader(bytes.NewReader(head), isHeader)
	return err == nil
}

// readDelimited yields the record in each row of delimited text.
func readDelimited(text io.Reader, options Options, yield func(row) bool) {
	isHeader, fallbacks := headerTests(options)
	reader, err := table.NewReader(text, isHeader, fallbacks...)
	if err != nil {
		yield(refuseTable(err, options))
		return
	}
	readTable(reader, options, yield)
}

// refuseTable reports a table that cannot be opened.
func refuseTable(err error, options Options) row {
	missing, lacksHeader := errors.AsType[*table.NoHeaderError](err)
	if !lacksHeader || missing.Likely.Cells == nil {
		return row{err: err}
	}
	advice := "a table needs a header with names such as kind, id and status"
	if missing.Sheet == "" {
		advice += ", and JSON starts with { or ["
	}
	suggestion := suggestBlindly(missing.Likely, options)
	return row{err: fmt.Errorf("%w; %s", err, advice), remarks: &remarks{suggestion: suggestion}}
}

// A sheet is a table whose header has been found.
type sheet struct {
	*plan
	reader *table.Reader
	// survey is nil unless something may have to be said about the columns' values.
	survey *survey
	// sharedWidth is the number of cells that every row so far has had.
	// It is 0 before the first row, and widthsDiffer once two rows have differed.
	sharedWidth int
	// dateForms are by column, in a workbook.
	dateForms map[int]dateForms
	// totalsLines are the rows that a workbook marks as totals.
	totalsLines []int
}

// readTable yields the record in each row, and then remarks on the whole table.
func readTable(reader *table.Reader, options Options, yield func(row) bool) {
	s := &sheet{plan: newPlan(reader, options), reader: reader, dateForms: map[int]dateForms{}}
	if s.mayNotFit() || options.IgnoreUnmapped || !options.Mapping.isEmpty() {
		s.survey = newSurvey(len(s.keys))
	}
	if s.problems != nil {
		s.surveyRest()
		yield(row{line: reader.Header.Line, problems: s.problems, remarks: &remarks{suggestion: s.suggest()}})
		return
	}

	for _, above := range reader.AboveHeader {
		if s.isRecord(above) && !yield(s.refuseAboveHeader(above)) {
			return
		}
	}
	for {
		next := s.nextRow()
		if errors.Is(next.err, io.EOF) {
			break
		}
		if !yield(next) || next.err != nil {
			return
		}
	}
	last := remarks{warnings: slices.Concat(s.workbookWarnings(), s.leftOutWarnings())}
	if s.mayNotFit() {
		last.suggestion = s.suggest()
	}
	yield(row{problems: s.checkConstantYes(), remarks: &last})
}

func (s *sheet) isWorkbook() bool { return s.reader.Delimiter == 0 }

// isRecord tells a record from a title or a note, by whether it could be imported.
func (s *sheet) isRecord(cells table.Row) bool {
	// Constants can make a whole record of a title.
	if len(cells.Cells) > len(s.keys) || s.isLoneCell(cells) {
		return false
	}
	_, problems := s.convert(cells).parse(s.options.Kind, time.Now())
	return problems == nil
}

// refuseAboveHeader keeps a record, which may be a revocation, from being passed over as a title.
// Sorting a sheet together with its header leaves records there.
func (s *sheet) refuseAboveHeader(cells table.Row) row {
	problems := refusef(aboveHeader, "%s, which is on %s %d; move the header to the top",
		aboveHeader, lineWord(s.reader.Sheet), s.header.Line)
	return row{line: cells.Line, problems: problems}
}

// nextRow returns a row whose error is [io.EOF] after the last one.
func (s *sheet) nextRow() row {
	cells, err := s.reader.Next()
	for err == nil && s.isWorkbook() && isMarkedAsTotals(cells) {
		s.totalsLines = append(s.totalsLines, cells.Line)
		cells, err = s.reader.Next()
	}
	if wide, ok := errors.AsType[*table.WideRowError](err); ok {
		// A notice names the line itself.
		text := strings.TrimPrefix(wide.Error(), fmt.Sprintf("line %d: ", wide.Line))
		return row{line: wide.Line, problems: refusef(tooManyCells, "%s", text)}
	} else if err != nil {
		return row{err: err}
	}
	// In text under plain headers, the rules for records refuse a row of totals anyway.
	if (s.isWorkbook() || s.survey != nil) && s.seemsTotals(cells) {
		return row{line: cells.Line, problems: refusef(totalsRow, "%s; delete it", totalsRow)}
	}
	if s.survey != nil {
		s.survey.add(cells)
	}

	converted := s.convert(cells)
	s.checkLoneCell(cells, &converted)
	if s.isWorkbook() {
		s.checkWorkbookRow(cells, &converted)
		return converted
	}
	s.checkShortRow(cells, &converted)
	s.checkLongRow(cells, &converted)
	s.checkJoinedRows(cells, &converted)
	return converted
}

// convert makes a JSON object of a row's cells and the constants. An empty cell gives no member.
func (s *sheet) convert(cells table.Row) row {
	object := objectBuilder{members: slices.Clone(s.options.Mapping.constantJSON.members)}
	var found findings
	for _, f := range s.fields {
		text := s.textOf(f, cells, &found)
		if text == "" {
			continue
		}
		json, fault := convertCell(f.member, text, s.options.DateOrder)
		if fault != nil {
			found.problems = append(found.problems, s.locate(fault.in(f.member, text), cells.Line, f.columns[0]))
			continue
		}
		object.add(f.member, json)
	}
	for _, column := range s.unnamed {
		if cell := cells.Cell(column); cell != "" && len(found.problems) < record.MaxProblems {
			problem := faultWithFix(UnnamedColumn, "give it one").in(s.nameOf(column), cell)
			found.problems = append(found.problems, s.locate(problem, cells.Line, column))
		}
	}
	converted := decodeRow(cells.Line, object.text())
	converted.doubts = found.doubts
	if converted.problems == nil {
		converted.problems = found.problems
	}
	return converted
}

// findings are what is wrong with a row's cells, and what is doubtful.
type findings struct{ problems, doubts record.Problems }

// textOf joins a field's cells, and passes over the empty ones. It returns "" if one cannot be used.
func (s *sheet) textOf(f field, cells table.Row, found *findings) string {
	if len(f.columns) == 1 {
		return s.cellText(f, cells, f.columns[0], found)
	}
	problemsBefore := len(found.problems)
	var parts []string
	for _, column := range f.columns {
		if part := s.cellText(f, cells, column, found); part != "" {
			parts = append(parts, part)
		}
	}
	switch {
	case len(found.problems) > problemsBefore || parts == nil:
		return ""
	case f.member == "assessed_skills":
		// With a separator at the end too, a comma never splits an item, however few columns are filled.
		return strings.Join(parts, ";") + ";"
	}
	return strings.Join(parts, " ")
}

func (s *sheet) cellText(f field, cells table.Row, column int, found *findings) string {
	if s.isWorkbook() {
		return s.workbookText(f, cells, column, found)
	}
	return cells.Cell(column)
}

// locate adds the name of a workbook's cell to a problem.
func (s *sheet) locate(problem record.Problem, line, column int) record.Problem {
	if s.isWorkbook() {
		problem.Text = "in " + table.CellName(line, column) + ", " + problem.Text
	}
	return problem
}
