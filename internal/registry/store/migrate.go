package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// A file's place in name order is its version. A released file never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	createVersionTable = `CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER NOT NULL PRIMARY KEY)`
	selectVersion      = `SELECT COALESCE(MAX(version), 0) FROM schema_versions`
)

func migrationFiles() []string {
	files, _ := fs.Glob(migrations, "migrations/*.sql") // only a malformed pattern is an error
	return files
}

// SchemaVersion returns the number of the newest migration.
func SchemaVersion() int { return len(migrationFiles()) }

func checkIsKnown(version int) error {
	if newest := SchemaVersion(); version > newest {
		return fmt.Errorf("its schema is version %d, and this assay knows up to %d; upgrade assay", version, newest)
	}
	return nil
}

// migrate brings the schema up to date in one transaction. That holds the lock which
// all writes share, so replicas can start together.
func (s *Store) migrate(ctx context.Context) error {
	// Looking first, without the lock, lets a command start while a long import runs.
	var version int
	err := s.db.QueryRowContext(ctx, selectVersion).Scan(&version)
	if err == nil && version == SchemaVersion() {
		return nil
	}
	return s.Write(ctx, func(tx *Tx) error { return tx.applyMigrations(ctx, s.dialect) })
}

// applyMigrations runs the files that the database has not had yet.
func (t *Tx) applyMigrations(ctx context.Context, d dialect) error {
	files := migrationFiles()
	if _, err := t.tx.ExecContext(ctx, createVersionTable); err != nil {
		return err
	}
	var version int
	if err := t.one(ctx, selectVersion, nil, &version); err != nil {
		return err
	}
	if err := checkIsKnown(version); err != nil {
		return err
	}
	for _, file := range files[version:] {
		script, err := migrations.ReadFile(file)
		if err != nil {
			return err
		}
		statements := strings.ReplaceAll(string(script), d.scriptPrefix, "")
		if _, err := t.tx.ExecContext(ctx, statements); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		version++
		if err := t.exec(ctx, `INSERT INTO schema_versions (version) VALUES ($1)`, version); err != nil {
			return err
		}
	}
	return nil
}
