package registry

import (
	"context"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
)

// lease is how long a server relies on what it has learned about a caller and the response key.
// That saves a busy caller one query in two. Records are never cached.
const lease = 100 * time.Millisecond

// awaitLeases must follow any change to an API key or the response key. Once it
// returns, no replica acts on the state from before the change.
func awaitLeases() { time.Sleep(lease) }

// An admission is the result of [Registry.Admit], kept until its lease ends.
type admission struct {
	caller store.APIKey
	signer npcwire.Signer
	ends   time.Time
}

// Admit returns the caller who holds a secret, and the key with which to sign the response.
// The caller is zero if nobody holds the secret.
func (r *Registry) Admit(ctx context.Context, secret string) (store.APIKey, npcwire.Signer, error) {
	hash := hashOfSecret(secret)
	now := time.Now()
	if held, ok := r.admissions.Load(hash); ok {
		if earlier := held.(*admission); now.Before(earlier.ends) {
			return earlier.caller, earlier.signer, nil
		}
	}
	caller, keyID, err := r.store.Admit(ctx, hash)
	if err != nil {
		return caller, npcwire.Signer{}, r.explainMove(ctx, err)
	}
	signer, err := r.keys.signer(npcwire.Responses, keyID)
	if err != nil {
		// A rotation may have destroyed that key just now, so ask which one is current.
		signer, err = r.Signer(ctx, npcwire.Responses)
	}
	// Wrong secrets are not remembered, or anyone could fill the memory with them.
	if err == nil && caller.ID != "" {
		r.admissions.Store(hash, &admission{caller: caller, signer: signer, ends: now.Add(lease)})
	}
	return caller, signer, err
}
