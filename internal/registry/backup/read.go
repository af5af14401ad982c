package backup

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/assay/assay/internal/registry/store"
)

// Check reads a whole backup, and returns its header if no byte is changed or missing.
func Check(ctx context.Context, file io.ReaderAt) (Header, error) {
	return read(ctx, file, func([]byte) error { return nil })
}

// Read gives a backup's tables to a destination. Damage may only show at the
// end of the file, so the destination must keep nothing if there is an error.
func Read(ctx context.Context, file io.ReaderAt, destination store.Destination) (Header, error) {
	var table store.Table
	return read(ctx, file, func(line []byte) (err error) {
		if line[0] == '[' {
			row, err := parseRow(line, table)
			if err != nil {
				return err
			}
			return destination.AddRow(ctx, row)
		}
		table, err = parseTable(line)
		if err != nil {
			return err
		}
		return destination.StartTable(ctx, table)
	})
}

// read checks the first and the last line, and gives each line between them to visit.
func read(ctx context.Context, file io.ReaderAt, visit func(line []byte) error) (header Header, err error) {
	if !StartsAsBackup(file) {
		return header, ErrNotBackup
	}
	lines := bufio.NewScanner(io.NewSectionReader(file, 0, math.MaxInt64))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	lines.Split(splitAfterNewline)
	digest := sha256.New()
	for number := 1; lines.Scan() && ctx.Err() == nil; number++ {
		line := lines.Bytes()
		switch {
		case number == 1:
			header, err = parseHeader(line)
		case bytes.HasPrefix(line, []byte(lastLineOpening)):
			return header, checkEnd(lines, lastLine(digest))
		default:
			err = visit(line)
		}
		if err != nil {
			return header, fmt.Errorf("line %d: %w", number, err)
		}
		digest.Write(line)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return header, damaged("a line is over the limit of %d MiB", maxLine>>20)
	}
	if err := errors.Join(lines.Err(), ctx.Err()); err != nil {
		return header, err
	}
	return header, damaged("its end is missing, as after a copy that was cut short")
}

// splitAfterNewline is a [bufio.SplitFunc] that keeps every byte, so that the hash covers line endings too.
func splitAfterNewline(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// checkEnd checks that the current line is the wanted one, and that nothing follows.
func checkEnd(lines *bufio.Scanner, want []byte) error {
	switch {
	case bytes.HasSuffix(lines.Bytes(), []byte("\r\n")):
		return damaged("its line endings were changed to CRLF; copy it again as a binary file")
	case !bytes.Equal(lines.Bytes(), want):
		return damaged("it does not match its checksum, so it was changed after it was made")
	case lines.Scan():
		return damaged("something was added after its end")
	}
	return lines.Err()
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// errMalformed stands in for the parser's own error, which may quote a private key or a name.
var errMalformed = fmt.Errorf("%w: the line is malformed", ErrDamaged)

func parseHeader(line []byte) (Header, error) {
	if !bytes.HasPrefix(line, []byte(`{"schema":"`+schema+`"`)) && bytes.HasSuffix(line, []byte("\n")) {
		return Header{}, ErrNewer
	}
	var first firstLine
	if json.Unmarshal(line, &first) != nil {
		return Header{}, errMalformed
	}
	if first.DatabaseVersion > store.SchemaVersion() {
		return Header{}, ErrNewer
	}
	return first.Header, nil
}

// parseTable returns a table with the columns that the line names. An older backup may lack
// some. Only names from [store.Tables] are returned, because they become part of a statement.
func parseTable(line []byte) (store.Table, error) {
	var named tableLine
	if json.Unmarshal(line, &named) != nil || len(named.Columns) == 0 {
		return store.Table{}, errMalformed
	}
	tables := store.Tables()
	at := slices.IndexFunc(tables, func(table store.Table) bool { return table.Name == named.Table })
	if at < 0 {
		return store.Table{}, damaged("it names a table that no registry has")
	}
	known := tables[at]
	table := store.Table{Name: known.Name}
	for _, name := range named.Columns {
		at := slices.Index(known.ColumnNames(), name)
		if at < 0 {
			return store.Table{}, damaged("it names a column that the table %s does not have", known.Name)
		}
		table.Columns = append(table.Columns, known.Columns[at])
	}
	return table, nil
}
