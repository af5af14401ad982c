package source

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

// A splitter cuts JSON text into records without parsing them, so that one bad
// record does not hide those after it, and an array need not fit in memory.
type splitter struct {
	text *bufio.Reader
	line int
	err  error // what ended the text
}

// readJSON reads an array of records, or records that follow one another.
func readJSON(text *bufio.Reader, isArray bool, options Options, yield func(Row) bool) {
	s := &splitter{text: text, line: 1}
	if isArray {
		s.take('[')
	}
	for s.skipSpace() && (!isArray || !s.isAt(']')) {
		line := s.line
		if !yield(parseRecord(line, s.record(isArray), options.Ignore)) {
			return
		}
		if isArray && !s.take(',') {
			break
		}
	}
	switch closed := isArray && s.take(']'); {
	case s.skipSpace() && closed:
		yield(Row{Err: fmt.Errorf("line %d: text follows the end of the array; remove it", s.line)})
	case s.err != nil && !errors.Is(s.err, io.EOF):
		yield(Row{Err: fmt.Errorf("line %d: %w", s.line, s.err)})
	case isArray && !closed:
		yield(Row{Err: fmt.Errorf("line %d: the array needs a comma or its closing ] here; the rest was not read", s.line)})
	}
}

func (s *splitter) peek() (byte, bool) {
	if s.err != nil {
		return 0, false
	}
	next, err := s.text.Peek(1)
	if s.err = err; err != nil {
		return 0, false
	}
	return next[0], true
}

func (s *splitter) isAt(want byte) bool {
	next, ok := s.peek()
	return ok && next == want
}

func (s *splitter) advance() {
	if b, _ := s.text.ReadByte(); b == '\n' {
		s.line++
	}
}

// skipSpace reports whether anything follows the white space.
func (s *splitter) skipSpace() bool {
	for {
		next, ok := s.peek()
		if !ok || next != ' ' && next != '\t' && next != '\r' && next != '\n' {
			return ok
		}
		s.advance()
	}
}

func (s *splitter) take(want byte) bool {
	found := s.skipSpace() && s.isAt(want)
	if found {
		s.advance()
	}
	return found
}

// record returns the text up to the bracket that closes it, or at most one byte over
// the limit. Outside an array, a { at the start of a line always begins a new record.
func (s *splitter) record(inArray bool) []byte {
	var text []byte
	var previous byte
	depth, inString, escaped := 0, false, false
	for {
		b, ok := s.peek()
		endsBareValue := depth == 0 && !inString && len(text) > 0 && (b == '\n' || inArray && (b == ',' || b == ']'))
		if !ok || endsBareValue || !inArray && previous == '\n' && b == '{' {
			return text
		}
		s.advance()
		if previous = b; len(text) <= maxRecord {
			text = append(text, b)
		}
		switch {
		case inString:
			inString, escaped = b != '\n' && (escaped || b != '"'), b == '\\' && !escaped
		case b == '"':
			inString, escaped = true, false
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			if depth--; depth <= 0 {
				return text
			}
		}
	}
}

func parseRecord(line int, text []byte, ignore []string) Row {
	if len(text) > maxRecord {
		return Row{Err: fmt.Errorf("line %d: the record is over the limit of %d MiB", line, maxRecord>>20)}
	}
	object, err := strictjson.Decode(text, record.MaxDepth)
	if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
		if fault.Offset < len(text) {
			line += fault.Position().Line - 1
		}
		return Row{Err: fmt.Errorf("line %d: not valid JSON: %s", line, printable.Value(fault.Detail))}
	}
	if len(ignore) == 0 || object.Kind() != strictjson.Object {
		return Row{Line: line, Object: object, Err: err}
	}
	var kept objectText
	for name, value := range object.Members() {
		if !slices.Contains(ignore, name.Text()) {
			kept.add(name.Text(), value.Raw())
		}
	}
	return parseRecord(line, kept.close(), nil)
}

// An objectText is a JSON object under construction.
type objectText []byte

func (o *objectText) add(name string, value []byte) {
	*o = append(append(strictjson.AppendQuote(append(*o, ','), []byte(name)), ':'), value...)
}

func (o objectText) close() []byte {
	if len(o) == 0 {
		return []byte("{}")
	}
	o[0] = '{'
	return append(o, '}')
}
