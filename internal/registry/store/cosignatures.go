package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/assay/assay/internal/format/logwire"
)

// keptCosignatures is how many of each witness's are kept. Witnesses answer at different
// speeds, and a client that needs several of them needs one checkpoint that all have cosigned.
const keptCosignatures = 8

// A Cosignature is one witness's line for the log's state at a size.
type Cosignature struct {
	// Witness is the witness's verifier key.
	Witness string
	Size    int64
	Root    logwire.Hash
	Line    []byte
}

// Cosignatures returns all that are kept, those of the largest size first.
func (q Queries) Cosignatures(ctx context.Context) (all []Cosignature, err error) {
	const text = `SELECT witness, size, root, line FROM log_cosignatures ORDER BY size DESC, witness`
	ctx, cancel := q.quickly(ctx)
	defer cancel()
	err = q.each(ctx, text, nil, func(row *sql.Rows) error {
		var c Cosignature
		err := row.Scan(&c.Witness, &c.Size, into(&c.Root), &c.Line)
		all = append(all, c)
		return err
	})
	return all, err
}

// AddCosignature stores a cosignature, and drops that witness's older ones. It spares any at a size where another
// witness has stopped, because that may be the only checkpoint which both have cosigned.
func (t *Tx) AddCosignature(ctx context.Context, c Cosignature) error {
	err := t.exec(ctx, `INSERT INTO log_cosignatures (witness, size, root, line) VALUES ($1, $2, $3, $4)
		ON CONFLICT (witness, size) DO UPDATE SET root = $3, line = $4`, c.Witness, c.Size, c.Root[:], c.Line)
	if err != nil {
		return err
	}
	err = t.exec(ctx, `DELETE FROM log_cosignatures WHERE witness = $1
		AND size NOT IN (SELECT size FROM log_cosignatures WHERE witness = $1 ORDER BY size DESC LIMIT $2)
		AND size NOT IN (SELECT MAX(size) FROM log_cosignatures GROUP BY witness)`, c.Witness, keptCosignatures)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
