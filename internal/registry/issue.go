package registry

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// An Outcome is what a registrar's request did.
type Outcome string

// The outcomes of [Registry.Issue], and then those of [Registry.Withdraw].
const (
	Added          Outcome = "added"
	Updated        Outcome = "updated"
	Unchanged      Outcome = "unchanged"
	Revoked        Outcome = "revoked"
	AlreadyRevoked Outcome = "already_revoked"
)

// A Receipt is the answer to a registrar's request. It names members, and never gives their values.
type Receipt struct {
	Kind    record.Kind `json:"kind"`
	ID      string      `json:"id"`
	Outcome Outcome     `json:"outcome"`
	// State is the record's present state, even in the receipt of a repeated request.
	State string `json:"state"`
	// Changed names the members that an update changed.
	Changed  []string `json:"changed,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Issue adds or updates one record, by the rules of an import. If it refuses the
// record, the error is [record.Problems].
func (r *Registry) Issue(ctx context.Context, line strictjson.Value, idempotency Idempotency) (Receipt, error) {
	return r.writeWithReceipt(ctx, idempotency, func(tx *store.Tx) (Receipt, error) {
		target, err := r.importTarget(ctx, tx)
		if err != nil {
			return Receipt{}, err
		}
		put, err := importer.Put(ctx, target, line)
		return receiptOfPut(put), err
	})
}

func receiptOfPut(put importer.Single) Receipt {
	receipt := Receipt{Kind: put.Kind, ID: put.ID, Outcome: Unchanged, Warnings: forReceipt(put.Warnings)}
	switch {
	case put.Added > 0:
		receipt.Outcome = Added
	case put.Updated > 0:
		receipt.Outcome = Updated
		for _, change := range put.Changes {
			for _, member := range change.Members {
				receipt.Changed = append(receipt.Changed, member.Name)
			}
		}
	}
	return receipt
}

// Withdraw revokes the one record or claim of a registrar's request.
func (r *Registry) Withdraw(ctx context.Context, asked record.Withdrawal, idempotency Idempotency) (Receipt, error) {
	return r.writeWithReceipt(ctx, idempotency, func(tx *store.Tx) (Receipt, error) {
		result, err := r.revoke(ctx, tx, asked)
		if err != nil {
			return Receipt{}, err
		}
		receipt := Receipt{Kind: kindClaim, ID: asked.ClaimHash, Outcome: AlreadyRevoked}
		if asked.ClaimHash == "" {
			receipt.Kind = asked.Kind
			receipt.ID = asked.IDs[0]
		}
		if len(result.Revoked) > 0 {
			receipt.Outcome = Revoked
		}
		for _, id := range result.StillAnswering {
			receipt.Warnings = append(receipt.Warnings, fmt.Sprintf(
				"the newer attestation %s still answers for this claim; to withdraw them all, send claim_hash", id))
		}
		return receipt, nil
	})
}

// writeWithReceipt makes a change unless the request is a repeat, and adds the record's state to the receipt.
// The state is not kept with the receipt, or a late repeat would say valid of a record that is revoked by then.
func (r *Registry) writeWithReceipt(
	ctx context.Context, idempotency Idempotency, change func(*store.Tx) (Receipt, error),
) (Receipt, error) {
	if r.demo {
		return Receipt{}, ErrDemo
	}
	var receipt Receipt
	err := r.write(ctx, func(tx *store.Tx) error {
		kept, err := idempotency.once(ctx, tx, func() ([]byte, error) {
			first, err := change(tx)
			return npcwire.Canonical(first), err
		})
		if err != nil {
			return err
		}
		if err := json.Unmarshal(kept, &receipt); err != nil {
			return fmt.Errorf("a stored receipt is damaged: %w", err)
		}
		receipt.State, err = r.stateOf(ctx, tx.Queries, receipt.Kind, receipt.ID)
		return err
	})
	if err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

// forReceipt words warnings for a caller of the API.
func forReceipt(warnings record.Problems) []string {
	var texts []string
	for _, warning := range warnings {
		text := warning.Text
		if warning.Cause == record.SubjectUnchanged {
			text += "; a registrar does that with POST /v1/revocations or POST /v1/records"
		}
		texts = append(texts, text)
	}
	return texts
}
