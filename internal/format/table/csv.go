package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	sniffSize = 256 << 10
	// maxRowSize keeps an unclosed quote from pulling a whole file into memory.
	maxRowSize = 4 << 20
)

// NewReader finds the header of delimited text, and with it the delimiter. The
// error for a table without one is a [*NoHeaderError].
func NewReader(src io.Reader, isHeader HeaderTest) (*Reader, error) {
	text := bufio.NewReaderSize(transform.NewReader(src, unicode.BOMOverride(transform.Nop)), sniffSize)
	head, err := text.Peek(sniffSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")):
		return nil, errors.New("this is a spreadsheet or an archive, not text; save it as CSV")
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errors.New("this is binary data, or UTF-16 without a byte order mark; save it as CSV in UTF-8")
	}
	crLines := bytes.Count(head, []byte("\r")) > 2*bytes.Count(head, []byte("\n"))

	reader, missing := &Reader{}, &NoHeaderError{}
	for _, delimiter := range []rune{',', ';', '\t', '|'} {
		header, err := findHeader(newDelimited(bytes.NewReader(head), delimiter, crLines).next, isHeader)
		if err != nil && len(err.Likely.Cells) > len(missing.Likely.Cells) {
			missing = err
		}
		if len(header.Cells) > len(reader.Header.Cells) {
			reader = &Reader{Header: header, Delimiter: delimiter, keys: keysOf(header)}
		}
	}
	if reader.Delimiter == 0 {
		return nil, missing
	}
	rows := newDelimited(text, reader.Delimiter, crLines)
	if _, err := findHeader(rows.next, isHeader); err != nil {
		return nil, err
	}
	// A title may hold a stray quote. In data, guessing could merge rows silently.
	rows.csv.LazyQuotes = false
	reader.next = rows.next
	return reader, nil
}

type delimited struct {
	src      io.Reader
	crLines  bool // lines end in a bare CR, as older Mac programs write them
	csv      *csv.Reader
	rowSize  int
	lastLine int
}

func newDelimited(src io.Reader, delimiter rune, crLines bool) *delimited {
	d := &delimited{src: src, crLines: crLines}
	d.csv = csv.NewReader(d)
	d.csv.Comma, d.csv.FieldsPerRecord, d.csv.LazyQuotes = delimiter, -1, true
	d.csv.TrimLeadingSpace = delimiter != '\t'
	return d
}

// Read feeds the CSV parser.
func (d *delimited) Read(p []byte) (int, error) {
	if d.rowSize > maxRowSize {
		return 0, fmt.Errorf("after line %d: a row is longer than the limit of %d MiB; look for a quote that is not closed",
			d.lastLine, maxRowSize>>20)
	}
	n, err := d.src.Read(p)
	d.rowSize += n
	for i := 0; d.crLines && i < n; i++ {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// next returns the next row that is not blank.
func (d *delimited) next() (Row, error) {
	for {
		d.rowSize = 0
		cells, err := d.csv.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return Row{}, fmt.Errorf(`line %d: a double quote is misplaced or not closed; quote the whole value, and write "" for each quote in it`, bad.StartLine)
		} else if err != nil {
			return Row{}, err
		}
		d.lastLine, _ = d.csv.FieldPos(0)
		for i, cell := range cells {
			if !utf8.ValidString(cell) {
				if cells[i], err = charmap.Windows1252.NewDecoder().String(cell); err != nil {
					return Row{}, err
				}
			}
		}
		if cells = tidy(cells); len(cells) > 0 {
			return Row{Line: d.lastLine, Cells: cells}, nil
		}
	}
}
