package registry

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
)

// ErrKeyReused means that an idempotency key came back with another request.
var ErrKeyReused = errors.New("this Idempotency-Key was already used for another request")

// Idempotency makes a repeated request return the first one's receipt. The zero value does not.
//
// A receipt is kept for good, and an erasure does not reach it. So it must hold no text of a record but its id.
type Idempotency struct {
	APIKeyID, Key string
	// Request is the same for two requests only if one repeats the other. Its hash is stored.
	Request []byte
}

// once calls issue and remembers its receipt. If the key has been used, it returns the first receipt instead.
func (i Idempotency) once(ctx context.Context, tx *store.Tx, issue func() ([]byte, error)) ([]byte, error) {
	if i.Key == "" {
		return issue()
	}
	issuance := store.Issuance{
		APIKeyID:    i.APIKeyID,
		KeyHash:     npcwire.Digest([]byte(i.Key)),
		RequestHash: npcwire.Digest(i.Request),
	}
	first, err := tx.Issuance(ctx, issuance.APIKeyID, issuance.KeyHash)
	switch {
	case err == nil && first.RequestHash == issuance.RequestHash:
		return first.Receipt, nil
	case err == nil:
		return nil, ErrKeyReused
	case !errors.Is(err, store.ErrNotFound):
		return nil, err
	}
	issuance.Receipt, err = issue()
	if err != nil {
		return nil, err
	}
	return issuance.Receipt, tx.AddIssuance(ctx, issuance)
}
