package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
)

// A file's place in name order is its version. A released file never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

const versionSQL = `SELECT COALESCE(MAX(version), 0) FROM schema_versions`

// migrate brings the schema up to date in one transaction, under the lock that all
// writes share, so that replicas can start together.
func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	if err := s.db.QueryRowContext(ctx, versionSQL).Scan(&version); err == nil && version == len(files) {
		return nil // without waiting for a long import to end
	}
	return s.Write(ctx, func(t *Tx) error {
		if _, err := t.tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER NOT NULL PRIMARY KEY)`); err != nil {
			return err
		}
		if err := t.one(ctx, versionSQL, nil, &version); err != nil {
			return err
		}
		if version > len(files) {
			return fmt.Errorf("its schema is version %d, and this assay knows up to %d; upgrade assay", version, len(files))
		}
		for ; version < len(files); version++ {
			script, err := migrations.ReadFile(files[version])
			if err != nil {
				return err
			}
			if _, err := t.tx.ExecContext(ctx, string(script)); err != nil {
				return fmt.Errorf("%s: %w", files[version], err)
			}
			if err := t.exec(ctx, `INSERT INTO schema_versions (version) VALUES ($1)`, version+1); err != nil {
				return err
			}
		}
		return nil
	})
}

// IsDemo reports whether the registry holds demonstration data. The error is
// [ErrNotFound] until [Tx.Found] has run.
func (q Queries) IsDemo(ctx context.Context) (demo bool, err error) {
	err = q.one(ctx, `SELECT demo FROM registry`, nil, &demo)
	return demo, err
}

// Found marks a new database as a registry.
func (t *Tx) Found(ctx context.Context, demo bool) error {
	return t.exec(ctx, `INSERT INTO registry (demo) VALUES ($1)`, demo)
}
