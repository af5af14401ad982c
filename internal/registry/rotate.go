package registry

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// The errors of [Registry.Rotate] and [Registry.Disown] that an operator can act on.
var (
	ErrNoSuchPurpose = errors.New("a key's purpose is api_signing, issuer or log")
	ErrNotRetired    = errors.New("no retired key has the id")
)

// Rotate replaces the key for a purpose, and destroys the old one. Running servers use the new key
// from their next answer on.
//
// The old key endorses the new one, unless it is compromised. A compromised key is disowned
// instead, and its file is not needed.
func (r *Registry) Rotate(ctx context.Context, purpose npcwire.Purpose, compromised bool) (npcwire.Key, error) {
	if purpose != npcwire.Responses && purpose != npcwire.Records && purpose != npcwire.Checkpoints {
		return npcwire.Key{}, ErrNoSuchPurpose
	}
	replace := r.replaceAndEndorse
	if compromised {
		replace = r.replaceAndDisown
	}
	var key npcwire.Key
	err := r.write(ctx, func(tx *store.Tx) error {
		oldID, err := tx.ActiveKeyID(ctx, purpose)
		if err != nil {
			return err
		}
		key, err = replace(ctx, tx, purpose, oldID)
		if err != nil {
			return err
		}
		return tx.AddSigningKey(ctx, purpose, key)
	})
	// This comes even after an error, because a commit that was interrupted may have taken effect.
	notDestroyed := r.DestroyRetiredKeys(context.WithoutCancel(ctx))
	if err != nil {
		return npcwire.Key{}, err
	}
	awaitLeases()
	if notDestroyed != nil {
		return key, fmt.Errorf("the key was rotated, but an old one is still on disk; delete it: %w", notDestroyed)
	}
	return key, nil
}

// DestroyRetiredKeys removes the private half of every retired key. A rotation that was
// killed leaves one behind, and so does a key folder that was restored from a backup.
//
// It leaves alone a file that the database does not name. That may be the key of a rotation
// in progress, or the only copy of a key that a newer backup of the database needs.
func (r *Registry) DestroyRetiredKeys(ctx context.Context) error {
	keys, err := r.store.SigningKeys(ctx)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if key.RetiredAt != nil && r.keys.holds(key.ID) {
			err = errors.Join(err, r.keys.destroy(key.ID))
		}
	}
	return err
}

// replaceAndEndorse retires a key, and returns its successor with the retired key's endorsement.
func (r *Registry) replaceAndEndorse(
	ctx context.Context, tx *store.Tx, purpose npcwire.Purpose, oldID string,
) (npcwire.Key, error) {
	old, err := r.keys.signer(purpose, oldID)
	if err != nil {
		return npcwire.Key{}, err
	}
	key, err := r.keys.generate(purpose, r.timestamp())
	if err != nil {
		return npcwire.Key{}, err
	}
	endorsement := old.Sign(key.EndorsedBytes(purpose))
	key.Endorsement = &endorsement
	return key, tx.RetireSigningKey(ctx, oldID, key.CreatedAt)
}

// replaceAndDisown retires and disowns a key, and returns its successor.
func (r *Registry) replaceAndDisown(
	ctx context.Context, tx *store.Tx, purpose npcwire.Purpose, oldID string,
) (npcwire.Key, error) {
	key, err := r.keys.generate(purpose, r.timestamp())
	if err != nil {
		return npcwire.Key{}, err
	}
	if err := tx.RetireSigningKey(ctx, oldID, key.CreatedAt); err != nil {
		return npcwire.Key{}, err
	}
	return key, tx.DisownSigningKey(ctx, oldID)
}

// Disown stops publishing a retired key that may have been stolen.
func (r *Registry) Disown(ctx context.Context, id string) error {
	notRetired := fmt.Errorf(`%w "%s"`, ErrNotRetired, printable.Value(id))
	if !isStorableID(id) {
		return notRetired
	}
	err := r.write(ctx, func(tx *store.Tx) error { return tx.DisownSigningKey(ctx, id) })
	if errors.Is(err, store.ErrNotFound) {
		return notRetired
	}
	return err
}
