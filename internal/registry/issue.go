package registry

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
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
func (r *Registry) Attest(ctx context.Context, match *record.Match, once Idempotency) (receipt []byte, err error) {
	if r.demo {
		return nil, ErrDemo
	}
	issuance := store.Issuance{APIKeyID: once.APIKeyID, KeyHash: npcwire.Digest([]byte(once.Key)), RequestHash: npcwire.Digest(once.Request)}
	err = r.store.Write(ctx, func(tx *store.Tx) error {
		if once.Key != "" {
			first, err := tx.Issuance(ctx, issuance.APIKeyID, issuance.KeyHash)
			if err == nil && first.RequestHash != issuance.RequestHash {
				return ErrKeyReused
			} else if !errors.Is(err, store.ErrNotFound) {
				issuance = first
				return err
			}
		}
		issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
		if err != nil {
			return err
		}
		if match.Attestation.CreatedAt, err = r.creationTime(ctx, tx, match.Index().ClaimHash); err != nil {
			return err
		}
		if err := tx.Append(ctx, r.seal(match, issuer)); err != nil {
			return err
		}
		if issuance.Receipt = npcwire.Canonical(match.Receipt()); once.Key == "" {
			return nil
		}
		return tx.AddIssuance(ctx, issuance)
	})
	if err != nil {
		return nil, err
	}
	return issuance.Receipt, nil
}

// creationTime is now, but never before the claim's newest attestation: a replica
// with a slow clock must still be able to overrule it.
func (r *Registry) creationTime(ctx context.Context, tx *store.Tx, claimHash string) (string, error) {
	newest, err := tx.LatestClaim(ctx, claimHash)
	if errors.Is(err, store.ErrNotFound) || err == nil && newest.Rank <= r.Now().Unix() {
		return r.timestamp(), nil
	}
	return formatUnix(newest.Rank), err
}

func (r *Registry) seal(unsigned record.Record, issuer npcwire.Signer) store.Entry {
	return store.Entry{
		Index: unsigned.Index(), StoredAt: r.Now().Unix(),
		Answer: record.Seal(unsigned, issuer), Private: record.Private(unsigned),
	}
}

// A RevokeResult says what a revocation did.
type RevokeResult struct {
	// Revoked and Already are the ids that were revoked now, and earlier.
	Revoked, Already []string
	// StillAnswering is a newer attestation of the same claim, which goes on deciding it.
	StillAnswering string
}

// Revoke withdraws one record for good.
func (r *Registry) Revoke(ctx context.Context, kind record.Kind, id, reason string) (result RevokeResult, err error) {
	err = r.store.Write(ctx, func(tx *store.Tx) error {
		entry, err := store.Entry{}, store.ErrNotFound
		if npcwire.CheckID(id) == nil {
			entry, err = tx.Latest(ctx, kind, id)
		}
		if errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf(`%w: %s "%s"; see: assay registry list %[2]s`, ErrUnknown, kind, printable.Value(id))
		} else if err != nil {
			return err
		}
		if result, err = r.revoke(ctx, tx, reason, entry); err != nil || entry.ClaimHash == "" {
			return err
		}
		newest, err := tx.LatestClaim(ctx, entry.ClaimHash)
		if newest.Revocation == nil {
			result.StillAnswering = newest.ID
		}
		return err
	})
	return result, err
}

// RevokeClaim withdraws every attestation of a claim.
func (r *Registry) RevokeClaim(ctx context.Context, hash, reason string) (result RevokeResult, err error) {
	err = r.store.Write(ctx, func(tx *store.Tx) error {
		entries, err := tx.Claims(ctx, hash)
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			return fmt.Errorf("%w: a claim with the hash %s; in a claim's text, punctuation counts", ErrUnknown, hash)
		}
		result, err = r.revoke(ctx, tx, reason, entries...)
		return err
	})
	return result, err
}

func (r *Registry) revoke(ctx context.Context, tx *store.Tx, reason string, entries ...store.Entry) (result RevokeResult, err error) {
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return result, err
	}
	for _, entry := range entries {
		if entry.Revocation != nil {
			result.Already = append(result.Already, entry.ID)
			continue
		}
		revocation, err := record.NewRevocation(entry.Index, r.timestamp(), reason)
		if err != nil {
			return result, err
		}
		if err := tx.Append(ctx, r.seal(revocation, issuer)); err != nil {
			return result, err
		}
		result.Revoked = append(result.Revoked, entry.ID)
	}
	return result, nil
}
