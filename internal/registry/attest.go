package registry

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// An Attested says what [Registry.Attest] did.
type Attested struct {
	// Receipt is the answer to POST /v1/attestations.
	Receipt []byte
	// Warnings are in the receipt too. A repeated request has them only there.
	Warnings record.Problems
}

type attestationReceipt struct {
	record.Receipt
	Warnings []string `json:"warnings,omitempty"`
}

// Attest signs and stores an attestation, and returns once it is on disk.
func (r *Registry) Attest(ctx context.Context, match *record.Match, idempotency Idempotency) (Attested, error) {
	if r.demo {
		return Attested{}, ErrDemo
	}
	var attested Attested
	err := r.write(ctx, func(tx *store.Tx) (err error) {
		attested.Receipt, err = idempotency.once(ctx, tx, func() ([]byte, error) {
			if err := r.attest(ctx, tx, match); err != nil {
				return nil, err
			}
			warnings, err := r.checkSubject(ctx, tx.Queries, match)
			attested.Warnings = warnings
			return npcwire.Canonical(attestationReceipt{match.Receipt(), forReceipt(warnings)}), err
		})
		return err
	})
	if err != nil {
		return Attested{}, err
	}
	return attested, nil
}

func (r *Registry) attest(ctx context.Context, tx *store.Tx, match *record.Match) error {
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return err
	}
	match.Attestation.CreatedAt, err = r.creationTime(ctx, tx, match.Index().ClaimHash)
	if err != nil {
		return err
	}
	return tx.Append(ctx, store.NewEntry(match, issuer, r.Now()))
}

// checkSubject warns of an attestation that says no about a record whose own answer does not.
func (r *Registry) checkSubject(ctx context.Context, q store.Queries, match *record.Match) (record.Problems, error) {
	kind, id, doubts := match.DoubtedSubject()
	if !doubts {
		return nil, nil
	}
	state, err := r.stateOf(ctx, q, kind, id)
	if err != nil {
		return nil, err
	}
	return record.WarnOfSubject(kind, id, state), nil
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
