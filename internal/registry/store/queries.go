package store

import (
	"context"
	"database/sql"
	"sync"
	"time"
)

// Queries are the reads, which work inside a transaction and outside.
type Queries struct {
	runner           runner
	statementTimeout time.Duration
	// predatesLog means that the database lacks the log's tables, and was opened without a migration.
	predatesLog bool
}

// A runner runs statements.
type runner interface {
	QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error)
}

// A connection is a [*sql.DB] or a [*sql.Tx].
type connection interface {
	runner
	PrepareContext(ctx context.Context, text string) (*sql.Stmt, error)
}

func (d dialect) queriesOn(c connection) Queries {
	queries := Queries{runner: c, statementTimeout: d.statementTimeout}
	if d.keepsStatements {
		queries.runner = &statementCache{connection: c}
	}
	return queries
}

// quickly returns the context for a statement that should be quick.
func (q Queries) quickly(ctx context.Context) (context.Context, context.CancelFunc) {
	if q.statementTimeout == 0 {
		// A local read is over in microseconds, and watching a context would cost more than the read.
		return context.Background(), func() {}
	}
	return context.WithTimeout(ctx, q.statementTimeout)
}

// one scans the only row of a query, or returns [ErrNotFound].
func (q Queries) one(ctx context.Context, text string, args []any, into ...any) error {
	ctx, cancel := q.quickly(ctx)
	defer cancel()
	found := false
	err := q.each(ctx, text, args, func(row *sql.Rows) error {
		found = true
		return row.Scan(into...)
	})
	if err == nil && !found {
		return ErrNotFound
	}
	return err
}

// each streams rows from one snapshot, for as long as that takes. Inside a transaction, visit must
// not run another statement, because PostgreSQL's connection is busy until the last row.
func (q Queries) each(ctx context.Context, text string, args []any, visit func(*sql.Rows) error) error {
	rows, err := q.runner.QueryContext(ctx, text, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// exec runs a write, and returns [ErrNotFound] if it touched no row.
func (t *Tx) exec(ctx context.Context, text string, args ...any) error {
	ctx, cancel := t.quickly(ctx)
	defer cancel()
	result, err := t.runner.ExecContext(ctx, text, args...)
	if err != nil {
		return err
	}
	touched, err := result.RowsAffected()
	if err == nil && touched == 0 {
		return ErrNotFound
	}
	return err
}

// A statementCache is a [runner] that prepares each statement only once.
type statementCache struct {
	connection connection
	byText     sync.Map // of *sql.Stmt
}

func (c *statementCache) prepared(ctx context.Context, text string) (*sql.Stmt, error) {
	if known, ok := c.byText.Load(text); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := c.connection.PrepareContext(ctx, text)
	if err != nil {
		return nil, err
	}
	known, lostRace := c.byText.LoadOrStore(text, statement)
	if lostRace {
		statement.Close()
	}
	return known.(*sql.Stmt), nil
}

// A borrowingTx is a transaction that uses the database's prepared statements, where it has them.
// A short snapshot would otherwise spend most of its time on preparing its own.
type borrowingTx struct {
	*sql.Tx
	shared *statementCache
}

func (b borrowingTx) PrepareContext(ctx context.Context, text string) (*sql.Stmt, error) {
	if known, ok := b.shared.byText.Load(text); ok {
		return b.StmtContext(ctx, known.(*sql.Stmt)), nil
	}
	return b.Tx.PrepareContext(ctx, text)
}

// learnFrom prepares the statements that another cache has needed.
func (c *statementCache) learnFrom(ctx context.Context, other *statementCache) {
	other.byText.Range(func(text, _ any) bool {
		_, err := c.prepared(ctx, text.(string))
		return err == nil
	})
}

func (c *statementCache) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	statement, err := c.prepared(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (c *statementCache) ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error) {
	statement, err := c.prepared(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}
