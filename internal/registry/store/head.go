package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
)

// ErrNoLog means that the database has no log yet, as one from a release without it has none.
var ErrNoLog = errors.New("the registry's log has not been started")

// A Head is the state of the log, as the database has it.
type Head struct {
	logwire.Checkpoint
	// Entries is the number of entries that the log covers. Its other leaves are about keys.
	Entries int64
	// LastSeq is the number of the newest entry in the history.
	LastSeq int64
}

const lastSeqSQL = `(SELECT COALESCE(MAX(seq), 0) FROM entries)`

// Head returns the state of the log. Inside a write, leaves count only after [Tx.FlushLog].
func (q Queries) Head(ctx context.Context) (Head, error) {
	if q.predatesLog {
		return Head{}, ErrNoLog
	}
	const text = `SELECT origin, size, root, entries, ` + lastSeqSQL + ` FROM log_head`
	var head Head
	err := q.one(ctx, text, nil, &head.Origin, &head.Size, into(&head.Root), &head.Entries, &head.LastSeq)
	switch {
	case errors.Is(err, ErrNotFound):
		return head, ErrNoLog
	case err == nil && (head.Size < 0 || head.Size > logwire.MaxSize):
		return head, log.Mismatch("the log's size is damaged")
	}
	return head, err
}

// CheckEnd checks that the history ends where the log says.
func (h Head) CheckEnd() error {
	switch {
	case h.LastSeq < h.Entries:
		return log.Mismatch("its history has lost entries: it ends at %d, but the log has %d", h.LastSeq, h.Entries)
	case h.LastSeq > h.Entries:
		return log.Mismatch("its history has entries that are not logged: it ends at %d, but the log has %d",
			h.LastSeq, h.Entries)
	}
	return nil
}

// CheckNoGap checks that the history's numbering has no gap. It reads a whole index.
func (q Queries) CheckNoGap(ctx context.Context) error {
	var count, lastSeq int64
	err := q.each(ctx, `SELECT (SELECT COUNT(*) FROM entries), `+lastSeqSQL, nil, func(row *sql.Rows) error {
		return row.Scan(&count, &lastSeq)
	})
	if err == nil && count != lastSeq {
		return log.Mismatch("its history has lost entries: it has %d, but they are numbered up to %d", count, lastSeq)
	}
	return err
}

// ReadChunk implements [log.Storage].
func (q Queries) ReadChunk(ctx context.Context, id log.ChunkID) (data []byte, err error) {
	err = q.one(ctx, `SELECT data FROM log_chunks WHERE level = $1 AND number = $2`, []any{id.Level, id.Number}, &data)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return data, err
}

// WriteChunk implements [log.WritableStorage].
func (t *Tx) WriteChunk(ctx context.Context, id log.ChunkID, data []byte) error {
	return t.exec(ctx, `INSERT INTO log_chunks (level, number, data) VALUES ($1, $2, $3)
		ON CONFLICT (level, number) DO UPDATE SET data = excluded.data`, id.Level, id.Number, data)
}

// EndedLogs returns the logs that the operator has given up, oldest first.
func (q Queries) EndedLogs(ctx context.Context) ([]npcwire.EndedLog, error) {
	ctx, cancel := q.quickly(ctx)
	defer cancel()
	logs := []npcwire.EndedLog{}
	err := q.each(ctx, `SELECT origin, ended_at, reason FROM log_endings ORDER BY seq`, nil, func(row *sql.Rows) error {
		var ended npcwire.EndedLog
		err := row.Scan(&ended.Origin, &ended.EndedAt, &ended.Reason)
		logs = append(logs, ended)
		return err
	})
	return logs, err
}

// A fixedBytes is where to scan a hash or a secret. NULL leaves it zero.
type fixedBytes [32]byte

func into[T ~[32]byte](value *T) *fixedBytes { return (*fixedBytes)((*[32]byte)((*value)[:])) }

// Scan implements [sql.Scanner].
func (f *fixedBytes) Scan(value any) error {
	data, _ := value.([]byte)
	if value != nil && len(data) != len(f) {
		return log.Mismatch("a stored hash or secret is damaged")
	}
	copy(f[:], data)
	return nil
}

// orNull returns a hash or a secret as a statement's argument. Zero is NULL.
func orNull[T ~[32]byte](value T) any {
	if value == (T{}) {
		return nil
	}
	return value[:]
}
