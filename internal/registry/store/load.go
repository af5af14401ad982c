package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNotEmpty means that a database holds a registry, so nothing is loaded into it.
var ErrNotEmpty = errors.New("holds a registry already")

// A Vacancy says what a database may hold before it is loaded.
type Vacancy int

const (
	// NoRegistry allows nothing.
	NoRegistry Vacancy = iota
	// UnusedRegistry also allows a registry with no entry and no API key, which has never answered anyone.
	UnusedRegistry
)

// Load migrates and fills a database in one transaction. So after any error, the database is as it was.
func (s *Store) Load(ctx context.Context, vacancy Vacancy, fill func(*Loader) error) error {
	return s.Write(ctx, func(tx *Tx) error {
		if err := tx.applyMigrations(ctx, s.dialect); err != nil {
			return fmt.Errorf("cannot use the database: %w", err)
		}
		if err := tx.vacate(ctx, vacancy); err != nil {
			return err
		}
		loader := &Loader{tx: tx, rowsPerInsert: s.dialect.rowsPerInsert}
		if err := fill(loader); err != nil {
			return err
		}
		return loader.flush(ctx)
	})
}

// vacate leaves every table empty, or returns [ErrNotEmpty].
func (t *Tx) vacate(ctx context.Context, vacancy Vacancy) error {
	filledAtStart := []string{"registry", "signing_keys", "log_head", "log_chunks", "log_cosignatures"}
	for _, table := range Tables() {
		var found int
		err := t.one(ctx, `SELECT 1 FROM `+table.Name+` LIMIT 1`, nil, &found)
		switch {
		case errors.Is(err, ErrNotFound):
			continue
		case err != nil:
			return err
		case vacancy == NoRegistry || !slices.Contains(filledAtStart, table.Name):
			return ErrNotEmpty
		}
		if _, err := t.tx.ExecContext(ctx, `DELETE FROM `+table.Name); err != nil {
			return err
		}
	}
	return nil
}

// maxBatchBytes bounds the memory of the rows that wait to be sent.
const maxBatchBytes = 1 << 20

// A Loader is the [Destination] that stores rows as they are. It adds nothing to the log, since that is copied too.
type Loader struct {
	tx            *Tx
	rowsPerInsert int
	table         Table
	// waiting holds the values of the rows that are not sent yet.
	waiting      []any
	waitingBytes int
	// statements holds the table's INSERT for each number of rows that has been needed.
	statements map[int]string
}

// StartTable implements [Destination]. The names in table must come from [Tables].
func (l *Loader) StartTable(ctx context.Context, table Table) error {
	err := l.flush(ctx)
	l.table = table
	l.statements = map[int]string{}
	return err
}

// AddRow implements [Destination].
func (l *Loader) AddRow(ctx context.Context, row Row) error {
	l.waiting = append(l.waiting, row...)
	for _, value := range row {
		if data, ok := value.([]byte); ok {
			l.waitingBytes += len(data)
		}
	}
	if len(l.waiting) < l.rowsPerInsert*len(row) && l.waitingBytes < maxBatchBytes {
		return nil
	}
	return l.flush(ctx)
}

// Loaded returns queries that see all the rows so far, although those are not committed.
func (l *Loader) Loaded(ctx context.Context) (Queries, error) { return l.tx.Queries, l.flush(ctx) }

func (l *Loader) flush(ctx context.Context) error {
	if len(l.waiting) == 0 {
		return nil
	}
	rows := len(l.waiting) / len(l.table.Columns)
	if l.statements[rows] == "" {
		l.statements[rows] = l.table.insertSQL(rows)
	}
	if _, err := l.tx.runner.ExecContext(ctx, l.statements[rows], l.waiting...); err != nil {
		return fmt.Errorf("cannot fill the table %s: %w", l.table.Name, err)
	}
	l.waiting = nil
	l.waitingBytes = 0
	return nil
}

func (t Table) insertSQL(rows int) string {
	tuples := make([]string, rows)
	parameters := make([]string, len(t.Columns))
	for row := range tuples {
		for column := range parameters {
			parameters[column] = fmt.Sprintf("$%d", row*len(t.Columns)+column+1)
		}
		tuples[row] = "(" + strings.Join(parameters, ", ") + ")"
	}
	return `INSERT INTO ` + t.Name + ` (` + t.columnList() + `) VALUES ` + strings.Join(tuples, ", ")
}
