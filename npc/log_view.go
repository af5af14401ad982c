package npc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/logwire"
)

// A logView is the log as one response presented it. It extends all that the client knew before it asked.
type logView struct {
	log       *listedLog
	presented checkpoint
	tree      *logwire.Tree
	known     history
	fetch     func(path string) ([]byte, error)
}

var errUnlistedLog = errors.New("it comes with a log's checkpoint, but the registry's key list names no log")

// viewLog checks a signed checkpoint against what the client knew. It returns nil if there is no checkpoint.
func (c *Client) viewLog(ctx context.Context, keys *keyList, signed []byte, known history) (*logView, error) {
	log := keys.log
	registry := lineageOf(keys)
	if log == nil {
		return nil, checkWithoutLog(registry, signed, known)
	}

	view := &logView{log: log, known: known}
	view.presented.Origin = log.Origin()
	if signed != nil {
		opened, err := log.Open(signed)
		if err != nil {
			return nil, withheldBecause(err)
		}
		view.presented = checkpoint{Checkpoint: opened, signed: signed}
	}
	view.presented.keys = registry
	if replaced, found := view.replacedWithoutApproval(); found {
		return nil, view.conflict(NewLog, replaced)
	}
	if signed == nil {
		return nil, nil
	}

	view.fetch = func(path string) ([]byte, error) { return c.fetchFromLog(ctx, keys, path) }
	view.tree = logwire.NewTree(view.presented.Checkpoint, view.fetch)
	for _, earlier := range known.of(log, registry) {
		err := view.explain(view.tree.Extends(earlier.Checkpoint), earlier)
		if _, isConflict := errors.AsType[*LogConflictError](err); isConflict {
			return nil, errors.Join(err, c.keepContradicted(view, earlier))
		} else if err != nil {
			return nil, err
		}
	}
	return view, nil
}

// keepContradicted stores a checkpoint that the log does not extend, if the caller gave it.
// Otherwise the next question, asked without it, would get a yes from a log that is known to have lost entries.
func (c *Client) keepContradicted(view *logView, earlier checkpoint) error {
	isStored := earlier.keptFor != ""
	if isStored || !view.log.hasSigned(earlier) {
		return nil
	}
	return c.log.Checkpoints.Update(c.URL(), func(stored KeptLog) KeptLog {
		if len(stored.Checkpoint) > 0 {
			stored.Contradicted = earlier.signed
			return stored
		}
		first := view.toKeep(c.URL())
		first.Checkpoint = earlier.signed
		first.Approved = stored.Approved
		return first
	})
}

// checkWithoutLog checks a response of a registry whose key list names no log.
func checkWithoutLog(registry lineage, signed []byte, known history) error {
	if kept, hadLog := known.anyOf(registry); hadLog {
		return &LogConflictError{
			Kind:     LogGone,
			Kept:     kept.exported(),
			KeptFor:  kept.keptFor,
			SameKeys: registry.sharesKeyWith(kept.keys),
		}
	}
	if signed != nil {
		return withheldBecause(errUnlistedLog)
	}
	return nil
}

// agreesWith checks that the presented checkpoint and another, which may be the newer, have one history.
func (v *logView) agreesWith(other checkpoint) error {
	if other.Size <= v.presented.Size {
		return v.explain(v.tree.Extends(other.Checkpoint), other)
	}
	return v.explain(logwire.NewTree(other.Checkpoint, v.fetch).Extends(v.presented.Checkpoint), other)
}

// explain turns the result of a comparison with another checkpoint into one of this package's errors.
func (v *logView) explain(err error, other checkpoint) error {
	switch {
	case errors.Is(err, logwire.ErrSmaller):
		return v.conflict(Rollback, other)
	case errors.Is(err, logwire.ErrFork):
		return v.conflict(Fork, other)
	case errors.Is(err, logwire.ErrBadTile):
		return fmt.Errorf("%w, so nothing shows that it has kept its history", withheldBecause(err))
	}
	return err
}

func (v *logView) conflict(kind ConflictKind, kept checkpoint) error {
	conflict := &LogConflictError{
		Kind:        kind,
		Kept:        kept.exported(),
		KeptFor:     kept.keptFor,
		SameKeys:    v.presented.keys.sharesKeyWith(kept.keys),
		Presented:   v.presented.exported(),
		VerifierKey: v.log.VerifierKey(),
	}
	if ended, announced := v.log.announcementOf(kept.Origin); announced && kind == NewLog {
		conflict.Announced = true
		conflict.Reason = ended.Reason
	}
	return conflict
}

// keep stores the presented checkpoint, unless a parallel request has stored a newer one.
//
// Comparing two checkpoints may need the network, so it is not done under the store's lock.
// Instead, a stored checkpoint is replaced only once it has been compared. Each round
// that finds an uncompared one finds a larger one, so the rounds come to an end.
func (c *Client) keep(view *logView) error {
	if view.known.hasOwn(view.presented) && !view.isNewlyApproved() {
		return nil
	}
	compared := view.known.own
	for {
		uncompared, err := c.replaceIfCompared(view, compared)
		if err != nil || uncompared == nil {
			return err
		}
		rival, err := parseKept(*uncompared, uncompared.Checkpoint)
		if err != nil {
			return err
		}
		if rival.Origin != view.presented.Origin {
			return view.conflict(NewLog, rival)
		}
		if err := view.agreesWith(rival); err != nil {
			return err
		}
		if rival.Size >= view.presented.Size {
			return nil
		}
		compared = []checkpoint{rival}
	}
}

// replaceIfCompared stores the presented checkpoint in the place of one of the compared ones, or of none.
// If it finds any other, it leaves that one there and returns it.
func (c *Client) replaceIfCompared(view *logView, compared []checkpoint) (uncompared *KeptLog, err error) {
	next := view.toKeep(c.URL())
	err = c.log.Checkpoints.Update(c.URL(), func(stored KeptLog) KeptLog {
		uncompared = nil
		if isMissingFrom(compared, stored.Checkpoint) {
			uncompared = &stored
			return stored
		}
		// A parallel request may have stored this just now.
		if isMissingFrom(compared, stored.Contradicted) {
			next.Contradicted = stored.Contradicted
		}
		isUsedUp := view.isNewlyApproved() && stored.Approved == view.log.Origin()
		if !isUsedUp {
			next.Approved = stored.Approved
		}
		return next
	})
	return uncompared, err
}

// isMissingFrom reports whether there is a signed checkpoint, and it is not one of the compared ones.
func isMissingFrom(compared []checkpoint, signed []byte) bool {
	isSame := func(known checkpoint) bool { return bytes.Equal(known.signed, signed) }
	return len(signed) > 0 && !slices.ContainsFunc(compared, isSame)
}
