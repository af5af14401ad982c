package store

import (
	"context"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
)

// StartLog makes a log, with fresh secrets, of all the keys and entries that the database holds.
// There must be no log, and the history must have no gap.
func (t *Tx) StartLog(ctx context.Context, origin string) error {
	if err := t.clearLog(ctx); err != nil {
		return err
	}
	const text = `INSERT INTO log_head (origin, size, root, entries) VALUES ($1, 0, $2, 0)`
	if err := t.exec(ctx, text, origin, make([]byte, len(logwire.Hash{}))); err != nil {
		return err
	}
	if _, err := t.hasLog(ctx); err != nil {
		return err
	}
	keys, err := t.SigningKeys(ctx)
	if err != nil {
		return err
	}
	for _, key := range keys {
		for _, leaf := range key.Leaves() {
			if err := t.log.tree.Add(ctx, leaf); err != nil {
				return err
			}
		}
	}
	return t.EachInPages(ctx, func(entry Entry) error { return t.logEntry(ctx, entry, t.markerOf(entry.Kind)) })
}

// EndLog deletes the log, and notes which logs have ended.
// It closes any gap in the history's numbering, because a new log takes the history as it is.
func (t *Tx) EndLog(ctx context.Context, endings []npcwire.EndedLog) error {
	for _, ended := range endings {
		err := t.exec(ctx, `INSERT INTO log_endings (seq, origin, ended_at, reason)
			VALUES ((SELECT COALESCE(MAX(seq), 0) + 1 FROM log_endings), $1, $2, $3)`,
			ended.Origin, ended.EndedAt, ended.Reason)
		if err != nil {
			return err
		}
	}
	if err := t.clearLog(ctx); err != nil {
		return err
	}
	t.lastSeq = 0
	var seq int64
	return t.EachInPages(ctx, func(entry Entry) error {
		seq++
		if entry.Seq == seq {
			return nil
		}
		return t.exec(ctx, `UPDATE entries SET seq = $1 WHERE seq = $2`, seq, entry.Seq)
	})
}

func (t *Tx) clearLog(ctx context.Context) error {
	t.log = nil
	for _, table := range []string{"log_head", "log_chunks", "log_subjects", "log_cosignatures"} {
		if _, err := t.tx.ExecContext(ctx, `DELETE FROM `+table); err != nil {
			return err
		}
	}
	return nil
}
