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
	// Registrar also issues, updates and revokes records. It comes after Admin, so that no older key can.
	Registrar Role = "registrar"
)

// DefaultRateLimit is in requests a minute.
const DefaultRateLimit = 60

// level orders the roles from 0. It is -1 for a word that is no role.
func (r Role) level() int { return slices.Index([]Role{Verifier, Issuer, Admin, Registrar}, r) }

// Includes reports whether r may do all that other may. An unknown role may do nothing.
func (r Role) Includes(other Role) bool { return r.level() >= 0 && r.level() >= other.level() }

// CreateAPIKey makes a key. Only its hash is stored, so the secret cannot be shown again.
func (r *Registry) CreateAPIKey(
	ctx context.Context, name string, role Role, rateLimit int,
) (secret string, key store.APIKey, err error) {
	switch {
	case role.level() < 0:
		return "", key, fmt.Errorf(`"%s" is not a role; use verifier, issuer, admin or registrar`,
			printable.Value(string(role)))
	case rateLimit < 1:
		return "", key, errors.New("the rate limit must be at least 1 request a minute")
	case printable.Value(name) != name:
		return "", key, fmt.Errorf("a key's name is one line of at most %d characters", printable.ValueLimit)
	}
	random := make([]byte, 32)
	_, _ = rand.Read(random) // it never fails
	secret = "assay_" + base64.RawURLEncoding.EncodeToString(random)
	hash := hashOfSecret(secret)
	key = store.APIKey{
		ID:        "key_" + hash[:12],
		Name:      name,
		Role:      string(role),
		RateLimit: rateLimit,
		CreatedAt: r.timestamp(),
	}
	return secret, key, r.write(ctx, func(tx *store.Tx) error { return tx.AddAPIKey(ctx, hash, key) })
}

// hashOfSecret needs no salt or slow hash, because a secret is 256 random bits.
func hashOfSecret(secret string) string { return npcwire.Digest([]byte(secret)) }

// APIKeys describes every API key, oldest first.
func (r *Registry) APIKeys(ctx context.Context) ([]store.APIKey, error) { return r.store.APIKeys(ctx) }

// ErrNoSuchAPIKey does not quote the id, in case the operator gave the secret by mistake.
var ErrNoSuchAPIKey = errors.New("no API key has that id")

// RevokeAPIKey refuses a key from its next request on.
func (r *Registry) RevokeAPIKey(ctx context.Context, id string) error {
	if !isStorableID(id) {
		return ErrNoSuchAPIKey
	}
	err := r.write(ctx, func(tx *store.Tx) error { return tx.RevokeAPIKey(ctx, id, r.timestamp()) })
	if errors.Is(err, store.ErrNotFound) {
		return ErrNoSuchAPIKey
	}
	awaitLeases()
	return err
}
