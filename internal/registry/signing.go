package registry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// Signer returns the key that now signs for a purpose.
func (r *Registry) Signer(ctx context.Context, purpose npcwire.Purpose) (npcwire.Signer, error) {
	return r.activeSigner(ctx, r.store.Queries, purpose)
}

func (r *Registry) activeSigner(ctx context.Context, q store.Queries, purpose npcwire.Purpose) (npcwire.Signer, error) {
	// A rotation can destroy the file just after its name was read. Only the same name twice means that it is lost.
	for missing := ""; ; {
		id, err := q.ActiveKeyID(ctx, purpose)
		if err != nil {
			return npcwire.Signer{}, err
		}
		signer, err := r.keys.signer(purpose, id)
		if !errors.Is(err, fs.ErrNotExist) || id == missing {
			return signer, err
		}
		missing = id
	}
}

// SigningKeys returns the public half of every key, oldest first.
func (r *Registry) SigningKeys(ctx context.Context) ([]store.SigningKey, error) {
	return r.store.SigningKeys(ctx)
}

// KeyList returns the published keys, and the signer that the list names as current.
func (r *Registry) KeyList(ctx context.Context) (npcwire.KeyList, npcwire.Signer, error) {
	const attempts = 5
	for range attempts {
		signer, err := r.Signer(ctx, npcwire.Responses)
		if err != nil {
			return npcwire.KeyList{}, signer, err
		}
		keys, err := r.store.SigningKeys(ctx)
		list := publish(keys)
		if err != nil || list.Responses.Current != nil && list.Responses.Current.ID == signer.ID {
			return list, signer, err
		}
		// A rotation came between the two reads.
	}
	return npcwire.KeyList{}, npcwire.Signer{}, errors.New("the current key is not among the published ones; run: assay registry key rotate --compromised")
}

func publish(keys []store.SigningKey) npcwire.KeyList {
	list := npcwire.KeyList{Issuers: []npcwire.Key{}, Extensions: []string{npcwire.BindingExtension}}
	list.Responses.History = []npcwire.Key{}
	for _, key := range keys {
		switch {
		case key.Disowned:
		case key.Purpose == npcwire.Records:
			list.Issuers = append(list.Issuers, key.Key)
		case key.RetiredAt == nil:
			list.Responses.Current = &key.Key
		default:
			list.Responses.History = append(list.Responses.History, key.Key)
		}
	}
	return list
}

// Rotate replaces the key for a purpose, and destroys the old one. Running servers
// use the new key from their next answer on. The old key endorses it, unless the old
// key is compromised: then it is disowned, and its file is not needed.
func (r *Registry) Rotate(ctx context.Context, purpose npcwire.Purpose, compromised bool) (npcwire.Key, error) {
	var key npcwire.Key
	var old npcwire.Signer
	err := r.store.Write(ctx, func(tx *store.Tx) (err error) {
		if compromised {
			old.ID, err = tx.ActiveKeyID(ctx, purpose)
		} else if old, err = r.activeSigner(ctx, tx.Queries, purpose); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; if the key is lost, rotate with --compromised", err)
		}
		if err != nil {
			return err
		}
		if key, err = r.keys.generate(purpose, r.timestamp()); err != nil {
			return err
		}
		if err := tx.RetireSigningKey(ctx, old.ID, key.CreatedAt); err != nil {
			return err
		}
		if !compromised {
			endorsement := old.Sign(key.EndorsedBytes(purpose))
			key.Endorsement = &endorsement
		} else if err := tx.DisownSigningKey(ctx, old.ID); err != nil {
			return err
		}
		return tx.AddSigningKey(ctx, purpose, key)
	})
	if err != nil {
		return npcwire.Key{}, err
	}
	awaitLeases()
	if err := r.keys.destroy(old.ID); err != nil {
		return key, fmt.Errorf("the key was rotated, but the old one is still on disk; delete it: %w", err)
	}
	return key, nil
}

// Disown stops publishing a retired key that may have been stolen.
func (r *Registry) Disown(ctx context.Context, id string) error {
	err := store.ErrNotFound
	if npcwire.CheckID(id) == nil {
		err = r.store.Write(ctx, func(tx *store.Tx) error { return tx.DisownSigningKey(ctx, id) })
	}
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf(`no retired key has the id "%s"; for an active key, use: assay registry key rotate --compromised`, printable.Value(id))
	}
	return err
}
