package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/npcwire"
)

// listedLines yields the lines of a list of subjects that are not blank. Errors and warnings call the list name.
func (a *app) listedLines(list io.Reader, name string, encoding *encodingFlag) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		text := charset.NewReader(list, a.decoding(encoding, name))
		for line, err := range charset.Lines(text, npcwire.MaxRequest) {
			if errors.Is(err, bufio.ErrTooLong) {
				err = fmt.Errorf("%w; give one subject a line, of at most %d MiB", err, npcwire.MaxRequest>>20)
			}
			if err != nil {
				yield("", fmt.Errorf("%s: %w", name, err))
				return
			}
			if npcwire.Trim(line) != "" && !yield(line, nil) {
				return
			}
		}
	}
}
