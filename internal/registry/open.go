package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
)

// Options say where a registry is.
type Options struct {
	// Data is the folder of the private keys, the last signed checkpoint and, without Database, the SQLite file.
	Data string
	// Database is the URL of a PostgreSQL database. Without it, one that the data folder remembers is used.
	Database string
	// Create makes the registry if there is none.
	Create bool
	// ReadOnly is for listing, exporting and auditing. It needs no right to write,
	// and leaves an earlier release's database as it is. It excludes Create.
	ReadOnly bool
	// Demo asks for a registry of fictional records, and refuses any other.
	Demo bool
	// Now replaces the clock.
	Now func() time.Time
	// Warn is the first value of [Registry.Warn]. It may be nil.
	Warn func(error)

	// isRemembered means that Database came from the data folder.
	isRemembered bool
}

// Place says where the records are, for a message. It leaves out a database's URL, which may hold a password.
func (o Options) Place() string {
	if o.isRemembered {
		return "the database that " + o.locationFile() + " names"
	}
	if o.Database != "" {
		return "the database"
	}
	return o.Data
}

// The reasons why [Open] refuses a place.
var (
	ErrNoRegistry     = errors.New("there is no registry")
	ErrNotPostgres    = errors.New("the database URL must start with postgres://")
	ErrNotDemo        = errors.New("holds a real registry, which must not mix with demonstration data")
	ErrDemoInDatabase = errors.New("the demonstration keeps to a SQLite file of its own")
)

// Open opens a registry.
func Open(ctx context.Context, options Options) (*Registry, error) {
	options, err := options.orRemembered()
	if err != nil {
		return nil, err
	}
	db, err := openStore(ctx, options)
	if errors.Is(err, store.ErrNotFound) {
		return nil, options.errNoRegistry()
	} else if err != nil {
		return nil, options.explainOpening(err)
	}
	r := newRegistry(db, options)
	if err := r.load(ctx, options); err != nil {
		db.Close()
		return nil, err
	}
	if !options.ReadOnly {
		// This must not fail the opening, because the cure may be a command, such as one that replaces a lost key.
		r.whyNoLog = r.startLogIfNone(ctx)
	}
	return r, nil
}

func (o Options) errNoRegistry() error { return fmt.Errorf("%w in %s", ErrNoRegistry, o.Place()) }

func newRegistry(db *store.Store, options Options) *Registry {
	r := &Registry{
		Now:    options.Now,
		Warn:   options.Warn,
		store:  db,
		place:  options,
		keys:   newKeyFolder(filepath.Join(options.Data, "keys")),
		keeper: log.Keeper{Folder: filepath.Join(options.Data, "checkpoints")},
		tips:   tips{lock: make(chan struct{}, 1)},
	}
	if r.Now == nil {
		r.Now = time.Now
	}
	if r.Warn == nil {
		r.Warn = func(error) {}
	}
	return r
}

// OpenScratch makes an empty registry that lasts only until it is closed.
func OpenScratch(ctx context.Context) (*Registry, error) {
	folder, err := os.MkdirTemp("", "assay-dry-run-")
	if err != nil {
		return nil, err
	}
	r, err := Open(ctx, Options{Data: folder, Create: true})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	r.scratchFolder = folder
	return r, nil
}

// Close releases the database.
func (r *Registry) Close() error {
	err := r.store.Close()
	if r.scratchFolder != "" {
		return errors.Join(err, os.RemoveAll(r.scratchFolder))
	}
	return err
}

// openStore returns [store.ErrNotFound] if there is no database, and the options do not allow making one.
func openStore(ctx context.Context, options Options) (*store.Store, error) {
	switch {
	case options.Database == "":
		return openSQLite(ctx, options)
	case options.Demo:
		return nil, ErrDemoInDatabase
	case !isPostgresURL(options.Database):
		return nil, ErrNotPostgres
	case options.ReadOnly:
		return store.ReadPostgres(ctx, options.Database)
	}
	return store.OpenPostgres(ctx, options.Database)
}

func openSQLite(ctx context.Context, options Options) (*store.Store, error) {
	path := options.sqliteFile()
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) && !options.Create {
		return nil, store.ErrNotFound
	}
	if options.ReadOnly {
		return store.ReadSQLite(ctx, path)
	}
	if err := os.MkdirAll(options.Data, 0o700); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	return store.OpenSQLite(ctx, path)
}

// load learns whether the database holds a real registry or a demonstration. If it holds
// neither, load makes one or fails, as the options say.
func (r *Registry) load(ctx context.Context, options Options) (err error) {
	r.demo, err = r.store.IsDemo(ctx)
	if errors.Is(err, store.ErrNotFound) {
		if !options.Create {
			return options.errNoRegistry()
		}
		err = r.store.Write(ctx, func(tx *store.Tx) error { return r.initialize(ctx, tx, options.Demo) })
		if err == nil && r.isNew {
			r.afterWrite(ctx)
		}
	}
	if err == nil && options.Demo && !r.demo {
		return fmt.Errorf("%s %w", options.Data, ErrNotDemo)
	}
	return err
}

// initialize makes the first keys and the log, unless another process has just done so.
func (r *Registry) initialize(ctx context.Context, tx *store.Tx, demo bool) (err error) {
	r.demo, err = tx.IsDemo(ctx)
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if r.keys.holdsAny() {
		r.Warn(fmt.Errorf("%s %w", r.place.Data, ErrSecondRegistry))
	}
	for _, purpose := range []npcwire.Purpose{npcwire.Responses, npcwire.Records} {
		key, err := r.keys.generate(purpose, r.timestamp())
		if err != nil {
			return err
		}
		if err := tx.AddSigningKey(ctx, purpose, key); err != nil {
			return err
		}
	}
	if err := r.startLog(ctx, tx); err != nil {
		return err
	}
	if err := tx.Initialize(ctx, demo); err != nil {
		return err
	}
	r.demo = demo
	r.isNew = true
	if demo {
		return r.addDemoRecords(ctx, tx)
	}
	return nil
}
