package table

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A sheetScanner builds a sheetMarkup from the sheet's XML tokens.
type sheetScanner struct {
	markup      sheetMarkup
	context     *sheetContext
	stringCosts []int
	// cost is the size of the sheet as plain text, so far.
	cost int

	afterData bool // the rows have ended
	row       rowMarkup
	column    int          // of the last cell, from 1
	cell      *scannedCell // nil between cells
	shared    map[string]*formula
}

// A scannedCell is the cell that the scanner is in.
type scannedCell struct {
	cellType string
	style    int
	meter    textMeter
	element  string // the innermost open element, or "" after one has closed

	value, formulaText []byte
	formulaTag         xml.StartElement
	hasValueTag        bool
	hasInlineText      bool
}

// scanSheet returns a sheet's markup, and approves the sheet if it is within the limits.
func scanSheet(parts *archive, entry sheetEntry, stringCosts []int) (*sheetMarkup, error) {
	s := sheetScanner{
		context:     &sheetContext{name: entry.name, tables: map[string]area{}},
		stringCosts: stringCosts,
		shared:      map[string]*formula{},
	}
	err := parts.walk(entry.part, func(token xml.Token) error {
		if s.cost > parts.cellText.left {
			return parts.cellText.exceeded
		}
		return s.visit(token)
	})
	if err != nil && s.row.line > 0 {
		return nil, fmt.Errorf("at row %d: %w", s.row.line, err)
	}
	if err != nil {
		return nil, err
	}
	if err := s.addTables(parts, entry.part); err != nil {
		return nil, err
	}
	s.clipSpans()
	if err := parts.cellText.spend(s.cost); err != nil {
		return nil, err
	}
	parts.approve(entry.part)
	return &s.markup, nil
}

func (s *sheetScanner) visit(token xml.Token) error {
	if s.cell != nil {
		return s.visitInCell(token)
	}
	switch token := token.(type) {
	case xml.StartElement:
		switch name := token.Name.Local; {
		case name == "row" && !s.afterData:
			return s.startRow(token)
		case name == "c" && !s.afterData:
			return s.startCell(token)
		case name == "mergeCell":
			s.addSpan(mergedSpan, attribute(token, "ref"))
		}
	case xml.EndElement:
		if token.Name.Local == "sheetData" {
			s.afterData = true
		}
	}
	return nil
}

func (s *sheetScanner) startRow(tag xml.StartElement) error {
	line := s.row.line + 1
	if number := attribute(tag, "r"); number != "" {
		line, _ = strconv.Atoi(number)
	}
	if line <= s.row.line || line > excelize.TotalRows {
		return errors.New("the next row's number is out of order or out of range")
	}
	hidden, _ := strconv.ParseBool(attribute(tag, "hidden"))
	s.row = rowMarkup{line: line, hidden: hidden || attribute(tag, "ht") == "0"}
	s.column = 0
	return nil
}

func (s *sheetScanner) startCell(tag xml.StartElement) (err error) {
	column := s.column + 1
	if name := attribute(tag, "r"); name != "" {
		column, _, err = excelize.CellNameToCoordinates(name)
	}
	if err != nil || column <= s.column || s.row.line == 0 {
		return errors.New("a cell is out of order or out of range")
	}
	style, err := strconv.Atoi(cmp.Or(attribute(tag, "s"), "0"))
	if err != nil {
		return errors.New("a cell's style is not a number")
	}
	s.column = column
	s.cell = &scannedCell{cellType: attribute(tag, "t"), style: style}
	return nil
}

func (s *sheetScanner) visitInCell(token xml.Token) error {
	cell := s.cell
	switch token := token.(type) {
	case xml.StartElement:
		if cell.element == "v" {
			return errors.New("a cell's value is not plain text")
		}
		cell.element = token.Name.Local
		switch cell.element {
		case "v":
			cell.hasValueTag = true
			cell.value = nil
		case "f":
			cell.formulaTag = token
		case "is":
			cell.hasInlineText = true
		case "c", "row":
			return errors.New("a cell is not closed")
		}
	case xml.CharData:
		switch cell.element {
		case "v":
			cell.value = append(cell.value, token...)
		case "f":
			cell.formulaText = append(cell.formulaText, token...)
		}
	case xml.EndElement:
		cell.element = ""
		if token.Name.Local == "c" {
			s.cell = nil
			return s.endCell(cell)
		}
	}
	return cell.meter.add(token)
}

// endCell notes a cell that has a value or a formula, and counts its cost.
func (s *sheetScanner) endCell(cell *scannedCell) error {
	noted := cellMarkup{
		formula:   s.formulaOf(cell),
		style:     int32(cell.style),
		column:    int16(s.column - 1),
		kind:      kindOfType(cell.cellType),
		hasResult: len(cell.value) > 0 || cell.hasInlineText || cell.hasValueTag && cell.cellType == "str",
	}
	if !noted.hasResult && noted.formula == nil {
		return nil
	}
	if s.column > maxColumns {
		return fmt.Errorf("a cell lies beyond the limit of %d columns", maxColumns)
	}
	s.cost += cell.meter.cost()
	if cell.cellType == "s" && len(cell.value) > 0 {
		index, err := strconv.Atoi(strings.TrimSpace(string(cell.value)))
		if err != nil || index < 0 || index >= len(s.stringCosts) {
			return errors.New("a cell names a shared string that is absent")
		}
		s.cost += s.stringCosts[index]
	}
	s.addCell(noted)
	return nil
}

func (s *sheetScanner) addCell(cell cellMarkup) {
	rows := s.markup.rows
	if len(rows) == 0 || rows[len(rows)-1].line != s.row.line {
		s.markup.rows = append(rows, s.row)
	}
	row := &s.markup.rows[len(s.markup.rows)-1]
	// The empty cells before this one each cost a byte, as their commas would.
	s.cost += s.column - row.width()
	row.cells = append(row.cells, cell)
}

func kindOfType(cellType string) Kind {
	switch cellType {
	case "", "n":
		return Number
	case "d":
		return Date
	case "b":
		return Boolean
	case "e":
		return ErrorValue
	}
	return Text
}

// formulaOf returns the cell's formula, or nil. Of the cells that share a formula, only the first has its text.
func (s *sheetScanner) formulaOf(cell *scannedCell) *formula {
	tag := cell.formulaTag
	if tag.Name.Local == "" {
		return nil
	}
	s.cost += costOfNote
	own := &formula{text: string(cell.formulaText), sheet: s.context, line: s.row.line, column: s.column - 1}
	switch attribute(tag, "t") {
	case "array":
		s.addSpan(arraySpan, attribute(tag, "ref"))
	case "shared":
		id := attribute(tag, "si")
		if first := s.shared[id]; first != nil && own.text == "" {
			s.cost += len(first.text)
			return first
		}
		own.isShared = true
		s.shared[id] = own
	}
	return own
}
