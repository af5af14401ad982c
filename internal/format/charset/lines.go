package charset

import (
	"bufio"
	"errors"
	"io"
	"iter"
)

// Lines yields the lines of a list as they arrive, whether they end in LF, CRLF or a bare CR.
// It leaves out empty lines. A line of more than limit bytes is [bufio.ErrTooLong].
//
// An error is the last thing yielded. The line that it cut short is dropped, since the
// first part of an id may be another id.
func Lines(text io.Reader, limit int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		source := bufio.NewReader(text)
		var line []byte
		for {
			b, err := source.ReadByte()
			atEnd := errors.Is(err, io.EOF)
			switch {
			case err != nil && !atEnd:
				yield("", err)
				return
			case atEnd || b == '\n' || b == '\r':
				if len(line) > 0 && !yield(string(line), nil) || atEnd {
					return
				}
				line = line[:0]
			case len(line) == limit:
				yield("", bufio.ErrTooLong)
				return
			default:
				line = append(line, b)
			}
		}
	}
}
