package registry

import (
	"context"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
)

// lease is how long a server relies on an admission, which saves a busy caller one
// query in two. Whatever could change one waits as long before it reports success,
// so that no replica acts on the old state afterwards. Records are never cached.
const lease = 100 * time.Millisecond

func awaitLeases() { time.Sleep(lease) }

type admission struct {
	caller store.APIKey
	signer npcwire.Signer
	ends   time.Time
}

// Admit returns the caller who holds a secret, which is zero if nobody does, and
// the key with which to sign the response.
func (r *Registry) Admit(ctx context.Context, secret string) (store.APIKey, npcwire.Signer, error) {
	hash, now := npcwire.Digest([]byte(secret)), time.Now()
	if held, ok := r.admissions.Load(hash); ok {
		if a := held.(*admission); now.Before(a.ends) {
			return a.caller, a.signer, nil
		}
	}
	caller, keyID, err := r.store.Admit(ctx, hash)
	if err != nil {
		return caller, npcwire.Signer{}, err
	}
	signer, err := r.keys.signer(npcwire.Responses, keyID)
	if err != nil {
		signer, err = r.Signer(ctx, npcwire.Responses)
	}
	if err == nil && caller.ID != "" {
		r.admissions.Store(hash, &admission{caller, signer, now.Add(lease)})
	}
	return caller, signer, err
}
