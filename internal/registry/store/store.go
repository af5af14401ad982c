// Package store keeps a registry in SQLite or PostgreSQL. Both run the same
// queries and migrations; this file holds all that differs between them.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/rogpeppe/go-internal/lockedfile"
	_ "modernc.org/sqlite" // the driver
)

// ErrNotFound means that the database answered, and holds no such row.
var ErrNotFound = errors.New("not found")

// readTimeout turns a database that has gone silent into an error while the caller is still listening.
const readTimeout = 4 * time.Second

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	Queries
	db *sql.DB
	// lockSQL starts a write, and waits for any other to end.
	lockSQL string
	// writing keeps waiting writers from using up the connections that readers need.
	writing chan struct{}
}

// OpenSQLite opens the database in a file, creating and migrating it as needed.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite does not wait for its own lock when two processes switch a new file to WAL.
	unlock, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close() // only to set the mode, since it holds holders' names
	}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+
		"?_txlock=immediate&_pragma=busy_timeout(8000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"+
		"&_pragma=journal_size_limit(16777216)&_pragma=cache_size(-6144)")
	if err != nil {
		return nil, err
	}
	// A local read is over in microseconds, and watching a context would cost more than the read.
	unbounded := func(context.Context) (context.Context, context.CancelFunc) { return context.Background(), func() {} }
	return open(ctx, db, min(runtime.GOMAXPROCS(0)+2, 8), "", unbounded)
}

// OpenPostgres connects to the database at a URL, and migrates it as needed.
func OpenPostgres(ctx context.Context, databaseURL string) (*Store, error) {
	config, err := pgx.ParseConfig(databaseURL)
	if err != nil { // its text may hold the password
		return nil, errors.New("the database URL is malformed; write it as postgres://USER:PASSWORD@HOST:5432/NAME")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = readTimeout
	}
	// Without the settings, a plan made while the table was small would scan it for
	// every row of an import, and a server's default could acknowledge a write early.
	const lock = `SELECT pg_advisory_xact_lock(418498830713), set_config('enable_seqscan', 'off', true),
		set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`
	bounded := func(ctx context.Context) (context.Context, context.CancelFunc) {
		return context.WithTimeout(ctx, readTimeout)
	}
	return open(ctx, stdlib.OpenDB(*config), 10, lock, bounded)
}

func open(ctx context.Context, db *sql.DB, connections int, lockSQL string, bound boundFunc) (*Store, error) {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	s := &Store{Queries{db, &sync.Map{}, bound}, db, lockSQL, make(chan struct{}, 1)}
	err := db.PingContext(ctx)
	if err == nil {
		err = s.migrate(ctx)
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("cannot use the database: %w", err)
	}
	return s, nil
}

// Close ends all connections.
func (s *Store) Close() error { return s.db.Close() }

// A Tx is a write in progress. No other runs at the same time, in any process.
type Tx struct {
	Queries
	tx      *sql.Tx
	lastSeq int64
}

// Write runs change in a transaction. If it returns nil, the change is on disk.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("cannot start a write, perhaps because an import is running: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // it only fails once the transaction is over
	if s.lockSQL != "" {
		if _, err := tx.ExecContext(ctx, s.lockSQL); err != nil {
			return err
		}
	}
	if err := change(&Tx{Queries: Queries{tx, &sync.Map{}, s.bound}, tx: tx}); err != nil {
		return err
	}
	return tx.Commit()
}
