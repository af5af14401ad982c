package importer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

const (
	// maxRecord is the size of the largest record, in bytes.
	maxRecord = 1 << 20
	// headSize is how many bytes of a file are looked at to tell its format.
	headSize = 64 << 10
)

// A row is one record of a file, as a JSON object.
type row struct {
	// line is where the record starts.
	line int
	// object does not exist if the record could not be read at all. It lacks a table's cells that have problems.
	object   strictjson.Value
	problems record.Problems
	// doubts are warnings, which do not keep the record from being stored.
	doubts record.Problems
	// err means that the file cannot be read further. It names its own line.
	err error
	// sheet is set in a workbook.
	sheet string
	// remarks are set in a table's last row, which holds no record.
	remarks *remarks
}

// remarks are about a whole table.
type remarks struct {
	warnings record.Problems
	// suggestion is set if other options may suit the header better.
	suggestion *Suggestion
}

// The errors for options that do not apply to a file's format.
var (
	ErrNotATable    = errors.New("this is JSON, which names its own members, and only a table's columns can be mapped")
	ErrNotAWorkbook = errors.New("this is not a workbook, so it has no sheets")
)

var errMarkup = errors.New("this is HTML or XML, as some programs write under the name .xls; " +
	"open it in a spreadsheet, and save it as .xlsx or CSV")

// parse applies the rules for records to a row, and returns all that is wrong with it.
func (r row) parse(defaultKind record.Kind, now time.Time) (record.Item, record.Problems) {
	if !r.object.Exists() {
		return record.Item{}, r.problems
	}
	item, broken := record.ParseItem(r.object, defaultKind, now)
	problems := r.problems
	for _, problem := range broken {
		// A cell that could not be read is not in the object, and must not be called missing as well.
		sameMember := func(earlier record.Problem) bool { return earlier.Member == problem.Member }
		if !slices.ContainsFunc(r.problems, sameMember) {
			problems = append(problems, problem)
		}
	}
	return item, problems
}

// readRows yields each record of a file. It goes on after a bad one wherever it can find the next.
func readRows(file io.Reader, options Options) iter.Seq[row] {
	return func(yield func(row) bool) {
		raw := bufio.NewReader(file)
		start, err := raw.Peek(raw.Size())
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			yield(row{err: err})
		case table.IsSpreadsheet(start):
			readWorkbook(raw, options, yield)
		case isBinary(start, options.Text.Encoding):
			yield(row{err: table.ErrBinary})
		case options.Sheet != "":
			yield(row{err: ErrNotAWorkbook})
		default:
			readText(raw, options, yield)
		}
	}
}

func readText(raw io.Reader, options Options, yield func(row) bool) {
	text := bufio.NewReaderSize(charset.NewReader(raw, options.Text), headSize)
	head, err := text.Peek(headSize)
	isWholeFile := errors.Is(err, io.EOF)
	if err != nil && !isWholeFile {
		yield(row{err: err})
		return
	}
	head = bytes.TrimSpace(head)
	isArray := startsArray(head)
	isJSON := isArray || startsJSONLines(head, options)
	switch {
	case len(head) == 0 && isWholeFile:
		return
	case isJSON && (!options.Mapping.isEmpty() || options.IgnoreUnmapped):
		yield(row{err: ErrNotATable})
	case isArray:
		newJSONReader(text, options.Ignore).readArray(yield)
	case isJSON:
		newJSONReader(text, options.Ignore).readLines(yield)
	case startsMarkup(head) && !hasHeader(head, options):
		yield(row{err: errMarkup})
	default:
		readDelimited(text, options, yield)
	}
}

// isBinary tells binary data from text. Decoding it would blame the encoding.
func isBinary(start []byte, named charset.Encoding) bool {
	// UTF-16 is the only text that has zero bytes.
	isUTF16 := strings.HasPrefix(named.String(), "utf-16") ||
		bytes.HasPrefix(start, []byte("\xFF\xFE")) || bytes.HasPrefix(start, []byte("\xFE\xFF"))
	return !isUTF16 && bytes.IndexByte(start, 0) >= 0
}

func startsMarkup(head []byte) bool {
	return slices.ContainsFunc([]string{"<?xml", "<!doctype", "<html", "<table", "<meta"}, func(tag string) bool {
		return len(head) >= len(tag) && bytes.EqualFold(head[:len(tag)], []byte(tag))
	})
}

// startsArray tells an array of records from a table with a title such as [Draft].
func startsArray(head []byte) bool {
	inside, hasBracket := bytes.CutPrefix(head, []byte("["))
	inside = bytes.TrimSpace(inside)
	return hasBracket && (len(inside) == 0 || inside[0] == '{' || inside[0] == ']')
}

// startsJSONLines also accepts a file whose first line is bad, so that the line can be named.
func startsJSONLines(head []byte, options Options) bool {
	if bytes.HasPrefix(head, []byte("{")) {
		return true
	}
	// In a table, such a line would be part of a cell that holds JSON.
	return bytes.Contains(head, []byte("\n{\"")) && !hasHeader(head, options)
}
