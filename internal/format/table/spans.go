package table

import (
	"cmp"
	"encoding/xml"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A span is a block of cells that have something in common.
type span struct {
	area
	kind spanKind
}

type spanKind int

const (
	mergedSpan spanKind = iota
	arraySpan           // one array formula, which only the first cell holds
	totalsSpan          // the totals row of a table
)

// lastFilled is the last column whose cells get something from the span. Merged text is only passed downwards.
func (s span) lastFilled() int {
	if s.kind == mergedSpan {
		return min(s.left, s.right)
	}
	return s.right
}

func (s *sheetScanner) addSpan(kind spanKind, reference string) {
	if block, ok := parseArea(reference); ok {
		s.cost += costOfNote
		s.markup.spans = append(s.markup.spans, span{block, kind})
	}
}

func (s *sheetScanner) addTables(parts *archive, sheetPart string) error {
	links, err := parts.linksFrom(sheetPart)
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.kind != "table" {
			continue
		}
		tables, err := parts.find(link.target, "table")
		if err != nil {
			return err
		}
		for _, table := range tables {
			s.addTable(table)
		}
	}
	return nil
}

func (s *sheetScanner) addTable(tag xml.StartElement) {
	block, ok := parseArea(attribute(tag, "ref"))
	if !ok {
		return
	}
	s.context.tables[strings.ToLower(attribute(tag, "displayName"))] = block
	if totalsRows, _ := strconv.Atoi(attribute(tag, "totalsRowCount")); totalsRows > 0 {
		block.top = block.bottom
		s.markup.spans = append(s.markup.spans, span{block, totalsSpan})
	}
}

// clipSpans cuts the spans down to the cells that matter, counts their cost, and sorts them.
func (s *sheetScanner) clipSpans() {
	lastLine := 0
	if rows := s.markup.rows; len(rows) > 0 {
		lastLine = rows[len(rows)-1].line
	}
	for i := range s.markup.spans {
		span := &s.markup.spans[i]
		span.bottom = min(span.bottom, lastLine)
		span.right = min(span.right, maxColumns-1)
		height := max(span.bottom-span.top+1, 0)
		// Filling the span may also add empty cells to its left.
		perRow := span.left + costOfSpannedCell*max(span.lastFilled()-span.left+1, 0)
		s.cost = int(min(int64(s.cost)+int64(height)*int64(perRow), maxUnpacked+1))
	}
	slices.SortStableFunc(s.markup.spans, func(a, b span) int { return cmp.Compare(a.top, b.top) })
}

// An openSpan is a span that the rows have reached, with the content of its first cell.
type openSpan struct {
	span
	text   string
	detail cellDetail
}

// applySpans passes on to a row's cells what they get from the spans that cover them.
func (s *sheetRows) applySpans(row *Row) {
	for len(s.spans) > 0 && s.spans[0].top <= row.Line {
		opened := openSpan{span: s.spans[0]}
		s.spans = s.spans[1:]
		if opened.top == row.Line {
			opened.text = row.Cell(opened.left)
			opened.detail = row.detail(opened.left)
		}
		s.open = append(s.open, opened)
	}
	s.open = slices.DeleteFunc(s.open, func(o openSpan) bool { return o.bottom < row.Line })
	if len(s.open) == 0 {
		return
	}

	details := map[int]cellDetail{}
	for _, detail := range row.details {
		details[detail.column] = detail
	}
	for _, o := range s.open {
		if o.kind == mergedSpan && o.right > o.left {
			row.mergedAcross = append(row.mergedAcross, o.area)
		}
		for column := o.left; column <= o.lastFilled(); column++ {
			detail := details[column]
			detail.column = column
			details[column] = o.cover(row, detail)
		}
	}
	row.details = slices.SortedFunc(maps.Values(details), func(a, b cellDetail) int {
		return cmp.Compare(a.column, b.column)
	})
}

// cover returns the detail of one of the row's cells, as the span changes it.
func (o openSpan) cover(row *Row, detail cellDetail) cellDetail {
	switch o.kind {
	case totalsSpan:
		detail.isTotal = true
	case mergedSpan:
		if row.Line > o.top && o.detail.kind != Uncalculated {
			detail.mergedIn = new(o.detail.value(o.text, o.top))
		}
	case arraySpan:
		detail.formula = o.detail.formula
		if o.detail.kind == Uncalculated {
			detail.kind = Uncalculated
			for len(row.Cells) <= detail.column {
				row.Cells = append(row.Cells, "")
			}
			row.Cells[detail.column] = o.text
		}
	}
	return detail
}
