package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// Remains says where deleted text may be left after [Store.Scrub], because only an administrator can clear it.
type Remains struct {
	// Journal is PostgreSQL's write-ahead log.
	Journal bool
	// Statistics are the dead rows of pg_statistic, in which PostgreSQL keeps samples of each column.
	Statistics bool
}

// ErrOldReader means that the database keeps deleted rows for someone who may still read them.
var ErrOldReader = errors.New("a backup, a replica or another long transaction still uses the database's earlier state")

// Scrub removes deleted entries and secrets from the database's files, by rewriting those.
func (s *Store) Scrub(ctx context.Context) (Remains, error) { return s.dialect.scrub(ctx, s.db) }

func scrubSQLite(ctx context.Context, db *sql.DB) (Remains, error) {
	// Zeroing the deleted rows would not be enough: SQLite leaves copies behind whenever it splits a page.
	if _, err := db.ExecContext(ctx, `VACUUM`); err != nil {
		return Remains{}, err
	}
	// So far the clean pages are only in the journal, after older ones that hold the text.
	return Remains{}, awaitOldReaders(ctx, func() (isBusy bool, err error) {
		var pages, copiedPages int
		err = db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&isBusy, &pages, &copiedPages)
		return isBusy, err
	})
}

func scrubPostgres(ctx context.Context, db *sql.DB) (Remains, error) {
	remains := Remains{Journal: true}
	// This replaces the planner's samples, which may hold the text.
	if _, err := db.ExecContext(ctx, `ANALYZE entries, log_subjects`); err != nil {
		return remains, err
	}
	if err := awaitOlderTransactions(ctx, db); err != nil {
		return remains, err
	}
	for _, table := range []string{"entries", "log_subjects"} {
		rewritten, err := rewriteTable(ctx, db, table)
		if err != nil {
			return remains, err
		}
		if !rewritten {
			return remains, fmt.Errorf("only the owner of the table %s may rewrite it", table)
		}
	}
	rewritten, err := rewriteTable(ctx, db, "pg_catalog.pg_statistic")
	remains.Statistics = !rewritten
	return remains, err
}

// rewriteTable copies a table's live rows to a new file. For a user who may not do that, PostgreSQL only warns.
func rewriteTable(ctx context.Context, db *sql.DB, table string) (rewritten bool, err error) {
	const selectFile = `SELECT pg_relation_filenode($1::text::regclass)::bigint`
	var before, after int64
	if err := db.QueryRowContext(ctx, selectFile, table).Scan(&before); err != nil {
		return false, err
	}
	if _, err := db.ExecContext(ctx, `VACUUM FULL `+table); err != nil {
		return false, err
	}
	err = db.QueryRowContext(ctx, selectFile, table).Scan(&after)
	return after != before, err
}

// holdsOldRows asks whether anything on the server may still need a row that was deleted before the transaction $1.
// A write in any database counts, and so does a read in this one or on a standby.
const holdsOldRows = `SELECT EXISTS (SELECT 1 FROM (
		SELECT backend_xid AS oldest FROM pg_stat_activity
		UNION ALL SELECT backend_xmin FROM pg_stat_activity WHERE datname = current_database() OR datname IS NULL
		UNION ALL SELECT xmin FROM pg_replication_slots
		UNION ALL SELECT transaction FROM pg_prepared_xacts
	) holders WHERE age(oldest) > age($1::text::xid))`

// awaitOlderTransactions must come before VACUUM FULL, which silently keeps the rows that those may need.
func awaitOlderTransactions(ctx context.Context, db *sql.DB) error {
	var now string
	// The type xid has only the low 32 bits of a transaction's number.
	if err := db.QueryRowContext(ctx, `SELECT (txid_current() % 4294967296)::text`).Scan(&now); err != nil {
		return err
	}
	return awaitOldReaders(ctx, func() (isBusy bool, err error) {
		err = db.QueryRowContext(ctx, holdsOldRows, now).Scan(&isBusy)
		return isBusy, err
	})
}

// awaitOldReaders repeats try until the database is not busy, or returns [ErrOldReader].
func awaitOldReaders(ctx context.Context, try func() (isBusy bool, err error)) error {
	const patience = 30 * time.Second
	const pause = 50 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		isBusy, err := try()
		if err != nil || !isBusy {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ErrOldReader
		}
	}
}
