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

// A RevokeResult says what a revocation did.
type RevokeResult struct {
	// Revoked are the ids that this call revoked, and Already those that were revoked before it.
	Revoked, Already []string
	// StillAnswering is a newer attestation of the same claim, which goes on deciding it.
	StillAnswering string
}

// A revocable is what revoking needs to know of a record. A claim may have too many attestations to hold whole.
type revocable struct {
	record.Index
	alreadyRevoked bool
}

func revocableOf(entry store.Entry) revocable {
	return revocable{Index: entry.Index, alreadyRevoked: entry.Revocation != nil}
}

// Revoke withdraws one record for good.
func (r *Registry) Revoke(ctx context.Context, kind record.Kind, id, reason string) (result RevokeResult, err error) {
	unknown := fmt.Errorf(`%w: %s "%s"`, ErrUnknown, kind, printable.Value(id))
	if !isStorableID(id) {
		return result, unknown
	}
	err = r.write(ctx, func(tx *store.Tx) error {
		entry, err := tx.Latest(ctx, kind, id)
		if errors.Is(err, store.ErrNotFound) {
			return unknown
		} else if err != nil {
			return err
		}
		if entry.IsBlank() {
			return fmt.Errorf("%s %s needs no revoking: %w", kind, id, store.ErrErased)
		}
		result, err = r.revoke(ctx, tx, reason, revocableOf(entry))
		if err != nil || entry.ClaimHash == "" {
			return err
		}
		deciding, err := tx.LatestClaim(ctx, entry.ClaimHash)
		if deciding.Revocation == nil {
			result.StillAnswering = deciding.ID
		}
		return err
	})
	return result, err
}

// RevokeClaim withdraws every attestation of a claim.
func (r *Registry) RevokeClaim(ctx context.Context, hash, reason string) (result RevokeResult, err error) {
	err = r.write(ctx, func(tx *store.Tx) error {
		var attestations []revocable
		err := tx.Attestations(ctx, hash, func(entry store.Entry) error {
			attestations = append(attestations, revocableOf(entry))
			return nil
		})
		if err != nil {
			return err
		}
		if len(attestations) == 0 {
			return fmt.Errorf("%w: a claim with the hash %s; in a claim's text, punctuation counts", ErrUnknown, hash)
		}
		result, err = r.revoke(ctx, tx, reason, attestations...)
		return err
	})
	return result, err
}

func (r *Registry) revoke(
	ctx context.Context, tx *store.Tx, reason string, targets ...revocable,
) (RevokeResult, error) {
	var result RevokeResult
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return result, err
	}
	for _, target := range targets {
		if target.alreadyRevoked {
			result.Already = append(result.Already, target.ID)
			continue
		}
		revocation, err := record.NewRevocation(target.Index, r.timestamp(), reason)
		if err != nil {
			return result, err
		}
		if err := tx.Append(ctx, store.NewEntry(revocation, issuer, r.Now())); err != nil {
			return result, err
		}
		result.Revoked = append(result.Revoked, target.ID)
	}
	return result, nil
}
