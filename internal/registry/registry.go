// Package registry is the operator's side of a registry: its database, its keys, and all that can be
// done to its records. Start with [Open].
//
// The packages in its folder each have one job:
//
//   - record has the rules for each kind of record.
//   - store keeps records in SQLite or PostgreSQL.
//   - log keeps the Merkle tree of all changes, and the last checkpoint that was signed.
//   - witness has that checkpoint cosigned by outside services.
//   - backup reads and writes the file of a backup.
//   - importer reads the operator's files.
//   - handout writes links as CSV and QR codes.
//   - pages writes what a browser is shown.
//   - server puts a registry on the network.
package registry

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
)

// A Registry is safe for concurrent use, and any number of processes may have it open.
type Registry struct {
	// Now is the registry's clock.
	Now func() time.Time
	// Warn hears of trouble that fails nothing. It is never nil. Set it before the registry is shared.
	Warn func(error)

	store      *store.Store
	place      Options
	keys       *keyFolder
	demo       bool
	isNew      bool
	firstWrite sync.Once

	keeper log.Keeper
	tips   tips
	// whyNoLog says why [Open] could not give a log to a database that has none.
	whyNoLog error
	// foundNoGap is set once a write has checked the history's numbering, which takes too long to repeat.
	foundNoGap atomic.Bool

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

// write runs change in one transaction, unless the database is behind the last signed
// checkpoint or differs from it. Every change to the records and keys passes through here.
func (r *Registry) write(ctx context.Context, change func(*store.Tx) error) error {
	err := r.store.Write(ctx, func(tx *store.Tx) error {
		if err := r.checkBeforeWrite(ctx, tx); err != nil {
			return err
		}
		return change(tx)
	})
	if err == nil {
		r.afterWrite(ctx)
	}
	return r.explainMove(ctx, err)
}

// A Mode says whether a change is kept.
type Mode int

// The modes.
const (
	Commit Mode = iota
	// Rehearse does all that Commit does, and then stores nothing.
	Rehearse
)

// errRollBack undoes a transaction in which nothing went wrong.
var errRollBack = errors.New("roll back")

// writeIn is [Registry.write] for a change that may be a dry run.
func (r *Registry) writeIn(ctx context.Context, mode Mode, change func(*store.Tx) error) error {
	err := r.write(ctx, func(tx *store.Tx) error {
		err := change(tx)
		if err == nil && mode == Rehearse {
			return errRollBack
		}
		return err
	})
	if errors.Is(err, errRollBack) {
		return nil
	}
	return err
}

func (r *Registry) checkBeforeWrite(ctx context.Context, tx *store.Tx) error {
	kept, err := r.keptCheckpoint(ctx, tx.Queries)
	if err != nil {
		return err
	}
	// A database that never had a log takes writes. One of them may replace the key that the log's start needs.
	_, err = checkLog(ctx, tx.Queries, kept, r.tips.current.Load().signed())
	if err != nil && !errors.Is(err, store.ErrNoLog) {
		return err
	}
	if r.foundNoGap.Load() {
		return nil
	}
	err = tx.CheckNoGap(ctx)
	r.foundNoGap.Store(err == nil)
	return err
}

// afterWrite signs and keeps the new checkpoint. The change is committed, so nothing here may fail it.
func (r *Registry) afterWrite(ctx context.Context) {
	if _, err := r.refresh(context.WithoutCancel(ctx)); err != nil {
		r.Warn(fmt.Errorf("%w: %w", ErrNotKept, err))
	}
	r.firstWrite.Do(func() {
		// This finishes any rotation that was killed. An audit reports a failure.
		_ = r.DestroyRetiredKeys(ctx)
	})
}

func (r *Registry) timestamp() string { return npcwire.FormatTime(r.Now()) }
