package registry

import (
	"context"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A RevokeResult says what a revocation did.
type RevokeResult struct {
	// Revoked are the ids that this call revoked, and Already those that were revoked before it.
	Revoked, Already []string
	// StillAnswering are newer attestations of the same claims, which go on deciding them.
	StillAnswering []string
}

// Revoke withdraws one record for good.
func (r *Registry) Revoke(ctx context.Context, kind record.Kind, id, reason string) (RevokeResult, error) {
	return r.RevokeAll(ctx, record.Withdrawal{Kind: kind, IDs: []string{id}, Reason: reason}, Commit)
}

// RevokeClaim withdraws every attestation of a claim.
func (r *Registry) RevokeClaim(ctx context.Context, hash, reason string) (RevokeResult, error) {
	return r.RevokeAll(ctx, record.Withdrawal{ClaimHash: hash, Reason: reason}, Commit)
}

// RevokeAll withdraws all that is asked for or, if any of it is absent, nothing.
func (r *Registry) RevokeAll(ctx context.Context, asked record.Withdrawal, mode Mode) (RevokeResult, error) {
	var result RevokeResult
	err := r.writeIn(ctx, mode, func(tx *store.Tx) (err error) {
		result, err = r.revoke(ctx, tx, asked)
		return err
	})
	if err != nil {
		return RevokeResult{}, err
	}
	return result, nil
}

func (r *Registry) revoke(ctx context.Context, tx *store.Tx, asked record.Withdrawal) (RevokeResult, error) {
	var result RevokeResult
	targets, err := findTargets(ctx, tx.Queries, asked)
	if err != nil {
		return result, err
	}
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return result, err
	}
	for _, each := range targets {
		if each.alreadyRevoked {
			result.Already = append(result.Already, each.ID)
			continue
		}
		revocation, err := record.NewRevocation(each.Index, r.timestamp(), asked.Reason)
		if err != nil {
			return result, err
		}
		if err := tx.Append(ctx, store.NewEntry(revocation, issuer, r.Now())); err != nil {
			return result, err
		}
		result.Revoked = append(result.Revoked, each.ID)
	}
	result.StillAnswering, err = stillAnswering(ctx, tx.Queries, targets)
	return result, err
}

// findTargets returns the records that are asked for, or every attestation of the claim that is.
func findTargets(ctx context.Context, q store.Queries, asked record.Withdrawal) ([]target, error) {
	if asked.ClaimHash == "" {
		return findRecords(ctx, q, asked.Kind, asked.IDs)
	}
	var targets []target
	err := q.Attestations(ctx, asked.ClaimHash, func(entry store.Entry) error {
		targets = append(targets, targetOf(entry))
		return nil
	})
	if err == nil && len(targets) == 0 {
		err = fmt.Errorf("%w: a claim with the hash %s; in a claim's text, punctuation counts",
			ErrUnknown, asked.ClaimHash)
	}
	return targets, err
}

// stillAnswering returns the attestations in force that decide the claims of revoked ones.
func stillAnswering(ctx context.Context, q store.Queries, revoked []target) ([]string, error) {
	var ids []string
	seen := map[string]bool{}
	for _, each := range revoked {
		if each.ClaimHash == "" || seen[each.ClaimHash] {
			continue
		}
		seen[each.ClaimHash] = true
		deciding, err := q.LatestClaim(ctx, each.ClaimHash)
		if err != nil {
			return nil, err
		}
		if deciding.Revocation == nil {
			ids = append(ids, deciding.ID)
		}
	}
	return ids, nil
}
