package store

import (
	"context"
	"database/sql"
)

// An APIKey describes a caller. The secret itself is not stored.
type APIKey struct {
	ID, Name, Role string
	// RateLimit is in requests a minute.
	RateLimit int
	CreatedAt string
	// RevokedAt is empty while the key is active.
	RevokedAt string
}

// State returns "active" or "revoked".
func (k APIKey) State() string {
	if k.RevokedAt != "" {
		return "revoked"
	}
	return "active"
}

// Admit returns, in one round trip, the two things that every request needs. caller is the active API
// key with the given hash, and is zero if there is none. responseKeyID names the key that signs responses.
func (q Queries) Admit(ctx context.Context, hash string) (caller APIKey, responseKeyID string, err error) {
	const text = `SELECT s.key_id, COALESCE(a.id, ''), COALESCE(a.role, ''), COALESCE(a.rate_limit, 0)
		FROM signing_keys s LEFT JOIN api_keys a ON a.hash = $1 AND a.revoked_at IS NULL
		WHERE s.purpose = 'api_signing' AND s.retired_at IS NULL`
	err = q.one(ctx, text, []any{hash}, &responseKeyID, &caller.ID, &caller.Role, &caller.RateLimit)
	return caller, responseKeyID, err
}

// APIKeys returns every API key, oldest first.
func (q Queries) APIKeys(ctx context.Context) (keys []APIKey, err error) {
	const text = `SELECT id, name, role, rate_limit, created_at, COALESCE(revoked_at, '')
		FROM api_keys ORDER BY created_at, id`
	err = q.each(ctx, text, nil, func(row *sql.Rows) error {
		var key APIKey
		err := row.Scan(&key.ID, &key.Name, &key.Role, &key.RateLimit, &key.CreatedAt, &key.RevokedAt)
		keys = append(keys, key)
		return err
	})
	return keys, err
}

// AddAPIKey stores a key under the hash of its secret.
func (t *Tx) AddAPIKey(ctx context.Context, hash string, key APIKey) error {
	const text = `INSERT INTO api_keys (hash, id, name, role, rate_limit, created_at) VALUES ($1, $2, $3, $4, $5, $6)`
	return t.exec(ctx, text, hash, key.ID, key.Name, key.Role, key.RateLimit, key.CreatedAt)
}

// RevokeAPIKey revokes a key. One that is revoked already keeps its time of revocation.
func (t *Tx) RevokeAPIKey(ctx context.Context, id, at string) error {
	return t.exec(ctx, `UPDATE api_keys SET revoked_at = COALESCE(revoked_at, $2) WHERE id = $1`, id, at)
}
