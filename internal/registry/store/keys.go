package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
)

// A SigningKey is the public half of a key that signs, or once did.
type SigningKey struct {
	npcwire.Key
	Purpose npcwire.Purpose
	// Disowned means that the key may have been stolen, so it is not published.
	Disowned bool
}

// State returns "active", "retired" or "disowned".
func (k SigningKey) State() string {
	if k.Disowned {
		return "disowned"
	}
	return k.Status
}

// Leaves returns the leaves that the log must hold for the key.
func (k SigningKey) Leaves() []logwire.Leaf {
	leaves := []logwire.Leaf{logwire.KeyLeaf(logwire.AddKey, k.Purpose, k.Key)}
	if k.Disowned {
		leaves = append(leaves, logwire.KeyLeaf(logwire.DisownKey, k.Purpose, k.Key))
	}
	return leaves
}

// SigningKeys returns every key, oldest first.
func (q Queries) SigningKeys(ctx context.Context) (keys []SigningKey, err error) {
	const text = `SELECT key_id, purpose, public_key, created_at, retired_at, endorsed_by, endorsement, disowned
		FROM signing_keys ORDER BY seq`
	ctx, cancel := q.quickly(ctx)
	defer cancel()
	err = q.each(ctx, text, nil, func(row *sql.Rows) error {
		key, err := scanSigningKey(row)
		keys = append(keys, key)
		return err
	})
	return keys, err
}

func scanSigningKey(row *sql.Rows) (SigningKey, error) {
	key := SigningKey{Key: npcwire.Key{Algorithm: npcwire.Algorithm, Status: npcwire.KeyActive}}
	var endorsement npcwire.Signature
	err := row.Scan(&key.ID, &key.Purpose, &key.PublicKey, &key.CreatedAt, &key.RetiredAt,
		&endorsement.KeyID, &endorsement.Value, &key.Disowned)
	if key.RetiredAt != nil {
		key.Status = npcwire.KeyRetired
	}
	if endorsement.KeyID != "" {
		key.Endorsement = &endorsement
	}
	return key, err
}

// ActiveKeyID names the key that signs for a purpose.
func (q Queries) ActiveKeyID(ctx context.Context, purpose npcwire.Purpose) (id string, err error) {
	const text = `SELECT key_id FROM signing_keys WHERE purpose = $1 AND retired_at IS NULL`
	err = q.one(ctx, text, []any{string(purpose)}, &id)
	return id, err
}

// AddSigningKey adds the active key for a purpose that has none.
func (t *Tx) AddSigningKey(ctx context.Context, purpose npcwire.Purpose, key npcwire.Key) error {
	var endorsement npcwire.Signature
	if key.Endorsement != nil {
		endorsement = *key.Endorsement
	}
	if err := t.logKey(ctx, logwire.AddKey, SigningKey{Key: key, Purpose: purpose}); err != nil {
		return err
	}
	return t.exec(ctx, `
		INSERT INTO signing_keys (seq, key_id, purpose, public_key, created_at, endorsed_by, endorsement, disowned)
		VALUES ((SELECT COALESCE(MAX(seq), 0) + 1 FROM signing_keys), $1, $2, $3, $4, $5, $6, FALSE)`,
		key.ID, string(purpose), key.PublicKey, key.CreatedAt, endorsement.KeyID, endorsement.Value)
}

// RetireSigningKey ends an active key's service. The leaf of its successor stands for that in the log.
func (t *Tx) RetireSigningKey(ctx context.Context, id, at string) error {
	return t.exec(ctx, `UPDATE signing_keys SET retired_at = $2 WHERE key_id = $1 AND retired_at IS NULL`, id, at)
}

// DisownSigningKey stops the publication of a retired key.
func (t *Tx) DisownSigningKey(ctx context.Context, id string) error {
	keys, err := t.SigningKeys(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(keys, func(key SigningKey) bool { return key.ID == id && key.RetiredAt != nil })
	if at < 0 {
		return ErrNotFound
	}
	if keys[at].Disowned {
		return nil
	}
	if err := t.logKey(ctx, logwire.DisownKey, keys[at]); err != nil {
		return err
	}
	return t.exec(ctx, `UPDATE signing_keys SET disowned = TRUE WHERE key_id = $1`, id)
}
