package registry

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
)

// A tip is the newest checkpoint that this process has signed. It never changes.
type tip struct {
	log.Signed
	head store.Head
	// tree reads from the registry's store, and shares its cache with the earlier tips of the same log.
	tree log.Tree
	// checkedAt is a moment before the database and the folder were read. It is zero after a failed check.
	checkedAt time.Time
}

// tips holds a registry's tip, and lets one goroutine at a time replace it.
type tips struct {
	current atomic.Pointer[tip]
	// lock is a channel, so that a context can end the wait for it. It guards the fields below.
	lock chan struct{}
	// warnedOfSaving keeps a folder that cannot be written from drawing a warning for every checkpoint.
	warnedOfSaving bool
}

// CheckLog checks the database against the last checkpoint that was signed, and signs and keeps the
// database's own. It returns [log.ErrMismatch] if the database is behind that checkpoint or differs from it.
//
// Of the entries it checks only the numbering. A look-up checks those that it uses, and [Registry.Audit] all of them.
func (r *Registry) CheckLog(ctx context.Context) error {
	if _, err := r.refresh(ctx); err != nil {
		return err
	}
	return r.store.CheckNoGap(ctx)
}

// currentTip returns the tip that covers every change so far.
func (r *Registry) currentTip(ctx context.Context) (*tip, error) {
	before := r.tips.current.Load()
	head, err := r.store.Head(ctx)
	if errors.Is(err, store.ErrNoLog) {
		return r.refresh(ctx) // this says whether a log was lost
	} else if err != nil {
		return nil, err
	}
	return r.tipFor(ctx, before, head)
}

// tipFor returns a tip that covers a head which was just read. before is the tip from before that read, or nil.
func (r *Registry) tipFor(ctx context.Context, before *tip, head store.Head) (*tip, error) {
	if before != nil && before.head == head {
		// A command may have signed a later checkpoint, which a restore then lost. So the
		// folder is read again after each lease, by one caller, and the others need not wait for that.
		age := time.Since(before.checkedAt)
		isBeingRefreshed := len(r.tips.lock) > 0
		if age < lease || (isBeingRefreshed && age < 2*lease) {
			return before, nil
		}
	}
	fresh, err := r.refresh(ctx)
	if err != nil {
		return nil, err
	}
	wasBehind := before != nil && head.Origin == before.Origin && head.Size < before.Size
	if wasBehind || head.Origin != fresh.Origin || head.Size > fresh.Size {
		return nil, log.Mismatch("it gave two different states, one after the other")
	}
	return fresh, head.CheckEnd()
}

// refresh replaces the tip with one that covers every change from before the call.
func (r *Registry) refresh(ctx context.Context) (*tip, error) {
	asked := time.Now()
	select {
	case r.tips.lock <- struct{}{}:
		defer func() { <-r.tips.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	previous := r.tips.current.Load()
	if previous != nil && previous.checkedAt.After(asked) {
		return previous, nil // another caller has done the work meanwhile
	}

	// Others rely on this check, so it goes on if this caller leaves.
	ctx = context.WithoutCancel(ctx)
	next, err := r.nextTip(ctx, previous)
	if errors.Is(err, ErrKeyMissing) {
		next, err = r.nextTip(ctx, previous) // a rotation may have destroyed the key just now
	}
	if err == nil {
		r.tips.current.Store(next)
	} else if previous != nil {
		doubted := *previous
		doubted.checkedAt = time.Time{}
		r.tips.current.Store(&doubted)
	}
	return next, r.explainNoLog(err)
}

// nextTip checks the database, signs its checkpoint, and keeps that in the folder.
func (r *Registry) nextTip(ctx context.Context, previous *tip) (*tip, error) {
	next := &tip{checkedAt: time.Now()}
	// The folder is read before the database, so that an honest database is never behind it.
	kept, err := r.keptCheckpoint(ctx, r.store.Queries)
	if err != nil {
		return nil, err
	}
	var state logState
	err = r.store.QuickSnapshot(ctx, func(q store.Queries) (err error) {
		state, err = checkLog(ctx, q, kept, previous.signed())
		if err != nil {
			return err
		}
		next.Cosignatures, err = cosignaturesOf(ctx, q, state.head.Checkpoint)
		return err
	})
	if err != nil {
		return nil, err
	}

	next.head = state.head
	next.tree = log.Tree{Storage: r.store, Checkpoint: state.head.Checkpoint, Cache: new(log.Cache)}
	if previous != nil && previous.Origin == state.head.Origin {
		next.tree.Cache = previous.tree.Cache
	}
	next.Checkpoint = state.head.Checkpoint
	next.Note, err = r.signCheckpoint(next.Checkpoint, state.key.ID)
	if err != nil {
		return nil, err
	}
	r.keep(next.Signed, kept)
	return next, nil
}

func (t *tip) signed() *log.Signed {
	if t == nil {
		return nil
	}
	return &t.Signed
}

func (r *Registry) signCheckpoint(checkpoint logwire.Checkpoint, keyID string) ([]byte, error) {
	signer, err := r.keys.signer(npcwire.Checkpoints, keyID)
	if err != nil {
		return nil, err
	}
	return checkpoint.Sign(signer.Key)
}

// keep stores a checkpoint in the folder, in place of kept. A replica may have a folder that it
// can only read, so a failure is a warning, and the checkpoint then lasts as long as the process.
func (r *Registry) keep(signed log.Signed, kept *log.Signed) {
	replacedOrigin := ""
	if kept != nil {
		replacedOrigin = kept.Origin
	}
	if kept != nil && kept.Checkpoint == signed.Checkpoint {
		return
	}
	err := r.keeper.Save(signed, replacedOrigin)
	if err != nil && !r.tips.warnedOfSaving {
		r.Warn(fmt.Errorf("%w: %w", ErrNotKept, err))
	}
	r.tips.warnedOfSaving = err != nil
}

// ErrNotKept is a warning. A later process could not tell if the database lost the newest changes.
var ErrNotKept = errors.New("the newest checkpoint is not kept in the data folder")
