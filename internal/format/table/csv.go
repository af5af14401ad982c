package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	// sampleSize is how much text is searched for the header.
	sampleSize = 256 << 10
	// maxRowSize keeps an unclosed quote from pulling a whole file into memory.
	maxRowSize = 4 << 20
	// maxRowDelimiters bounds a row's memory, since an empty cell takes far more room there than in the file.
	maxRowDelimiters = 250_000
)

// The errors for content that is not delimited text.
var (
	ErrSpreadsheet = errors.New("this is a spreadsheet or an archive, not text; save it as CSV")
	ErrBinary      = errors.New("this is binary data, or UTF-16 without a byte order mark; save it as CSV in UTF-8")
)

// NewReader finds the header of delimited UTF-8 text, and with it the delimiter. The
// error for a table without one is a [*NoHeaderError]. A fallback is tried only if no row passes the tests before it.
func NewReader(src io.Reader, isHeader HeaderTest, fallbacks ...HeaderTest) (*Reader, error) {
	text := bufio.NewReaderSize(src, sampleSize)
	sample, err := text.Peek(sampleSize)
	switch {
	case IsSpreadsheet(sample):
		return nil, ErrSpreadsheet
	case bytes.IndexByte(sample, 0) >= 0:
		return nil, ErrBinary
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	}
	form, err := findDialect(sample, isHeader)
	for _, fallback := range fallbacks {
		if err != nil {
			isHeader = fallback
			form, err = findDialect(sample, isHeader)
		}
	}
	if err != nil {
		return nil, err
	}
	rowNames := findRowNames(sample, form, isHeader)

	rows := newDelimited(text, form)
	header, above, found := findHeaderBelowTitles(rows.next, isHeader)
	if !found {
		return nil, &NoHeaderError{Likely: header}
	}
	// A title may hold a stray quote. In the data, guessing at one could join two rows silently.
	rows.csv.LazyQuotes = false

	reader := &Reader{
		Header:                header,
		AboveHeader:           above,
		Delimiter:             form.delimiter,
		MayHaveRowNames:       rowNames == possibleRowNames,
		keys:                  keysOf(header.Cells),
		next:                  rows.next,
		wideBecauseOfRowNames: rowNames == likelyRowNames,
	}
	if rowNames == certainRowNames {
		reader.addRowNameColumn()
	}
	return reader, nil
}

// A dialect is how a text marks its cells and lines.
type dialect struct {
	delimiter rune
	crLines   bool // lines end in a bare CR, as older Mac programs write them
}

// findDialect chooses the delimiter that gives the widest header.
func findDialect(sample []byte, isHeader HeaderTest) (dialect, error) {
	crLines := bytes.Count(sample, []byte("\r")) > 2*bytes.Count(sample, []byte("\n"))
	var best dialect
	var bestWidth int
	var missing NoHeaderError
	for _, delimiter := range []rune{',', ';', '\t', '|'} {
		form := dialect{delimiter, crLines}
		row, found := findHeader(newDelimited(bytes.NewReader(sample), form).next, isHeader)
		if found && len(row.Cells) > bestWidth {
			best = form
			bestWidth = len(row.Cells)
		}
		if !found && len(row.Cells) > len(missing.Likely.Cells) {
			missing.Likely = row
		}
	}
	if bestWidth > 0 {
		return best, nil
	}

	// R's write.table separates by spaces. That is safe to read only when it also quotes its text.
	spaces := dialect{' ', crLines}
	rows := newDelimited(bytes.NewReader(sample), spaces)
	_, missing.spaced = findHeader(rows.next, isHeader)
	if missing.spaced && isQuotedAtBothEnds(rows.lastRowIn(sample)) {
		return spaces, nil
	}
	return dialect{}, &missing
}

// A delimited reads rows from text. It is also the CSV parser's source, which lets it bound each row.
type delimited struct {
	dialect
	src io.Reader
	csv *csv.Reader

	// What the parser has taken in for the row that it is reading.
	rowSize, rowDelimiters int
	// Where the last row starts.
	lastLine   int
	lastOffset int64
}

func newDelimited(src io.Reader, form dialect) *delimited {
	d := &delimited{dialect: form, src: src}
	d.csv = csv.NewReader(d)
	d.csv.Comma = form.delimiter
	d.csv.FieldsPerRecord = -1
	d.csv.LazyQuotes = true
	// Where the delimiter is itself white space, trimming would swallow empty cells.
	d.csv.TrimLeadingSpace = !isPadding(form.delimiter)
	return d
}

// Read feeds the CSV parser.
func (d *delimited) Read(p []byte) (int, error) {
	if d.rowSize > maxRowSize || d.rowDelimiters > maxRowDelimiters {
		return 0, fmt.Errorf(
			"after line %d: a row is longer than the limit of %d MiB or %d cells; look for a quote that is not closed",
			d.lastLine, maxRowSize>>20, maxRowDelimiters)
	}
	n, err := d.src.Read(p)
	d.rowSize += n
	d.rowDelimiters += bytes.Count(p[:n], []byte{byte(d.delimiter)})
	if d.crLines {
		for i, c := range p[:n] {
			if c == '\r' {
				p[i] = '\n'
			}
		}
	}
	return n, err
}

// next returns the next row that is not blank.
func (d *delimited) next() (Row, error) {
	for {
		d.rowSize = 0
		d.rowDelimiters = 0
		d.lastOffset = d.csv.InputOffset()
		cells, err := d.csv.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return Row{}, fmt.Errorf("line %d: a double quote is misplaced or not closed; "+
				`quote the whole value, and write "" for each quote in it`, bad.StartLine)
		}
		if err != nil {
			return Row{}, err
		}
		d.lastLine, _ = d.csv.FieldPos(0)
		for i, cell := range cells {
			cells[i] = Trim(cell)
		}
		if filled := dropTrailingBlanks(cells); len(filled) > 0 {
			return Row{Line: d.lastLine, Cells: slices.Clip(filled), Width: len(cells)}, nil
		}
	}
}

// lastRowIn returns the last row as it is written in text, which must be what d reads.
func (d *delimited) lastRowIn(text []byte) []byte {
	return bytes.Trim(text[d.lastOffset:d.csv.InputOffset()], "\r\n")
}

func isQuotedAtBothEnds(row []byte) bool {
	return bytes.HasPrefix(row, []byte(`"`)) && bytes.HasSuffix(row, []byte(`"`))
}
