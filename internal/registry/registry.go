// Package registry is the operator's side of a registry: its database, its keys, and all that can be
// done to its records. Start with [Open].
//
// The packages in its folder each have one job:
//
//   - record has the rules for each kind of record.
//   - store keeps records in SQLite or PostgreSQL.
//   - importer reads the operator's files.
//   - server puts a registry on the network.
package registry

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
)

// A Registry is safe for concurrent use, and any number of processes may have it open.
type Registry struct {
	// Now is the registry's clock.
	Now func() time.Time

	store      *store.Store
	keys       *keyFolder
	demo       bool
	isNew      bool
	firstWrite sync.Once
	// scratchFolder is removed on closing. Only [OpenScratch] sets it.
	scratchFolder string
	// admissions holds an *admission for each API key that has been used, by the key's hash.
	admissions sync.Map
}

// ErrUnknown means that the database answered, and holds no such record.
var ErrUnknown = errors.New("the registry holds no such record")

// IsNew reports whether [Open] made the registry.
func (r *Registry) IsNew() bool { return r.isNew }

// IsDemo reports whether the registry holds demonstration data.
func (r *Registry) IsDemo() bool { return r.demo }

// write runs change in one transaction. Every change to a registry passes through here.
func (r *Registry) write(ctx context.Context, change func(*store.Tx) error) error {
	if err := r.store.Write(ctx, change); err != nil {
		return err
	}
	r.firstWrite.Do(func() {
		// This finishes any rotation that was killed. A failure must not fail the change, and an audit reports it.
		_ = r.DestroyRetiredKeys(ctx)
	})
	return nil
}

func (r *Registry) timestamp() string { return npcwire.FormatTime(r.Now()) }
