package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// A Row has one value for each column of a [Table]: nil, or else an int64, a string, a []byte or a bool.
type Row []any

// A Destination takes a copy of a database, one table after another.
type Destination interface {
	StartTable(ctx context.Context, table Table) error
	// AddRow adds a row to the table that was started last. It may keep the row.
	AddRow(ctx context.Context, row Row) error
}

// CopyTo streams every row of every one of the [Tables]. q must see one state of the database.
func (q Queries) CopyTo(ctx context.Context, destination Destination) error {
	for _, table := range Tables() {
		if err := destination.StartTable(ctx, table); err != nil {
			return err
		}
		text := `SELECT ` + table.columnList() + ` FROM ` + table.Name
		err := q.each(ctx, text, nil, func(rows *sql.Rows) error {
			row, err := table.scan(rows)
			if err != nil {
				return err
			}
			return destination.AddRow(ctx, row)
		})
		if err != nil {
			return fmt.Errorf("cannot copy the table %s: %w", table.Name, err)
		}
	}
	return nil
}

// ColumnNames returns the names of the table's columns, in order.
func (t Table) ColumnNames() (names []string) {
	for _, column := range t.Columns {
		names = append(names, column.Name)
	}
	return names
}

func (t Table) columnList() string { return strings.Join(t.ColumnNames(), ", ") }

func (t Table) scan(rows *sql.Rows) (Row, error) {
	row := make(Row, len(t.Columns))
	cells := make([]any, len(row))
	for i, column := range t.Columns {
		cells[i] = cell{columnType: column.Type, value: &row[i]}
	}
	return row, rows.Scan(cells...)
}

// A cell is where to scan one value. It gives the value its column's type, because SQLite has no booleans.
type cell struct {
	columnType ColumnType
	value      *any
}

// Scan implements [sql.Scanner].
func (c cell) Scan(stored any) (err error) {
	if stored == nil {
		return nil
	}
	switch c.columnType {
	case Integer:
		*c.value, err = convert[int64](stored)
	case Text:
		*c.value, err = convert[string](stored)
	case Boolean:
		*c.value, err = convert[bool](stored)
	case Bytes:
		var data string // by way of a string, so that empty bytes do not become nil, which means NULL
		data, err = convert[string](stored)
		*c.value = []byte(data)
	default:
		err = fmt.Errorf("a column of the type %s cannot be copied", c.columnType)
	}
	return err
}

func convert[T any](stored any) (T, error) {
	var converted sql.Null[T]
	err := converted.Scan(stored)
	return converted.V, err
}
