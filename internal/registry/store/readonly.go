package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// firstVersionWithLog is the migration that adds the log's tables.
const firstVersionWithLog = 2

// ReadSQLite opens the database in a file for reading alone, whatever the version of its schema.
// The error is [ErrNotFound] if it has no schema, and [ErrRetired] if its records have moved.
func ReadSQLite(ctx context.Context, path string) (*Store, error) {
	// With mode=ro, SQLite would leave its journal files behind.
	const settings = "mode=rw&_pragma=query_only(true)&" + sqliteReadSettings
	s, err := connectSQLite(ctx, path, settings, (*Store).readVersion)
	if !isDenied(err) {
		return s, err
	}

	// SQLite wants a journal even to read, and a read-only folder lets it make none. Every process that has
	// the file open keeps a journal. So without one, nobody is writing, and the file holds every change.
	if _, statErr := os.Stat(path + "-wal"); errors.Is(statErr, fs.ErrNotExist) {
		s, err = connectSQLite(ctx, path, settings+"&immutable=1", (*Store).readVersion)
	}
	if isDenied(err) {
		return nil, fmt.Errorf("%w; %s must be readable, and if it has a -wal file, so must that and its -shm file",
			err, path)
	}
	return s, err
}

// isDenied reports whether SQLite could not open or make one of a database's files.
func isDenied(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == sqlite3.SQLITE_READONLY_DIRECTORY || failure.Code() == sqlite3.SQLITE_CANTOPEN)
}

// ReadPostgres is [ReadSQLite] for the database at a URL. Its user needs only the right to select.
func ReadPostgres(ctx context.Context, databaseURL string) (*Store, error) {
	return openPostgres(ctx, databaseURL, (*Store).readVersion)
}

// readVersion takes the place of a migration, for a database that must stay as it is.
func (s *Store) readVersion(ctx context.Context) error {
	if s.IsRetired(ctx) {
		return ErrRetired
	}
	var found, version int
	if err := s.one(ctx, s.dialect.findVersionTableSQL, nil, &found); err != nil {
		return err
	}
	if err := s.one(ctx, selectVersion, nil, &version); err != nil {
		return err
	}
	s.predatesLog = version < firstVersionWithLog
	return checkIsKnown(version)
}
