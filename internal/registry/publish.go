package registry

import (
	"context"
	"errors"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
)

// Checkpoint returns the signed checkpoint that covers every change so far, with any cosignatures that it has.
func (r *Registry) Checkpoint(ctx context.Context) (log.Signed, error) {
	current, err := r.currentTip(ctx)
	if err != nil {
		return log.Signed{}, err
	}
	return current.Signed, nil
}

// ErrNoTile means that the log has not grown as far as a tile.
var ErrNoTile = errors.New("the log has no such tile")

// Tile returns a tile or a bundle of leaves. It serves nothing that no signed checkpoint covers.
func (r *Registry) Tile(ctx context.Context, tile tlog.Tile) ([]byte, error) {
	current, err := r.currentTip(ctx)
	if err != nil {
		return nil, err
	}
	if !logwire.TileExists(tile, current.Size) {
		return nil, ErrNoTile
	}
	return current.tree.Tile(ctx, tile)
}

// Tree returns the log's tree at a checkpoint that [Registry.Checkpoint] gave.
func (r *Registry) Tree(checkpoint logwire.Checkpoint) log.Tree {
	return log.Tree{Storage: r.store, Checkpoint: checkpoint}
}

// AddCosignature keeps a witness's cosignature of a checkpoint, for every replica to serve. The caller has checked it.
func (r *Registry) AddCosignature(
	ctx context.Context, witness logwire.Witness, checkpoint logwire.Checkpoint, line string,
) error {
	return r.store.Write(ctx, func(tx *store.Tx) error {
		head, err := tx.Head(ctx)
		if err != nil || head.Origin != checkpoint.Origin {
			return err // without an error, a new log was started meanwhile
		}
		return tx.AddCosignature(ctx, store.Cosignature{
			Witness: witness.VerifierKey(), Size: checkpoint.Size, Root: checkpoint.Root, Line: []byte(line),
		})
	})
}

func cosignaturesOf(ctx context.Context, q store.Queries, checkpoint logwire.Checkpoint) (lines []byte, err error) {
	all, err := q.Cosignatures(ctx)
	for _, cosignature := range all {
		if cosignature.Size == checkpoint.Size && cosignature.Root == checkpoint.Root {
			lines = append(lines, cosignature.Line...)
		}
	}
	return lines, err
}

// Witnessed returns the recent checkpoints that have cosignatures, the largest first.
func (r *Registry) Witnessed(ctx context.Context) (logwire.Witnessed, error) {
	witnessed := logwire.Witnessed{Checkpoints: []string{}}
	cosignatures, err := r.store.Cosignatures(ctx)
	if err != nil {
		return witnessed, err
	}
	current, err := r.currentTip(ctx)
	if err != nil {
		return witnessed, err
	}
	var last logwire.Checkpoint
	for _, cosignature := range cosignatures {
		checkpoint := logwire.Checkpoint{Origin: current.Origin, Size: cosignature.Size, Root: cosignature.Root}
		if checkpoint != last {
			note, err := r.signEarlier(ctx, current, checkpoint)
			if errors.Is(err, log.ErrMismatch) {
				continue // the row is damaged, and the witness's next cosignature replaces it
			} else if err != nil {
				return witnessed, err
			}
			witnessed.Checkpoints = append(witnessed.Checkpoints, string(note))
			last = checkpoint
		}
		witnessed.Checkpoints[len(witnessed.Checkpoints)-1] += string(cosignature.Line)
	}
	return witnessed, nil
}

// signEarlier signs an earlier state of the log with the current key. A cosignature
// covers only the checkpoint's text, so it outlasts a rotation of the log's key.
func (r *Registry) signEarlier(ctx context.Context, current *tip, earlier logwire.Checkpoint) ([]byte, error) {
	if earlier.Size < 1 {
		return nil, log.Mismatch("a cosignature is damaged")
	}
	if err := current.tree.Extends(ctx, earlier); err != nil {
		return nil, err
	}
	signer, err := r.Signer(ctx, npcwire.Checkpoints)
	if err != nil {
		return nil, err
	}
	return earlier.Sign(signer.Key)
}

// publishedLog returns the log's part of the key list, or nil if the database has no log. q must see one state.
func publishedLog(ctx context.Context, q store.Queries, keys []store.SigningKey) (*npcwire.Log, error) {
	head, err := q.Head(ctx)
	if errors.Is(err, store.ErrNoLog) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	published := &npcwire.Log{Origin: head.Origin, Current: currentLogKey(keys), History: []npcwire.Key{}}
	for _, key := range keys {
		if key.Purpose == npcwire.Checkpoints && key.RetiredAt != nil && !key.Disowned {
			published.History = append(published.History, key.Key)
		}
	}
	public, err := npcwire.ParsePublicKey(published.Current.PublicKey)
	if err != nil {
		return nil, log.Mismatch("the log's key is missing or damaged")
	}
	verifier, err := logwire.NewLog(head.Origin, public)
	if err != nil {
		return nil, log.Mismatch("the log's origin is damaged")
	}
	published.VerifierKey = verifier.VerifierKey()
	published.Replaces, err = q.EndedLogs(ctx)
	return published, err
}

// Log describes the log, as the key list does. It needs no private key.
func (r *Registry) Log(ctx context.Context) (npcwire.Log, logwire.Checkpoint, error) {
	r.warnOfMismatch(ctx)
	var published *npcwire.Log
	var head store.Head
	err := r.store.Snapshot(ctx, func(q store.Queries) error {
		keys, err := q.SigningKeys(ctx)
		if err != nil {
			return err
		}
		head, err = q.Head(ctx)
		if err != nil {
			return r.explainNoLog(err)
		}
		published, err = publishedLog(ctx, q, keys)
		return err
	})
	if err != nil {
		return npcwire.Log{}, logwire.Checkpoint{}, err
	}
	return *published, head.Checkpoint, nil
}
