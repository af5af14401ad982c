package importer

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// A jsonReader cuts JSON text into records before it parses them. So one bad
// record does not hide those after it, and an array need not fit in memory.
type jsonReader struct {
	text   *bufio.Reader
	ignore []string
	line   int
	// err is what ended the text: [io.EOF], or a failure to read it.
	err error
}

func newJSONReader(text *bufio.Reader, ignore []string) *jsonReader {
	return &jsonReader{text: text, ignore: ignore, line: 1}
}

// readLines reads records that follow one another. Each may take several lines.
func (j *jsonReader) readLines(yield func(row) bool) {
	for j.skipSpace() {
		if !j.readRecord(false, yield) {
			return
		}
	}
	if j.failed() {
		yield(row{err: j.err})
	}
}

// readArray reads one array of records.
func (j *jsonReader) readArray(yield func(row) bool) {
	j.take('[')
	for j.skipSpace() && !j.isAt(']') {
		if !j.readRecord(true, yield) {
			return
		}
		if !j.take(',') {
			break
		}
	}
	closed := j.take(']')
	textFollows := j.skipSpace()
	switch {
	case j.failed():
		yield(row{err: j.err})
	case !closed:
		const problem = "the array needs a comma or its closing ] here; the rest was not read"
		yield(row{err: fmt.Errorf("line %d: %s", j.line, problem)})
	case textFollows:
		yield(row{err: fmt.Errorf("line %d: text follows the end of the array; remove it", j.line)})
	}
}

// readRecord yields the next record, and returns false if no more are wanted.
func (j *jsonReader) readRecord(inArray bool, yield func(row) bool) bool {
	line := j.line
	text := j.cutRecord(inArray)
	if j.failed() {
		return true // the record is cut short, and the failure is the thing to report
	}
	return yield(withoutMembers(decodeRow(line, text), j.ignore))
}

func (j *jsonReader) failed() bool { return j.err != nil && !errors.Is(j.err, io.EOF) }

// peek returns the next byte, or false at the end of the text.
func (j *jsonReader) peek() (byte, bool) {
	if j.err != nil {
		return 0, false
	}
	next, err := j.text.Peek(1)
	if err != nil {
		j.err = err
		return 0, false
	}
	return next[0], true
}

func (j *jsonReader) isAt(want byte) bool {
	next, ok := j.peek()
	return ok && next == want
}

// advance passes the byte that peek has returned, and reports whether it ended a line.
func (j *jsonReader) advance() (endedLine bool) {
	b, _ := j.text.ReadByte() // it is in the buffer, so this cannot fail
	endedLine = b == '\n' || b == '\r' && !j.isAt('\n')
	if endedLine {
		j.line++
	}
	return endedLine
}

// skipSpace reports whether anything follows the white space.
func (j *jsonReader) skipSpace() bool {
	for j.isAt(' ') || j.isAt('\t') || j.isAt('\r') || j.isAt('\n') {
		j.advance()
	}
	return j.err == nil
}

// take passes white space and then the byte want, if that is next.
func (j *jsonReader) take(want byte) bool {
	found := j.skipSpace() && j.isAt(want)
	if found {
		j.advance()
	}
	return found
}

// cutRecord returns the text up to the bracket that closes it. Of a record
// that is too large, it keeps one byte more than the limit.
func (j *jsonReader) cutRecord(inArray bool) []byte {
	var text []byte
	var place nesting
	atLineStart := false
	for {
		b, ok := j.peek()
		if !ok {
			return text
		}
		// Outside an array, a { at the start of a line begins a new record even if the last was not closed.
		if !inArray && atLineStart && b == '{' {
			return text
		}
		// A value without brackets, such as 7, ends at a separator.
		isSeparator := b == '\n' || b == '\r' || inArray && (b == ',' || b == ']')
		if isSeparator && len(text) > 0 && place.isOutside() {
			return text
		}

		atLineStart = j.advance()
		if len(text) <= maxRecord {
			text = append(text, b)
		}
		if closed := place.pass(b, atLineStart); closed {
			return text
		}
	}
}

// nesting is a place in JSON text, among its brackets and strings.
type nesting struct {
	depth          int
	inString       bool
	afterBackslash bool
}

func (n *nesting) isOutside() bool { return n.depth == 0 && !n.inString }

// pass moves over one byte, and reports whether it closes the outermost bracket.
func (n *nesting) pass(b byte, endsLine bool) (closed bool) {
	switch {
	case endsLine:
		// No string holds a line end, so a quote that is not closed spoils only its own line.
		n.inString = false
		n.afterBackslash = false
	case n.afterBackslash:
		n.afterBackslash = false
	case n.inString:
		n.afterBackslash = b == '\\'
		n.inString = b != '"'
	case b == '"':
		n.inString = true
	case b == '{' || b == '[':
		n.depth++
	case b == '}' || b == ']':
		n.depth--
		return n.depth <= 0
	}
	return false
}

// decodeRow parses the JSON text of the record that starts at line.
func decodeRow(line int, text []byte) row {
	if len(text) > maxRecord {
		return row{line: line, problems: refusef(tooLarge, "the record is over the limit of %d MiB", maxRecord>>20)}
	}
	object, err := strictjson.Decode(text, record.MaxDepth)
	if err == nil {
		return row{line: line, object: object}
	}
	detail := err.Error()
	if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
		detail = fault.Detail
		// A record that is cut short has its fault at the very end, and is better named by its first line.
		if fault.Offset < len(text) {
			line += fault.Position().Line - 1
		}
	}
	return row{line: line, problems: refusef(notJSON, "not valid JSON: %s", printable.Value(detail))}
}

func withoutMembers(r row, names []string) row {
	if len(names) == 0 || r.object.Kind() != strictjson.Object {
		return r
	}
	var kept objectBuilder
	for name, value := range r.object.Members() {
		if !slices.Contains(names, name.Text()) {
			kept.add(name.Text(), value.Raw())
		}
	}
	return decodeRow(r.line, kept.text())
}

// An objectBuilder writes a JSON object, one member at a time.
type objectBuilder struct{ members []byte }

func (o *objectBuilder) add(name string, json []byte) {
	if len(o.members) > 0 {
		o.members = append(o.members, ',')
	}
	o.members = strictjson.AppendQuote(o.members, []byte(name))
	o.members = append(o.members, ':')
	o.members = append(o.members, json...)
}

func (o *objectBuilder) text() []byte { return slices.Concat([]byte("{"), o.members, []byte("}")) }
