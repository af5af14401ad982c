package registry

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// A Role is what an API key may do. Each includes those before it.
type Role string

// The roles.
const (
	Verifier Role = "verifier"
	Issuer   Role = "issuer"
	Admin    Role = "admin"
)

// DefaultRateLimit is in requests a minute.
const DefaultRateLimit = 60

func (r Role) level() int { return slices.Index([]Role{Verifier, Issuer, Admin}, r) }

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool { return r.level() >= max(other.level(), 0) }

// CreateAPIKey makes a key. Only its hash is stored, so the secret cannot be shown again.
func (r *Registry) CreateAPIKey(ctx context.Context, name string, role Role, rateLimit int) (secret string, key store.APIKey, err error) {
	switch {
	case role.level() < 0:
		return "", key, fmt.Errorf(`"%s" is not a role; use verifier, issuer or admin`, printable.Value(string(role)))
	case rateLimit < 1:
		return "", key, errors.New("the rate limit must be at least 1 request a minute")
	case printable.Value(name) != name:
		return "", key, fmt.Errorf("a key's name is one line of at most %d characters", printable.ValueLimit)
	}
	random := make([]byte, 32)
	_, _ = rand.Read(random) // it never fails
	secret = "assay_" + base64.RawURLEncoding.EncodeToString(random)
	hash := npcwire.Digest([]byte(secret))
	key = store.APIKey{ID: "key_" + hash[:12], Name: name, Role: string(role), RateLimit: rateLimit, CreatedAt: r.timestamp()}
	return secret, key, r.store.Write(ctx, func(tx *store.Tx) error { return tx.AddAPIKey(ctx, hash, key) })
}

// APIKeys describes every API key, oldest first.
func (r *Registry) APIKeys(ctx context.Context) ([]store.APIKey, error) { return r.store.APIKeys(ctx) }

// RevokeAPIKey refuses a key from its next request on.
func (r *Registry) RevokeAPIKey(ctx context.Context, id string) error {
	err := store.ErrNotFound
	if npcwire.CheckID(id) == nil {
		err = r.store.Write(ctx, func(tx *store.Tx) error { return tx.RevokeAPIKey(ctx, id, r.timestamp()) })
	}
	awaitLeases()
	if errors.Is(err, store.ErrNotFound) { // the argument is not quoted, in case it was the secret
		return errors.New("no API key has that id; ids start with key_, and are shown by: assay registry api-key list")
	}
	return err
}
