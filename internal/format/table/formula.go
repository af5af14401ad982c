package table

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// A formula is the text of a formula, with the cell for which it was written.
type formula struct {
	text         string
	sheet        *sheetContext
	line, column int
	// isShared means that other cells use the formula too, with its relative references moved along.
	isShared bool
}

// A sheetContext is what a formula needs to tell its own sheet from others.
type sheetContext struct {
	name   string
	tables map[string]area // by their names in lower case
}

// An area is a block of cells. Its rows count from 1 and its columns from 0, as in a [Row].
type area struct{ top, bottom, left, right int }

func (a area) coversColumn(column int) bool { return a.left <= column && column <= a.right }

var (
	// quotedText matches a text in a formula, which may look like a reference.
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"`) })
	// operand matches an optional sheet and then a word or a range. A bracket after it marks a function.
	operand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:('(?:[^']|'')+'|[\pL\pN_.\[\]]+)!)?([\pL\pN_.$]+(?::[\pL\pN_.$]+)?)(\()?`)
	})
	// tableColumn matches a whole column of a table, such as Trial[gain], and gives both names.
	tableColumn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)([\pL\pN_.]+)\[(?:\[#Data\],)?\[?([^\[\]#@][^\[\]]*)\]`)
	})
	// corner matches one end of a range, such as B2, $B$2 or just B.
	corner = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\$?)([A-Za-z]{1,3})(\$?)(\d*)$`) })
)

// InputsInColumn returns how many cells of its own column, below the header, a cell's formula reads.
// It is 0 for a cell with no formula. A value that is computed from several is a summary of them.
func (r *Reader) InputsInColumn(row Row, column int) int {
	f := row.detail(column).formula
	if f == nil {
		return 0
	}
	if f.readsTableColumn(column, r.Header.Cell(column)) {
		return excelize.TotalRows
	}
	inputs := 0
	for block := range f.references(row.Line, column) {
		if block.coversColumn(column) {
			inputs += max(block.bottom-max(block.top, r.Header.Line+1)+1, 0)
		}
	}
	return inputs
}

// ReadsSeveralRows reports whether a cell's formula reads a range of more than one row of its own sheet.
func (r Row) ReadsSeveralRows(column int) bool {
	f := r.detail(column).formula
	if f == nil {
		return false
	}
	for block := range f.references(r.Line, column) {
		if block.bottom > block.top {
			return true
		}
	}
	return false
}

// readsTableColumn reports whether the formula names the whole of a column, as SUM(Trial[gain]) does.
// A table elsewhere may have a column of the same name, so the table must cover this one.
func (f *formula) readsTableColumn(column int, name string) bool {
	if len(f.sheet.tables) == 0 {
		return false
	}
	for _, match := range tableColumn().FindAllStringSubmatch(f.text, -1) {
		block, isOnSheet := f.sheet.tables[strings.ToLower(match[1])]
		if isOnSheet && block.coversColumn(column) && strings.EqualFold(match[2], name) {
			return true
		}
	}
	return false
}

// references returns the areas of its own sheet that the formula reads when it is in the given cell.
func (f *formula) references(line, column int) map[area]bool {
	var moved offset
	if f.isShared {
		moved = offset{down: line - f.line, right: column - f.column}
	}
	areas := map[area]bool{}
	for _, match := range operand().FindAllStringSubmatch(quotedText().ReplaceAllString(f.text, ""), -1) {
		sheet, reference, isFunction := match[1], match[2], match[3] != ""
		sheet = strings.ReplaceAll(strings.Trim(sheet, "'"), "''", "'")
		if isFunction || sheet != "" && !strings.EqualFold(sheet, f.sheet.name) {
			continue
		}
		if block, ok := moved.parseArea(reference); ok {
			areas[block] = true
		}
	}
	return areas
}

// An offset is how far the relative references of a shared formula move.
type offset struct{ down, right int }

// parseArea reads a reference such as B2, $B$2:$B$9 or B:C.
func parseArea(reference string) (area, bool) { return offset{}.parseArea(reference) }

func (o offset) parseArea(reference string) (area, bool) {
	first, last, isRange := strings.Cut(reference, ":")
	if !isRange {
		last = first
	}
	top, left, firstOK := o.parseCorner(first)
	bottom, right, lastOK := o.parseCorner(last)
	if isRange && top == 0 && bottom == 0 {
		top = 1
		bottom = excelize.TotalRows
	}
	block := area{top: min(top, bottom), bottom: max(top, bottom), left: min(left, right), right: max(left, right)}
	return block, firstOK && lastOK && block.top > 0
}

// parseCorner reads one end of a range. The line is 0 if it names only a column.
func (o offset) parseCorner(text string) (line, column int, ok bool) {
	match := corner().FindStringSubmatch(text)
	if match == nil {
		return 0, 0, false
	}
	column, err := excelize.ColumnNameToNumber(match[2])
	if match[1] != "$" {
		column += o.right
	}
	line, _ = strconv.Atoi(match[4])
	if match[3] != "$" && line > 0 {
		line += o.down
	}
	return line, column - 1, err == nil && line <= excelize.TotalRows
}
