package store

import (
	"context"

	"github.com/assay/assay/internal/format/npcwire"
)

// A SigningKey is the public half of a key that signs, or once did.
type SigningKey struct {
	npcwire.Key
	Purpose npcwire.Purpose
	// Disowned means that it may have been stolen, and is no longer published.
	Disowned bool
}

// SigningKeys returns every key, oldest first.
func (q Queries) SigningKeys(ctx context.Context) (keys []SigningKey, err error) {
	ctx, cancel := q.bound(ctx)
	defer cancel()
	const text = `SELECT key_id, purpose, public_key, created_at, retired_at, endorsed_by, endorsement, disowned FROM signing_keys ORDER BY seq`
	err = q.each(ctx, text, nil, func(row scanner) error {
		k := SigningKey{Key: npcwire.Key{Algorithm: npcwire.Algorithm, Status: npcwire.KeyActive}}
		var endorsement npcwire.Signature
		err := row.Scan(&k.ID, &k.Purpose, &k.PublicKey, &k.CreatedAt, &k.RetiredAt, &endorsement.KeyID, &endorsement.Value, &k.Disowned)
		if k.RetiredAt != nil {
			k.Status = npcwire.KeyRetired
		}
		if endorsement.KeyID != "" {
			k.Endorsement = &endorsement
		}
		keys = append(keys, k)
		return err
	})
	return keys, err
}

// ActiveKeyID names the key that signs for a purpose.
func (q Queries) ActiveKeyID(ctx context.Context, purpose npcwire.Purpose) (id string, err error) {
	err = q.one(ctx, `SELECT key_id FROM signing_keys WHERE purpose = $1 AND retired_at IS NULL`, []any{string(purpose)}, &id)
	return id, err
}

// AddSigningKey adds the active key for a purpose that has none.
func (t *Tx) AddSigningKey(ctx context.Context, purpose npcwire.Purpose, k npcwire.Key) error {
	var endorsement npcwire.Signature
	if k.Endorsement != nil {
		endorsement = *k.Endorsement
	}
	return t.exec(ctx, `
		INSERT INTO signing_keys (seq, key_id, purpose, public_key, created_at, endorsed_by, endorsement, disowned)
		VALUES ((SELECT COUNT(*) + 1 FROM signing_keys), $1, $2, $3, $4, $5, $6, FALSE)`,
		k.ID, string(purpose), k.PublicKey, k.CreatedAt, endorsement.KeyID, endorsement.Value)
}

// RetireSigningKey ends an active key's service.
func (t *Tx) RetireSigningKey(ctx context.Context, id, at string) error {
	return t.exec(ctx, `UPDATE signing_keys SET retired_at = $2 WHERE key_id = $1 AND retired_at IS NULL`, id, at)
}

// DisownSigningKey stops the publication of a retired key.
func (t *Tx) DisownSigningKey(ctx context.Context, id string) error {
	return t.exec(ctx, `UPDATE signing_keys SET disowned = TRUE WHERE key_id = $1 AND retired_at IS NOT NULL`, id)
}

// An APIKey describes a caller. The key itself is not stored.
type APIKey struct {
	ID, Name, Role string
	RateLimit      int
	CreatedAt      string
	RevokedAt      string
}

// Admit returns the two things that every request needs, in one round trip: the
// unrevoked API key with a hash, which is zero if there is none, and the id of
// the key that signs responses.
func (q Queries) Admit(ctx context.Context, hash string) (caller APIKey, responseKeyID string, err error) {
	err = q.one(ctx, `
		SELECT s.key_id, COALESCE(a.id, ''), COALESCE(a.role, ''), COALESCE(a.rate_limit, 0)
		FROM signing_keys s LEFT JOIN api_keys a ON a.hash = $1 AND a.revoked_at IS NULL
		WHERE s.purpose = 'api_signing' AND s.retired_at IS NULL`,
		[]any{hash}, &responseKeyID, &caller.ID, &caller.Role, &caller.RateLimit)
	return caller, responseKeyID, err
}

// APIKeys returns every API key, oldest first.
func (q Queries) APIKeys(ctx context.Context) (keys []APIKey, err error) {
	const text = `SELECT id, name, role, rate_limit, created_at, COALESCE(revoked_at, '') FROM api_keys ORDER BY created_at, id`
	err = q.each(ctx, text, nil, func(row scanner) error {
		var k APIKey
		err := row.Scan(&k.ID, &k.Name, &k.Role, &k.RateLimit, &k.CreatedAt, &k.RevokedAt)
		keys = append(keys, k)
		return err
	})
	return keys, err
}

// AddAPIKey stores a key under its hash.
func (t *Tx) AddAPIKey(ctx context.Context, hash string, k APIKey) error {
	return t.exec(ctx, `INSERT INTO api_keys (hash, id, name, role, rate_limit, created_at) VALUES ($1, $2, $3, $4, $5, $6)`,
		hash, k.ID, k.Name, k.Role, k.RateLimit, k.CreatedAt)
}

// RevokeAPIKey revokes a key. One that is revoked already keeps its time.
func (t *Tx) RevokeAPIKey(ctx context.Context, id, at string) error {
	return t.exec(ctx, `UPDATE api_keys SET revoked_at = COALESCE(revoked_at, $2) WHERE id = $1`, id, at)
}
