package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A small archive can unpack to a huge one, so the whole workbook has limits.
const (
	maxUnpacked = 48 << 20
	maxSheets   = 256
	maxColumns  = 2048
)

// IsWorkbook reports whether data starts as an .xlsx file does.
func IsWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// NewWorkbookReader reads the one sheet of an .xlsx file that has the header, or the
// named sheet. Cells give their stored values, not their rounded display.
func NewWorkbookReader(data []byte, sheet string, isHeader HeaderTest) (*Reader, error) {
	book, err := openWorkbook(data)
	if err != nil {
		return nil, fmt.Errorf("this is not a readable .xlsx workbook (%w); save it as CSV", err)
	}
	if len(book.Sheets) > maxSheets {
		return nil, fmt.Errorf("the workbook has more than the limit of %d sheets; save the one you need as CSV", maxSheets)
	}
	var reader *Reader
	var names, matching []string
	missing := &NoHeaderError{}
	for _, s := range book.Sheets {
		if names = append(names, s.Name); sheet != "" && !strings.EqualFold(s.Name, sheet) {
			continue
		}
		next, err := book.rows(s.ID)
		if err != nil {
			return nil, fmt.Errorf("the sheet %q cannot be read (%w); save it as CSV", s.Name, err)
		}
		if header, err := findHeader(next, isHeader); err == nil {
			reader, matching = &Reader{Header: header, keys: keysOf(header), next: next}, append(matching, s.Name)
		} else if missing.Likely.Cells == nil {
			missing = err
		}
	}
	switch {
	case len(matching) > 1:
		return nil, fmt.Errorf("the sheets %q all have these columns; choose one with --sheet", matching)
	case reader == nil && sheet != "" && missing.Likely.Cells == nil:
		return nil, fmt.Errorf("the sheet %q is absent or empty; the sheets are %q", sheet, names)
	case reader == nil:
		return nil, missing
	}
	return reader, nil
}

type workbook struct {
	Sheets []struct {
		Name string `xml:"name,attr"`
		ID   string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Relationships []struct {
		ID     string `xml:"Id,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
	Strings []richText `xml:"si"`
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`

	archive     *zip.Reader
	unpacked    int64
	dateFormats map[int]bool
}

// richText is a string that may come in runs.
type richText string

func (t *richText) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	var parts struct {
		Text string   `xml:"t"`
		Runs []string `xml:"r>t"`
	}
	err := decoder.DecodeElement(&parts, &start)
	*t = richText(parts.Text + strings.Join(parts.Runs, ""))
	return err
}

func openWorkbook(data []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	book := &workbook{archive: archive, dateFormats: map[int]bool{}}
	for i, name := range []string{"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml", "xl/styles.xml"} {
		part, err := book.open(name)
		if err == nil {
			err = part.Decode(book)
		}
		if optional := i >= 2; err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
	}
	for _, id := range []int{14, 15, 16, 17, 18, 19, 20, 21, 22, 45, 46, 47} {
		book.dateFormats[id] = true
	}
	literals := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	for _, format := range book.Formats {
		book.dateFormats[format.ID] = strings.ContainsAny(literals.ReplaceAllString(format.Code, ""), "dmyhsDMYHS")
	}
	return book, nil
}

func (w *workbook) open(name string) (*xml.Decoder, error) {
	part, err := w.archive.Open(name)
	if err != nil {
		return nil, err
	}
	// The archive reader refuses a part that is longer than it claims.
	info, err := part.Stat()
	if err != nil || info.Size() < 0 || info.Size() > maxUnpacked-w.unpacked {
		return nil, fmt.Errorf("it unpacks to more than the limit of %d MiB", maxUnpacked>>20)
	}
	w.unpacked += info.Size()
	return xml.NewDecoder(part), nil
}

type sheetCell struct {
	Place  string   `xml:"r,attr"`
	Type   string   `xml:"t,attr"`
	Style  int      `xml:"s,attr"`
	Value  string   `xml:"v"`
	Inline richText `xml:"is"`
}

// rows streams a sheet's rows that are not blank.
func (w *workbook) rows(id string) (func() (Row, error), error) {
	name := ""
	for _, relationship := range w.Relationships {
		if target, absolute := strings.CutPrefix(relationship.Target, "/"); relationship.ID == id && absolute {
			name = target
		} else if relationship.ID == id {
			name = path.Join("xl", target)
		}
	}
	part, err := w.open(name)
	line := 0
	return func() (Row, error) {
		for {
			row, err := w.nextRow(part, line+1)
			if errors.Is(err, io.EOF) {
				return Row{}, io.EOF
			} else if err != nil {
				return Row{}, fmt.Errorf("after row %d: the sheet cannot be read (%w); save it again, or as CSV", line, err)
			}
			if line, row.Cells = row.Line, tidy(row.Cells); len(row.Cells) > 0 {
				return row, nil
			}
		}
	}, err
}

// nextRow reads cell by cell, so that only cells with content take memory.
func (w *workbook) nextRow(part *xml.Decoder, line int) (Row, error) {
	row, column := Row{Line: line}, 0
	for {
		token, err := part.Token()
		if end, ok := token.(xml.EndElement); err != nil || ok && end.Name.Local == "row" {
			return row, err
		}
		start, _ := token.(xml.StartElement)
		for _, attribute := range start.Attr {
			if number, _ := strconv.Atoi(attribute.Value); start.Name.Local == "row" && attribute.Name.Local == "r" {
				row.Line = max(line, number)
			}
		}
		if start.Name.Local != "c" {
			continue
		}
		var cell sheetCell
		if err := part.DecodeElement(&cell, &start); err != nil {
			return row, err
		}
		named := 0
		for _, letter := range strings.TrimRight(cell.Place, "0123456789") {
			named = min(26*named+int(letter&0x1F), maxColumns+1)
		}
		column = max(column+1, named)
		text, isNumber := w.content(cell)
		if text == "" {
			continue
		} else if column > maxColumns {
			return row, fmt.Errorf("a cell lies beyond the limit of %d columns", maxColumns)
		}
		row.Cells = append(append(row.Cells, make([]string, column-1-len(row.Cells))...), text)
		if isNumber {
			row.Numbers = append(row.Numbers, column-1)
		}
	}
}

func (w *workbook) content(cell sheetCell) (text string, isNumber bool) {
	text = cell.Value + string(cell.Inline)
	switch index, err := strconv.Atoi(text); {
	case text == "":
	case cell.Type == "s" && err == nil && index >= 0 && index < len(w.Strings):
		return string(w.Strings[index]), false
	case cell.Type == "s":
		return "#REF!", false
	case cell.Type == "b":
		return strings.ToUpper(strconv.FormatBool(text == "1")), false
	case cell.Type != "" && cell.Type != "n":
	case cell.Style >= 0 && cell.Style < len(w.Styles) && w.dateFormats[w.Styles[cell.Style].Format]:
		return "a date (" + text + ")", false // a spreadsheet turns 1.5 into 1 May, which must not pass for a number
	default:
		return text, true
	}
	return text, false
}
