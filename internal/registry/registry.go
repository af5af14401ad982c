// Package registry is the operator's side of a registry: its database, its keys and
// all that can be done to its records. Package server puts it on the network.
package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
)

// Options say where a registry is.
type Options struct {
	// Data is the folder of the private keys and, without Database, of the SQLite file.
	Data string
	// Database is the URL of a PostgreSQL database.
	Database string
	// Create makes the registry if there is none.
	Create bool
	// Demo asks for a registry of fictional records, and refuses any other.
	Demo bool
	// Now replaces the clock.
	Now func() time.Time
}

// A Registry is safe for concurrent use, and any number of processes may have it open.
type Registry struct {
	store *store.Store
	keys  *keyFolder
	demo  bool
	isNew bool
	// admissions holds an *admission for each API key that has been used, by its hash.
	admissions sync.Map
	// Now is the registry's clock.
	Now func() time.Time
}

// ErrDemo means that a demonstration registry was about to be used as a real one.
var ErrDemo = errors.New("this registry holds demonstration data, which must not mix with real records; use another --data folder")

// Open opens a registry.
func Open(ctx context.Context, options Options) (*Registry, error) {
	db, err := openStore(ctx, options)
	if err != nil {
		return nil, err
	}
	r := &Registry{store: db, keys: newKeyFolder(filepath.Join(options.Data, "keys")), Now: options.Now}
	if r.Now == nil {
		r.Now = time.Now
	}
	r.demo, err = db.IsDemo(ctx)
	switch {
	case errors.Is(err, store.ErrNotFound) && options.Create:
		err = r.found(ctx, options.Demo)
	case errors.Is(err, store.ErrNotFound):
		err = errNoRegistry("the database")
	}
	if err == nil && options.Demo && !r.demo {
		err = fmt.Errorf("%s holds a real registry, which must not mix with demonstration data; leave out --data", options.Data)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return r, nil
}

// ErrNoRegistry means that there is none to open, and that none was to be made.
var ErrNoRegistry = errors.New("there is no registry")

func errNoRegistry(place string) error {
	return fmt.Errorf("%w in %s; check --data and --database, or start one with: assay registry import FILE", ErrNoRegistry, place)
}

func openStore(ctx context.Context, options Options) (*store.Store, error) {
	if options.Database != "" {
		if options.Demo {
			return nil, errors.New("the demonstration keeps to a SQLite file of its own; leave out --database")
		}
		if !strings.HasPrefix(options.Database, "postgres://") && !strings.HasPrefix(options.Database, "postgresql://") {
			return nil, errors.New("the database URL must start with postgres://; for SQLite, give only --data FOLDER")
		}
		return store.OpenPostgres(ctx, options.Database)
	}
	path := filepath.Join(options.Data, "registry.db")
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) && !options.Create {
		return nil, errNoRegistry(options.Data)
	}
	if err := os.MkdirAll(options.Data, 0o700); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	return store.OpenSQLite(ctx, path)
}

// found makes the first keys, unless another process has just done so.
func (r *Registry) found(ctx context.Context, demo bool) error {
	return r.store.Write(ctx, func(tx *store.Tx) (err error) {
		if r.demo, err = tx.IsDemo(ctx); !errors.Is(err, store.ErrNotFound) {
			return err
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
		r.demo, r.isNew = demo, true
		if err := tx.Found(ctx, demo); err != nil || !demo {
			return err
		}
		return r.addDemoRecords(ctx, tx)
	})
}

// IsNew reports whether [Open] made the registry.
func (r *Registry) IsNew() bool { return r.isNew }

// IsDemo reports whether the registry holds demonstration data.
func (r *Registry) IsDemo() bool { return r.demo }

// Close releases the database.
func (r *Registry) Close() error { return r.store.Close() }

func (r *Registry) timestamp() string { return npcwire.FormatTime(r.Now()) }
