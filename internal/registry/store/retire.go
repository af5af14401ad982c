package store

import (
	"context"
	"errors"
	"strings"

	"github.com/assay/assay/internal/registry/record"
)

// A SQLite file is retired when its records move elsewhere. Its tables keep their rows under other names.
// So every read and write fails from that commit on, in any process, even of a release that knows nothing of moves.
const retiredPrefix = "moved_"

// ErrRetired means that a SQLite file's records have moved elsewhere.
var ErrRetired = errors.New("the file's records have moved")

// A FileState is what a SQLite file holds.
type FileState int

// The states.
const (
	Vacant FileState = iota
	InService
	Retired
)

// FileState says what a SQLite file holds, whatever the version of its schema.
func (q Queries) FileState(ctx context.Context) (FileState, error) {
	var name string
	const text = `SELECT name FROM sqlite_schema WHERE name IN ('registry', '` + retiredPrefix + `registry')`
	err := q.one(ctx, text, nil, &name)
	if err == nil && name != "registry" {
		return Retired, nil
	}
	if err == nil {
		_, err = q.IsDemo(ctx)
	}
	if errors.Is(err, ErrNotFound) {
		return Vacant, nil
	}
	return InService, err
}

// IsRetired reports whether the database is known to be a retired file.
func (s *Store) IsRetired(ctx context.Context) bool {
	if !s.dialect.isFile {
		return false
	}
	state, err := s.FileState(ctx)
	return err == nil && state == Retired
}

func (s *Store) migrateUnlessRetired(ctx context.Context) error {
	if s.IsRetired(ctx) {
		return ErrRetired
	}
	return s.migrate(ctx)
}

// Retire runs handOver on a SQLite file's last state, and retires the file in the same transaction.
// The file may be retired already, by a move that did not finish.
func (s *Store) Retire(ctx context.Context, handOver func(*Tx) error) error {
	return s.Write(ctx, func(tx *Tx) error {
		err := tx.renameTables(ctx, func(name string) string { return strings.TrimPrefix(name, retiredPrefix) })
		if err != nil {
			return err
		}
		if err := tx.applyMigrations(ctx, s.dialect); err != nil {
			return err
		}
		if err := handOver(tx); err != nil {
			return err
		}
		return tx.renameTables(ctx, func(name string) string { return retiredPrefix + name })
	})
}

// renameTables leaves schema_versions alone. Without that table, an older release would take the file for a new one.
func (t *Tx) renameTables(ctx context.Context, newName func(string) string) error {
	for _, table := range Tables() {
		var name string
		const text = `SELECT name FROM sqlite_schema WHERE name IN ($1, $2)`
		err := t.one(ctx, text, []any{table.Name, retiredPrefix + table.Name}, &name)
		if err == nil && newName(name) != name {
			_, err = t.tx.ExecContext(ctx, `ALTER TABLE `+name+` RENAME TO `+newName(name))
		}
		// A file that an earlier release retired may lack a table.
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return nil
}

// RetiredFirstKeyID returns the id of the first key in a retired file, which tells whose file it is.
func (q Queries) RetiredFirstKeyID(ctx context.Context) (id string, err error) {
	err = q.one(ctx, `SELECT key_id FROM `+retiredPrefix+`signing_keys ORDER BY seq LIMIT 1`, nil, &id)
	return id, err
}

// EraseRetired deletes all that a retired file holds of a record. [Store.Scrub] must follow.
func (s *Store) EraseRetired(ctx context.Context, kind record.Kind, id string) error {
	const deleteEntries = `DELETE FROM ` + retiredPrefix + `entries
		WHERE (kind = $1 AND id = $2) OR (kind = 'revocation' AND id = $3)`
	const deleteSecrets = `DELETE FROM ` + retiredPrefix + `log_subjects WHERE kind = $1 AND id = $2`
	return s.Write(ctx, func(tx *Tx) error {
		_, err := tx.tx.ExecContext(ctx, deleteEntries, string(kind), id, record.RevocationID(kind, id))
		if err != nil {
			return err
		}
		_, err = tx.tx.ExecContext(ctx, deleteSecrets, string(kind), id)
		return err
	})
}
