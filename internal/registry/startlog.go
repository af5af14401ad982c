package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// ErrUpgraded is a warning. A server of the earlier release cannot keep the log.
var ErrUpgraded = errors.New("the database is from an earlier assay, and has now been upgraded with a log; " +
	"restart its servers with this assay, and make a new backup")

// startLogIfNone gives a log to a database from a release that had none.
func (r *Registry) startLogIfNone(ctx context.Context) error {
	// Looking first, without the lock, lets a command start while a long import runs.
	if _, err := r.store.Head(ctx); !errors.Is(err, store.ErrNoLog) {
		return err
	}
	err := r.store.Write(ctx, func(tx *store.Tx) error {
		kept, err := r.keptCheckpoint(ctx, tx.Queries)
		if err != nil {
			return err
		}
		if _, err := checkLog(ctx, tx.Queries, kept); !errors.Is(err, store.ErrNoLog) {
			return err // without an error, another process has just started the log
		}
		if err := r.checkIsOwnFolder(ctx, tx); err != nil {
			return err
		}
		if err := tx.CheckNoGap(ctx); err != nil {
			return err
		}
		return r.startLog(ctx, tx)
	})
	if err == nil {
		r.Warn(ErrUpgraded)
		r.afterWrite(ctx)
	}
	return err
}

// checkIsOwnFolder keeps the log's key from being made in a folder that the registry's servers do not use.
func (r *Registry) checkIsOwnFolder(ctx context.Context, tx *store.Tx) error {
	_, err := r.activeSigner(ctx, tx.Queries, npcwire.Responses)
	return err
}

// explainNoLog adds to [store.ErrNoLog] the reason why [Open] could not start the log.
func (r *Registry) explainNoLog(err error) error {
	if errors.Is(err, store.ErrNoLog) && r.whyNoLog != nil {
		return fmt.Errorf("%w: %w", err, r.whyNoLog)
	}
	return err
}

// startLog makes a key, and a log of all that the database holds.
func (r *Registry) startLog(ctx context.Context, tx *store.Tx) error {
	name, err := registryNameFromKeys(ctx, tx.Queries)
	if err != nil {
		return err
	}
	key, err := r.nextLogKey(ctx, tx)
	if err != nil {
		return err
	}
	if err := tx.AddSigningKey(ctx, npcwire.Checkpoints, key); err != nil {
		return err
	}
	return tx.StartLog(ctx, log.NewOrigin(name, key.ID))
}

// nextLogKey makes the key of a new log. The key of any log before it endorses it, unless that one is lost.
func (r *Registry) nextLogKey(ctx context.Context, tx *store.Tx) (npcwire.Key, error) {
	oldID, err := tx.ActiveKeyID(ctx, npcwire.Checkpoints)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return r.keys.generate(npcwire.Checkpoints, r.timestamp())
	case err != nil:
		return npcwire.Key{}, err
	case r.keys.holds(oldID):
		return r.replaceAndEndorse(ctx, tx, npcwire.Checkpoints, oldID)
	}
	return r.replaceAndDisown(ctx, tx, npcwire.Checkpoints, oldID)
}

// ErrNoReason means that a new log was asked for without a reason that can be published.
var ErrNoReason = fmt.Errorf("a new log needs a reason, in one line of at most %d characters", printable.ValueLimit)

// RestartLog gives up the log, and starts a new one from the entries that the database holds.
// It is the way on after a loss. The key list names the old log and the reason, and each client must approve.
func (r *Registry) RestartLog(ctx context.Context, reason string) error {
	if strings.TrimSpace(reason) == "" || printable.Value(reason) != reason {
		return ErrNoReason
	}
	var kept *log.Signed
	err := r.store.Write(ctx, func(tx *store.Tx) (err error) {
		kept, err = r.endLog(ctx, tx, reason)
		if err != nil {
			return err
		}
		return r.startLog(ctx, tx)
	})
	if err != nil {
		return err
	}
	if kept == nil {
		// A damaged file would stand in the way of the new log's first checkpoint.
		if err := r.dropDamagedCheckpoint(ctx); err != nil {
			return err
		}
	}
	_, err = r.refresh(ctx)
	return errors.Join(err, r.DestroyRetiredKeys(context.WithoutCancel(ctx)))
}

// endLog ends the database's log, and that of the folder's checkpoint, which it returns.
// The two differ if the database is from before the last new log.
func (r *Registry) endLog(ctx context.Context, tx *store.Tx, reason string) (*log.Signed, error) {
	name, err := registryNameFromKeys(ctx, tx.Queries)
	if err != nil {
		return nil, err
	}
	kept, err := r.keeper.Load(name)
	if err != nil && !errors.Is(err, log.ErrCheckpointFile) {
		return nil, err
	}
	if err := r.checkIsOwnFolder(ctx, tx); err != nil && kept == nil {
		return nil, err
	}

	var origins []string
	// Any error of the database comes again below. A head that is missing or damaged has no origin to name.
	if head, err := tx.Head(ctx); err == nil {
		origins = append(origins, head.Origin)
	}
	if kept != nil {
		origins = append(origins, kept.Origin)
	}
	var endings []npcwire.EndedLog
	for _, origin := range slices.Compact(origins) {
		endings = append(endings, npcwire.EndedLog{Origin: origin, EndedAt: r.timestamp(), Reason: reason})
	}
	return kept, tx.EndLog(ctx, endings)
}

func (r *Registry) dropDamagedCheckpoint(ctx context.Context) error {
	if _, err := r.keptCheckpoint(ctx, r.store.Queries); !errors.Is(err, log.ErrCheckpointFile) {
		return err
	}
	file, err := r.CheckpointFile(ctx)
	if err != nil {
		return err
	}
	return os.Remove(file)
}
