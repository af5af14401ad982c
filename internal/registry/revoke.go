package registry

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// A RevokeResult says what a revocation did.
type RevokeResult struct {
	// Revoked are the ids that this call revoked, and Already those that were revoked before it.
	Revoked, Already []string
	// StillAnswering are newer attestations of the same claims, which go on deciding them.
	StillAnswering []string
}

// An AbsentError names every id that has no record to act on. It is [ErrUnknown], [store.ErrErased] or both.
type AbsentError struct {
	Kind            record.Kind
	Unknown, Erased []string
	// found counts the other ids.
	found int
}

// Many ids of which none is known mean a wrong file or kind. A few of them show that better than all.
const (
	manyIDs   = 100
	sampleIDs = 3
)

func (e *AbsentError) Error() string {
	if e.found == 0 && len(e.Erased) == 0 && len(e.Unknown) > manyIDs {
		return fmt.Sprintf("the registry holds no %s with any of the %d ids, such as %s; "+
			"check the kind, and that each line is one id, in which case matters",
			e.Kind, len(e.Unknown), quoteAll(e.Unknown[:sampleIDs]))
	}
	var parts []string
	if len(e.Unknown) > 0 {
		parts = append(parts, fmt.Sprintf("%v: %s %s", ErrUnknown, e.Kind, quoteAll(e.Unknown)))
	}
	if slices.ContainsFunc(e.Unknown, hasLetter) {
		parts = append(parts, "in an id, case matters")
	}
	if len(e.Erased) > 0 {
		parts = append(parts, fmt.Sprintf("%v: %s %s", store.ErrErased, e.Kind, quoteAll(e.Erased)))
	}
	return strings.Join(parts, "; ")
}

// Is serves [errors.Is].
func (e *AbsentError) Is(target error) bool {
	return target == ErrUnknown && len(e.Unknown) > 0 || target == store.ErrErased && len(e.Erased) > 0
}

func hasLetter(id string) bool { return strings.ContainsFunc(id, unicode.IsLetter) }

func quoteAll(ids []string) string {
	quoted := make([]string, len(ids))
	for i, id := range ids {
		quoted[i] = `"` + printable.Value(id) + `"`
	}
	return strings.Join(quoted, ", ")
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

// A revocable is what revoking needs to know of a record. There may be too many records to hold whole.
type revocable struct {
	record.Index
	alreadyRevoked bool
}

func revocableOf(entry store.Entry) revocable {
	return revocable{Index: entry.Index, alreadyRevoked: entry.Revocation != nil}
}

func (r *Registry) revoke(ctx context.Context, tx *store.Tx, asked record.Withdrawal) (RevokeResult, error) {
	var result RevokeResult
	find := findRecords
	if asked.ClaimHash != "" {
		find = findAttestations
	}
	targets, err := find(ctx, tx.Queries, asked)
	if err != nil {
		return result, err
	}
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return result, err
	}
	for _, target := range targets {
		if target.alreadyRevoked {
			result.Already = append(result.Already, target.ID)
			continue
		}
		revocation, err := record.NewRevocation(target.Index, r.timestamp(), asked.Reason)
		if err != nil {
			return result, err
		}
		if err := tx.Append(ctx, store.NewEntry(revocation, issuer, r.Now())); err != nil {
			return result, err
		}
		result.Revoked = append(result.Revoked, target.ID)
	}
	result.StillAnswering, err = stillAnswering(ctx, tx.Queries, targets)
	return result, err
}

// findRecords returns each record that is asked for, once. If any is absent, the error is an [AbsentError].
func findRecords(ctx context.Context, q store.Queries, asked record.Withdrawal) ([]revocable, error) {
	var targets []revocable
	absent := &AbsentError{Kind: asked.Kind}
	seen := map[string]bool{}
	for _, id := range asked.IDs {
		if seen[id] {
			continue
		}
		seen[id] = true
		entry, err := latestOrZero(ctx, q, asked.Kind, id)
		switch {
		case err != nil:
			return nil, err
		case entry.Seq == 0:
			absent.Unknown = append(absent.Unknown, id)
		case entry.IsBlank():
			absent.Erased = append(absent.Erased, id)
		default:
			targets = append(targets, revocableOf(entry))
		}
	}
	absent.found = len(targets)
	if absent.found < len(seen) {
		return nil, absent
	}
	return targets, nil
}

// findAttestations returns every attestation of the claim that is asked for.
func findAttestations(ctx context.Context, q store.Queries, asked record.Withdrawal) ([]revocable, error) {
	var targets []revocable
	err := q.Attestations(ctx, asked.ClaimHash, func(entry store.Entry) error {
		targets = append(targets, revocableOf(entry))
		return nil
	})
	if err == nil && len(targets) == 0 {
		err = fmt.Errorf("%w: a claim with the hash %s; in a claim's text, punctuation counts",
			ErrUnknown, asked.ClaimHash)
	}
	return targets, err
}

// stillAnswering returns the attestations in force that decide the claims of revoked ones.
func stillAnswering(ctx context.Context, q store.Queries, revoked []revocable) ([]string, error) {
	var ids []string
	seen := map[string]bool{}
	for _, target := range revoked {
		if target.ClaimHash == "" || seen[target.ClaimHash] {
			continue
		}
		seen[target.ClaimHash] = true
		deciding, err := q.LatestClaim(ctx, target.ClaimHash)
		if err != nil {
			return nil, err
		}
		if deciding.Revocation == nil {
			ids = append(ids, deciding.ID)
		}
	}
	return ids, nil
}
