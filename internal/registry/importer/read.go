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
}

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
		if err := refuseNonText(raw, options.Text.Encoding); err != nil {
			yield(row{err: err})
			return
		}
		text := bufio.NewReaderSize(charset.NewReader(raw, options.Text), headSize)
		head, err := text.Peek(headSize)
		isWholeFile := errors.Is(err, io.EOF)
		if err != nil && !isWholeFile {
			yield(row{err: err})
			return
		}
		head = bytes.TrimSpace(head)
		switch {
		case len(head) == 0 && isWholeFile:
			return
		case startsArray(head):
			newJSONReader(text, options.Ignore).readArray(yield)
		case startsJSONLines(head):
			newJSONReader(text, options.Ignore).readLines(yield)
		default:
			readTable(text, options, yield)
		}
	}
}

// refuseNonText names a workbook or binary data as such. Decoding it would blame the encoding.
func refuseNonText(file *bufio.Reader, named charset.Encoding) error {
	start, err := file.Peek(file.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	// UTF-16 is the only text that has zero bytes.
	isUTF16 := strings.HasPrefix(named.String(), "utf-16") ||
		bytes.HasPrefix(start, []byte("\xFF\xFE")) || bytes.HasPrefix(start, []byte("\xFE\xFF"))
	switch {
	case table.IsSpreadsheet(start):
		return table.ErrSpreadsheet
	case !isUTF16 && bytes.IndexByte(start, 0) >= 0:
		return table.ErrBinary
	}
	return nil
}

// startsArray tells an array of records from a table with a title such as [Draft].
func startsArray(head []byte) bool {
	inside, hasBracket := bytes.CutPrefix(head, []byte("["))
	inside = bytes.TrimSpace(inside)
	return hasBracket && (len(inside) == 0 || inside[0] == '{' || inside[0] == ']')
}

// startsJSONLines also accepts a file whose first line is bad, so that the line can be named.
func startsJSONLines(head []byte) bool {
	if bytes.HasPrefix(head, []byte("{")) {
		return true
	}
	// In a table, such a line would be part of a cell that holds JSON.
	return bytes.Contains(head, []byte("\n{\"")) && !hasHeader(head)
}
