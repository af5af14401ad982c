package registry

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// ErrKeyReused means that an idempotency key came back with another request.
var ErrKeyReused = errors.New("this Idempotency-Key was already used for another request")

// Idempotency makes a repeated request return the first one's receipt. The zero value does not.
type Idempotency struct {
	APIKeyID, Key string
	// Request is the request's body in canonical form.
	Request []byte
}

// Attest signs and stores an attestation, and returns its receipt once it is on disk.
func (r *Registry) Attest(ctx context.Context, match *record.Match, idempotency Idempotency) ([]byte, error) {
	if r.demo {
		return nil, ErrDemo
	}
	var receipt []byte
	err := r.write(ctx, func(tx *store.Tx) (err error) {
		receipt, err = idempotency.once(ctx, tx, func() ([]byte, error) { return r.attest(ctx, tx, match) })
		return err
	})
	if err != nil {
		return nil, err
	}
	return receipt, nil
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

func (r *Registry) attest(ctx context.Context, tx *store.Tx, match *record.Match) (receipt []byte, err error) {
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return nil, err
	}
	match.Attestation.CreatedAt, err = r.creationTime(ctx, tx, match.Index().ClaimHash)
	if err != nil {
		return nil, err
	}
	if err := tx.Append(ctx, store.NewEntry(match, issuer, r.Now())); err != nil {
		return nil, err
	}
	return npcwire.Canonical(match.Receipt()), nil
}

// creationTime is now, but never before the claim's newest attestation: a replica
// with a slow clock must still be able to overrule that one.
func (r *Registry) creationTime(ctx context.Context, tx *store.Tx, claimHash string) (string, error) {
	newest, err := tx.LatestClaim(ctx, claimHash)
	if errors.Is(err, store.ErrNotFound) {
		return r.timestamp(), nil
	} else if err != nil {
		return "", err
	}
	return record.FormatUnix(max(r.Now().Unix(), newest.Rank)), nil
}
