package backup

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/assay/assay/internal/registry/store"
)

// Write writes a backup of the database. q must see one state of it.
func Write(ctx context.Context, to io.Writer, header Header, q store.Queries) error {
	w := &writer{out: bufio.NewWriterSize(to, 64<<10), digest: sha256.New()}
	if err := w.line(firstLine{Schema: schema, DatabaseVersion: store.SchemaVersion(), Header: header}); err != nil {
		return err
	}
	if err := q.CopyTo(ctx, w); err != nil {
		return err
	}
	if _, err := w.out.Write(lastLine(w.digest)); err != nil {
		return err
	}
	return w.out.Flush()
}

// A writer is the [store.Destination] that writes lines.
type writer struct {
	out    *bufio.Writer
	digest hash.Hash
}

func (w *writer) StartTable(_ context.Context, table store.Table) error {
	return w.line(tableLine{Table: table.Name, Columns: table.ColumnNames()})
}

func (w *writer) AddRow(_ context.Context, row store.Row) error { return w.line(row) }

func (w *writer) line(value any) error {
	// Unlike encoding/json, this refuses text that is not UTF-8, and so never changes a value.
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	line = append(line, '\n')
	if len(line) >= maxLine {
		return fmt.Errorf("a row is over the limit of %d MiB", maxLine>>20)
	}
	w.digest.Write(line)
	_, err = w.out.Write(line)
	return err
}
