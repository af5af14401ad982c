package registry

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
)

// A logState is the log in one state of the database.
type logState struct {
	head store.Head
	// key is the one that signs checkpoints.
	key npcwire.Key
}

// checkLog checks that a database agrees with its own log, and that the log extends each
// checkpoint that was signed before. Any of those may be nil. q must see one state of the database.
func checkLog(ctx context.Context, q store.Queries, signed ...*log.Signed) (logState, error) {
	signed = slices.DeleteFunc(signed, func(s *log.Signed) bool { return s == nil })
	head, err := q.Head(ctx)
	if errors.Is(err, store.ErrNoLog) && len(signed) > 0 {
		return logState{}, log.Mismatch("it has no log, but the registry has signed for %d changes, "+
			"so it is an older copy", signed[0].Size)
	} else if err != nil {
		return logState{}, err
	}
	keys, err := q.SigningKeys(ctx)
	if err != nil {
		return logState{}, err
	}
	state := logState{head: head, key: currentLogKey(keys)}

	tree := log.Tree{Storage: q, Checkpoint: head.Checkpoint}
	for _, older := range signed {
		if older.Origin == head.Origin {
			err = tree.Extends(ctx, older.Checkpoint)
		} else {
			err = checkWasEnded(ctx, q, *older, state.key)
		}
		if err != nil {
			return state, err
		}
	}
	if err := head.CheckEnd(); err != nil {
		return state, err
	}
	if countKeyLeaves(keys) != head.Size-head.Entries || state.key.ID == "" {
		return state, log.Mismatch("its keys are not those that were logged")
	}
	return state, tree.CheckRoot(ctx)
}

// warnOfMismatch is for a read that goes on whatever the state of the log, so that an operator can see what is left.
func (r *Registry) warnOfMismatch(ctx context.Context) {
	kept, err := r.keptCheckpoint(ctx, r.store.Queries)
	if err == nil {
		err = r.store.QuickSnapshot(ctx, func(q store.Queries) error {
			_, err := checkLog(ctx, q, kept)
			return err
		})
	}
	if errors.Is(err, log.ErrMismatch) {
		r.Warn(err)
	}
}

// warnOfLostRevocation is for commands that show the history's records, where a lost revocation would look like a yes.
func (r *Registry) warnOfLostRevocation(ctx context.Context) {
	if seq, err := r.store.LostRevocation(ctx); err == nil {
		r.Warn(errEntryDiffers(seq))
	}
}

// checkWasEnded checks that the operator gave up the log of an older checkpoint. Whoever can write to the
// database can claim so. But a new log has a new key, and nothing is signed unless that key is in the folder.
func checkWasEnded(ctx context.Context, q store.Queries, older log.Signed, currentKey npcwire.Key) error {
	ended, err := q.EndedLogs(ctx)
	if err != nil {
		return err
	}
	isListed := slices.ContainsFunc(ended, func(e npcwire.EndedLog) bool { return e.Origin == older.Origin })
	if !isListed || !isOtherKey(older, currentKey) {
		return log.Mismatch("it holds another log than the one that the registry last signed for")
	}
	return nil
}

// isOtherKey reports whether key is well formed, and did not sign the checkpoint.
func isOtherKey(signed log.Signed, key npcwire.Key) bool {
	public, err := npcwire.ParsePublicKey(key.PublicKey)
	if err != nil || npcwire.KeyID(npcwire.Checkpoints, public) != key.ID {
		return false
	}
	underKey, err := logwire.NewLog(signed.Origin, public)
	if err != nil {
		return false
	}
	_, err = underKey.Open(signed.Note)
	return errors.Is(err, logwire.ErrOtherKey)
}

// currentLogKey returns the key that signs checkpoints, or zero.
func currentLogKey(keys []store.SigningKey) npcwire.Key {
	for _, key := range keys {
		if key.Purpose == npcwire.Checkpoints && key.RetiredAt == nil {
			return key.Key
		}
	}
	return npcwire.Key{}
}

func countKeyLeaves(keys []store.SigningKey) (count int64) {
	for _, key := range keys {
		count += int64(len(key.Leaves()))
	}
	return count
}

// keptCheckpoint returns the last checkpoint that the folder holds for the registry in a database, or nil.
func (r *Registry) keptCheckpoint(ctx context.Context, q store.Queries) (*log.Signed, error) {
	name, err := registryName(ctx, q)
	if err != nil {
		return nil, err
	}
	return r.keeper.Load(name)
}

// CheckpointFile returns the path of the file that holds the last signed checkpoint.
func (r *Registry) CheckpointFile(ctx context.Context) (string, error) {
	name, err := registryName(ctx, r.store.Queries)
	return r.keeper.File(name), err
}

// registryName returns the name under which the folder keeps a database's checkpoint.
func registryName(ctx context.Context, q store.Queries) (string, error) {
	head, err := q.Head(ctx)
	if err == nil {
		return log.RegistryNameIn(head.Origin)
	} else if !errors.Is(err, store.ErrNoLog) {
		return "", err
	}
	return registryNameFromKeys(ctx, q)
}

func registryNameFromKeys(ctx context.Context, q store.Queries) (string, error) {
	keys, err := q.SigningKeys(ctx)
	if err != nil {
		return "", err
	}
	if len(keys) == 0 {
		return "", log.Mismatch("it has no keys")
	}
	return log.RegistryName(keys[0].ID), nil
}
