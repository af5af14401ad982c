package store

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/lockedfile"
	_ "modernc.org/sqlite" // the driver
)

const sqliteReadSettings = "_pragma=busy_timeout(8000)" + // milliseconds to wait for another process's write
	"&_pragma=cache_size(-6144)" // KiB of cache for each connection

const sqliteSettings = sqliteReadSettings +
	"&_txlock=immediate" + // a write takes the lock first, so it cannot fail halfway for lack of it
	"&_pragma=journal_mode(WAL)" + // look-ups go on during a write
	"&_pragma=synchronous(FULL)" + // a commit is on disk when it returns
	"&_pragma=journal_size_limit(16777216)" // the journal shrinks again after a large import

// OpenSQLite opens the database in a file, creating and migrating it as needed.
// It returns [ErrRetired] for a file whose records have moved.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	return openSQLite(ctx, path, (*Store).migrateUnlessRetired)
}

// OpenSQLiteAsIs is [OpenSQLite] without the migration. It opens a retired file too.
func OpenSQLiteAsIs(ctx context.Context, path string) (*Store, error) {
	return openSQLite(ctx, path, leaveAsIs)
}

func openSQLite(ctx context.Context, path string, prepare preparation) (*Store, error) {
	// SQLite does not wait for its own lock when two processes switch a new file to WAL.
	unlock, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()

	// The file holds holders' names, so it is created here with a private mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	return connectSQLite(ctx, path, sqliteSettings, prepare)
}

func connectSQLite(ctx context.Context, path, settings string, prepare preparation) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	location := url.URL{Path: filepath.ToSlash(path)}
	db, err := sql.Open("sqlite", "file:"+location.EscapedPath()+"?"+settings)
	if err != nil {
		return nil, err
	}
	return open(ctx, db, prepare, dialect{
		connections:     min(runtime.GOMAXPROCS(0)+2, 8),
		keepsStatements: true,
		scriptPrefix:    "-- SQLite only:",
		servedSQL:       servedByRowID,
		isFile:          true,
		rowsPerInsert:   1,
		scrub:           scrubSQLite,

		findVersionTableSQL: `SELECT 1 FROM sqlite_schema WHERE name = 'schema_versions'`,
	})
}
