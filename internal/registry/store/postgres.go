package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresTimeout turns a database that has gone silent into an error while the caller is still listening.
const postgresTimeout = 4 * time.Second

// postgresLock takes the lock that all writers share, and changes three settings for this write alone.
//
// With sequential scans allowed, a plan made while the table was small would scan it for every row
// of an import. Forbidding them makes the scan of a one-row table look so costly that the server would
// compile the query each time, which takes over 100 ms, so jit is off too.
// With synchronous_commit off, the server would acknowledge a write before it is on disk.
const postgresLock = `SELECT pg_advisory_xact_lock(418498830713),
	set_config('enable_seqscan', 'off', true),
	set_config('jit', 'off', true),
	set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`

// OpenPostgres connects to the database at a URL, and migrates it as needed.
func OpenPostgres(ctx context.Context, databaseURL string) (*Store, error) {
	return openPostgres(ctx, databaseURL, (*Store).migrate)
}

// OpenPostgresAsIs is [OpenPostgres] without the migration, for a database that may be someone else's.
func OpenPostgresAsIs(ctx context.Context, databaseURL string) (*Store, error) {
	return openPostgres(ctx, databaseURL, leaveAsIs)
}

func openPostgres(ctx context.Context, databaseURL string, prepare preparation) (*Store, error) {
	config, err := pgx.ParseConfig(databaseURL)
	if err != nil {
		// The parser's own message is left out, because it may hold the password.
		return nil, errors.New("the database URL is malformed; write it as postgres://USER:PASSWORD@HOST:5432/NAME")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresTimeout
	}
	if !strings.Contains(databaseURL, "default_query_exec_mode=") {
		// pgx would keep named statements in the server's session. A pooler such as PgBouncer
		// may give each transaction another session, where those names are missing or taken.
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return open(ctx, stdlib.OpenDB(*config), prepare, dialect{
		connections:      10,
		statementTimeout: postgresTimeout,
		lockSQL:          postgresLock,
		// At a stricter level, a write would see the database as it was before it waited for the lock.
		writeIsolation:    sql.LevelReadCommitted,
		snapshotIsolation: sql.LevelRepeatableRead,
		scriptPrefix:      "-- PostgreSQL only:",
		servedSQL:         servedBySeq,
		rowsPerInsert:     200,
		scrub:             scrubPostgres,

		findVersionTableSQL: `SELECT 1 WHERE to_regclass('schema_versions') IS NOT NULL`,
	})
}
