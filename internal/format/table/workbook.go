package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A SheetChoiceError means that several sheets have the header, so the caller must name one.
type SheetChoiceError struct{ Sheets []string }

func (e *SheetChoiceError) Error() string {
	return fmt.Sprintf("the sheets %.40q all have these columns", e.Sheets)
}

// NewWorkbookReader reads the named sheet of an .xlsx file. With no name, it reads the one sheet
// that has the header. Cells give their stored values, not their rounded display: see [Kind].
// A fallback is tried only if no row of any sheet passes the tests before it.
func NewWorkbookReader(data []byte, sheetName string, isHeader HeaderTest, fallbacks ...HeaderTest) (*Reader, error) {
	if err := refuseCompoundFile(data); err != nil {
		return nil, err
	}
	parts, err := openArchive(data)
	if err != nil {
		return nil, notReadable(err)
	}
	if format := parts.otherFormat(); format != "" {
		return nil, fmt.Errorf("this is %s, not an .xlsx workbook; save the table as .xlsx or CSV", format)
	}
	book, err := openWorkbook(parts, sheetName)
	if err != nil {
		return nil, notReadable(err)
	}
	search := book.search(isHeader)
	for _, fallback := range fallbacks {
		// A sheet that cannot be read is the likelier place of the header.
		if search.matching == nil && search.unreadable == nil {
			search = book.search(fallback)
		}
	}
	switch {
	case len(search.matching) > 1:
		return nil, &SheetChoiceError{search.matching}
	case len(search.matching) == 1:
		for _, err := range search.unreadable {
			search.reader.Warnings = append(search.reader.Warnings, fmt.Sprintf("%v, so it was not searched", err))
		}
		search.reader.OtherSheets = search.others
		return search.reader, nil
	case len(search.unreadable) > 0:
		return nil, fmt.Errorf("%w; save it again, or as CSV", search.unreadable[0])
	case sheetName != "" && search.others == nil:
		return nil, fmt.Errorf("the sheet %q is absent or empty; the sheets are %.40q",
			sheetName, book.sheetNames)
	}
	return nil, &search.missing
}

func notReadable(cause error) error {
	return fmt.Errorf("this is not a readable .xlsx workbook (%w); save it as CSV", cause)
}

// A sheetSearch looks for the header in one sheet after another.
type sheetSearch struct {
	book     *workbook
	isHeader HeaderTest

	matching   []string      // the names of the sheets that have the header
	reader     *Reader       // of the last of them
	others     []string      // the names of the sheets that have cells but not the header
	missing    NoHeaderError // about the first of those
	unreadable []error
}

func (w *workbook) search(isHeader HeaderTest) *sheetSearch {
	search := &sheetSearch{book: w, isHeader: isHeader}
	for _, s := range w.sheets {
		search.try(s)
	}
	return search
}

func (search *sheetSearch) try(s sheet) {
	rows, err := search.book.rowsOf(s)
	if err != nil {
		search.unreadable = append(search.unreadable, fmt.Errorf("the sheet %.40q cannot be read (%w)", s.name, err))
		return
	}
	header, above, found := findHeaderBelowTitles(rows.next, search.isHeader)
	if !found {
		search.passOver(s, header)
		return
	}
	search.matching = append(search.matching, s.name)
	search.reader = &Reader{Header: header, AboveHeader: above, Sheet: s.name, keys: keysOf(header.Cells), next: rows.next}
	if visible, _ := search.book.file.GetSheetVisible(s.key); !visible {
		search.reader.Warnings = []string{
			fmt.Sprintf("the sheet %q is hidden; check that it is the one that you mean", s.name),
		}
	}
}

// passOver notes a sheet that lacks the header.
func (search *sheetSearch) passOver(s sheet, widest Row) {
	if widest.Cells == nil {
		return
	}
	if search.others == nil {
		search.missing = NoHeaderError{Likely: widest, Sheet: s.name}
	}
	search.others = append(search.others, s.name)
}

// A workbook is an open .xlsx file. excelize holds all of it in memory, so it needs no closing.
type workbook struct {
	file       *excelize.File
	sheetNames []string
	sheets     []sheet // those that may be read
	dates      dateFormats
	styles     []cellStyle
	// recalculates means that the program which wrote the file left its formulas for a spreadsheet to calculate.
	recalculates bool
}

// A sheet is one worksheet, with its markup or else the reason why it cannot be read.
type sheet struct {
	name   string
	key    string // the name by which excelize knows it
	markup *sheetMarkup
	err    error
}

// openWorkbook opens the sheet with the given name, or all of them if the name is empty.
func openWorkbook(parts *archive, sheetName string) (*workbook, error) {
	sheets, err := scanSheets(parts, sheetName)
	if err != nil {
		return nil, err
	}
	checked, err := parts.repack()
	if err != nil {
		return nil, err
	}
	// With equal limits, excelize never moves a part to a temporary file.
	file, err := excelize.OpenReader(checked,
		excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, err
	}
	book := &workbook{file: file, sheetNames: file.GetSheetList(), sheets: sheets}
	if err := renameOddSheets(file, sheets); err != nil {
		return nil, err
	}
	calculation, err := file.GetCalcProps()
	if err != nil {
		return nil, err
	}
	book.recalculates = calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	book.styles = findStyles(file)
	book.dates, err = findDateFormats(file)
	return book, err
}

// renameOddSheets gives another key to each sheet whose name excelize refuses.
// Some libraries write names that are longer than Excel's 31 characters.
func renameOddSheets(file *excelize.File, sheets []sheet) error {
	file.WorkBook.DefinedNames = nil // unused here, and each renaming would rewrite them all
	for i, s := range sheets {
		if _, err := file.GetSheetIndex(s.name); err == nil {
			continue
		}
		sheets[i].key = fmt.Sprintf("\x00%d", i) // XML cannot hold this, so no other sheet has it
		if err := file.SetSheetName(s.name, sheets[i].key); err != nil {
			return err
		}
	}
	return nil
}

// scanSheets checks the parts that all sheets share, and then scans the wanted sheets.
func scanSheets(parts *archive, wanted string) ([]sheet, error) {
	listed, err := parts.listSheets()
	if err != nil {
		return nil, err
	}
	stringCosts, err := parts.checkSharedParts()
	if err != nil {
		return nil, err
	}
	var sheets []sheet
	for _, entry := range listed {
		if wanted != "" && !strings.EqualFold(entry.name, wanted) {
			continue
		}
		if slices.ContainsFunc(sheets, func(s sheet) bool { return strings.EqualFold(s.name, entry.name) }) {
			return nil, errors.New("two sheets have one name")
		}
		markup, err := scanSheet(parts, entry, stringCosts)
		sheets = append(sheets, sheet{name: entry.name, key: entry.name, markup: markup, err: err})
	}
	return sheets, nil
}
