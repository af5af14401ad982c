// Package source streams the records of an import as JSON objects, whether the file
// is JSON Lines, a JSON array or a table.
package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
)

// maxRecord is the size of the largest record, in bytes.
const maxRecord = 1 << 20

// A Row is one record and the line on which it starts, or else a problem. The
// problem names its own line, and is safe to print.
type Row struct {
	Line   int
	Object strictjson.Value
	Err    error
	// unread are a table's members that Err is about. Object then holds the others.
	unread []string
}

// Item reads the row's record. The error names the line, and all that is wrong in it.
func (r Row) Item(defaultKind record.Kind, now time.Time) (record.Item, error) {
	if r.Err != nil && r.unread == nil {
		return record.Item{}, r.Err
	}
	item, err := record.ParseItem(r.Object, defaultKind, now)
	if r.Err == nil && err != nil {
		return item, fmt.Errorf("line %d: %w", r.Line, err)
	}
	others, _ := errors.AsType[record.Problems](err)
	others = slices.DeleteFunc(others, func(problem string) bool {
		member, _, _ := strings.Cut(problem, " ")
		return slices.Contains(r.unread, member)
	})
	if len(others) > 0 {
		return item, fmt.Errorf("%w; %w", r.Err, others)
	}
	return item, r.Err
}

// Options settle what a file leaves open.
type Options struct {
	// DateOrder reads a table's dates such as 01/02/2026.
	DateOrder DateOrder
	// Ignore names members or columns to leave out.
	Ignore []string
	// Text says how to turn the file's bytes into text.
	Text charset.Options
}

// Rows yields each record of src. It goes on after a bad one wherever it can find the next.
func Rows(src io.Reader, options Options) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		const sniffSize = 64 << 10
		text := bufio.NewReaderSize(charset.NewReader(src, options.Text), sniffSize)
		head, err := text.Peek(sniffSize)
		if err != nil && !errors.Is(err, io.EOF) {
			yield(Row{Err: err})
			return
		}
		head = bytes.TrimSpace(head)
		inArray, isArray := bytes.CutPrefix(head, []byte("["))
		inArray = bytes.TrimSpace(inArray)
		switch {
		case len(head) == 0 && err != nil:
		case isArray && (len(inArray) == 0 || inArray[0] == '{' || inArray[0] == ']'): // not a title such as [Draft]
			readJSON(text, true, options, yield)
		case bytes.HasPrefix(head, []byte("{")) || bytes.Contains(head, []byte("\n{\"")) && !hasHeader(head): // its first line is bad
			readJSON(text, false, options, yield)
		default:
			readTable(text, options, yield)
		}
	}
}
