// Package store keeps a registry in SQLite or PostgreSQL. Both run the same queries and
// migrations. What differs between them is a dialect, which sqlite.go and postgres.go fill in.
//
// Every change is made inside [Store.Write]. Each entry and each change of a signing key
// becomes a leaf of the registry's log in the same transaction.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNotFound means that the database answered, and holds no such row.
var ErrNotFound = errors.New("not found")

// A dialect is how one kind of database needs to be used.
type dialect struct {
	connections int
	// statementTimeout limits a statement that should be quick. Zero means no limit.
	statementTimeout time.Duration
	// keepsStatements says to prepare each statement once, and keep it. Otherwise that is left to the driver.
	keepsStatements bool
	writeIsolation  sql.IsolationLevel
	// lockSQL is the first statement of a write, and waits for any other write to end.
	// It is empty if starting the transaction does that already.
	lockSQL string
	// snapshotIsolation makes all the statements of a transaction see one state of the database.
	snapshotIsolation sql.IsolationLevel
	// scriptPrefix starts a comment in a migration whose rest is SQL for this kind of database alone.
	scriptPrefix string
	// servedSQL is the query of [Store.Served].
	servedSQL string
	// findVersionTableSQL gives a row if the database has had any migration.
	findVersionTableSQL string
	// isFile means that the database is a SQLite file, which can be retired.
	isFile bool
	// rowsPerInsert is how many rows a [Loader] sends in one statement.
	rowsPerInsert int
	// scrub implements [Store.Scrub].
	scrub func(context.Context, *sql.DB) (Remains, error)
}

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	Queries
	db      *sql.DB
	dialect dialect
	// writing lets one writer of this process at a time ask for the database's lock.
	// Otherwise waiting writers would use up the connections that readers need.
	writing chan struct{}
}

// A preparation is what is done to a database before it is used.
type preparation func(*Store, context.Context) error

func leaveAsIs(*Store, context.Context) error { return nil }

func open(ctx context.Context, db *sql.DB, prepare preparation, d dialect) (*Store, error) {
	db.SetMaxOpenConns(d.connections)
	db.SetMaxIdleConns(d.connections)
	s := &Store{Queries: d.queriesOn(db), db: db, dialect: d, writing: make(chan struct{}, 1)}
	err := db.PingContext(ctx)
	if err == nil {
		err = prepare(s, ctx)
	} else if !d.isFile {
		// The driver gives each attempt to connect a line of its own.
		err = errors.New(strings.Join(strings.Fields(err.Error()), " "))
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
	tx *sql.Tx
	// lastSeq saves asking for the newest entry's number again. It is 0 until that is known.
	lastSeq int64
	// log is nil until the transaction first adds a leaf.
	log *logWriter
}

// Write runs change in a transaction. If Write returns nil, the change is on disk.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: s.dialect.writeIsolation})
	if err != nil {
		return fmt.Errorf("cannot start a write, perhaps because an import is running: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // it only fails once the transaction is over
	if s.dialect.lockSQL != "" {
		if _, err := tx.ExecContext(ctx, s.dialect.lockSQL); err != nil {
			return err
		}
	}
	write := &Tx{Queries: s.dialect.queriesOn(tx), tx: tx}
	if err := change(write); err != nil {
		return err
	}
	if err := write.FlushLog(ctx); err != nil {
		return err
	}
	return tx.Commit()
}

// Snapshot runs read on one state of the database, while writes go on.
func (s *Store) Snapshot(ctx context.Context, read func(Queries) error) error {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: s.dialect.snapshotIsolation, ReadOnly: true})
	if err != nil {
		return err
	}
	queries := s.Queries
	queries.runner = tx
	if shared, ok := s.runner.(*statementCache); ok {
		borrowed := &statementCache{connection: borrowingTx{Tx: tx, shared: shared}}
		queries.runner = borrowed
		// This takes a connection, so it comes after the transaction has given its own back.
		defer shared.learnFrom(ctx, borrowed)
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return read(queries)
}

// QuickSnapshot is [Store.Snapshot] for a few quick statements. It fails if the database goes silent.
func (s *Store) QuickSnapshot(ctx context.Context, read func(Queries) error) error {
	ctx, cancel := s.quickly(ctx)
	defer cancel()
	return s.Snapshot(ctx, read)
}

// IsDemo reports whether the registry holds demonstration data. The error is
// [ErrNotFound] until [Tx.Initialize] has run.
func (q Queries) IsDemo(ctx context.Context) (demo bool, err error) {
	err = q.one(ctx, `SELECT demo FROM registry`, nil, &demo)
	return demo, err
}

// Initialize marks a new database as a registry.
func (t *Tx) Initialize(ctx context.Context, demo bool) error {
	return t.exec(ctx, `INSERT INTO registry (demo) VALUES ($1)`, demo)
}
