package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// A boundFunc limits the time of one short statement.
type boundFunc func(context.Context) (context.Context, context.CancelFunc)

// Queries are the reads, which work inside a transaction and outside.
type Queries struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	prepared *sync.Map // of *sql.Stmt, by text
	bound    boundFunc
}

type scanner interface{ Scan(into ...any) error }

func (q Queries) statement(ctx context.Context, text string) (*sql.Stmt, error) {
	if known, ok := q.prepared.Load(text); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := q.on.PrepareContext(ctx, text)
	if err != nil {
		return nil, err
	}
	known, raced := q.prepared.LoadOrStore(text, statement)
	if raced {
		statement.Close()
	}
	return known.(*sql.Stmt), nil
}

// one scans the first row, or returns [ErrNotFound].
func (q Queries) one(ctx context.Context, text string, args []any, into ...any) error {
	ctx, cancel := q.bound(ctx)
	defer cancel()
	statement, err := q.statement(ctx, text)
	if err != nil {
		return err
	}
	if err := statement.QueryRowContext(ctx, args...).Scan(into...); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return ErrNotFound
}

// each streams rows from one snapshot, for as long as that takes.
func (q Queries) each(ctx context.Context, text string, args []any, visit func(scanner) error) error {
	statement, err := q.statement(ctx, text)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(ctx, args...)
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
	ctx, cancel := t.bound(ctx)
	defer cancel()
	statement, err := t.statement(ctx, text)
	if err != nil {
		return err
	}
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return err
	}
	if touched, err := result.RowsAffected(); err != nil || touched > 0 {
		return err
	}
	return ErrNotFound
}
