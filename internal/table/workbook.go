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

// maxPartSize bounds each unpacked part of a workbook, since a small archive can hold a huge one.
const maxPartSize = 64 << 20

// IsWorkbook reports whether data starts as an .xlsx file does.
func IsWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// NewWorkbookReader reads the one sheet of an .xlsx file that has the header, or the
// named sheet. Cells give their stored values, not their rounded display.
func NewWorkbookReader(data []byte, sheet string, isHeader HeaderTest) (*Reader, error) {
	book, err := openWorkbook(data)
	if err != nil {
		return nil, fmt.Errorf("this is not a readable .xlsx workbook (%w); save it as CSV", err)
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
	dateFormats map[int]bool
}

type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return t.Text + strings.Join(t.Runs, "") }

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
	if info, err := part.Stat(); err != nil || info.Size() < 0 || info.Size() > maxPartSize {
		return nil, fmt.Errorf("%s unpacks to more than the limit of %d MiB", name, maxPartSize>>20)
	}
	return xml.NewDecoder(part), nil
}

type sheetRow struct {
	Number int `xml:"r,attr"`
	Cells  []struct {
		Place  string   `xml:"r,attr"`
		Type   string   `xml:"t,attr"`
		Style  int      `xml:"s,attr"`
		Value  string   `xml:"v"`
		Inline richText `xml:"is"`
	} `xml:"c"`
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
			token, err := part.Token()
			var row sheetRow
			if start, ok := token.(xml.StartElement); ok && start.Name.Local == "row" {
				err = part.DecodeElement(&row, &start)
				line = max(line+1, row.Number)
			}
			if errors.Is(err, io.EOF) {
				return Row{}, io.EOF
			} else if err != nil {
				return Row{}, fmt.Errorf("after row %d: the sheet is damaged (%w); save it again, or as CSV", line, err)
			}
			if cells := tidy(w.cells(row)); len(cells) > 0 {
				return Row{line, cells}, nil
			}
		}
	}, err
}

func (w *workbook) cells(row sheetRow) (cells []string) {
	const maxColumns = 16384
	for _, cell := range row.Cells {
		column := 0
		for _, letter := range strings.TrimRight(cell.Place, "0123456789") {
			column = min(26*column+int(letter&0x1F), maxColumns)
		}
		cells = append(cells, make([]string, max(column-1-len(cells), 0))...)
		text := cell.Value + cell.Inline.String()
		switch index, err := strconv.Atoi(text); {
		case cell.Type == "s" && err == nil && index >= 0 && index < len(w.Strings):
			text = w.Strings[index].String()
		case cell.Type == "s":
			text = "#REF!"
		case cell.Type == "b":
			text = strings.ToUpper(strconv.FormatBool(text == "1"))
		case (cell.Type == "" || cell.Type == "n") && text != "" && cell.Style >= 0 && cell.Style < len(w.Styles) && w.dateFormats[w.Styles[cell.Style].Format]:
			text = "a date (" + text + ")" // a spreadsheet turns 1.5 into 1 May, which must not pass for a number
		}
		cells = append(cells, strings.ToValidUTF8(text, "\uFFFD"))
	}
	return cells
}
