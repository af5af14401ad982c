package importer

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A source is where a run's records come from. It decides the warnings' words, and [run.refuseRevivalByLink].
type source int

const (
	fromFile source = iota
	// fromRequest's warnings quote no changed value. They are kept in a receipt, which an erasure does not reach.
	fromRequest
	fromEdit
)

// A Single says what became of a record that was given alone.
type Single struct {
	Counts
	Kind record.Kind
	ID   string
	// Changes are those to what the registry held before. Their values may be personal.
	Changes  []Change
	Warnings record.Problems
}

// Put is [Run] for the one record of a request. If it refuses the record, the error is [record.Problems].
func Put(ctx context.Context, target Target, object strictjson.Value) (Single, error) {
	return putSingle(ctx, target, row{object: object}, fromRequest)
}

func putSingle(ctx context.Context, target Target, given row, from source) (Single, error) {
	var single Single
	var problems record.Problems
	options := Options{
		OnProblem: func(notice Notice) { problems = append(problems, notice.Problems...) },
		OnWarning: func(notice Notice) { single.Warnings = append(single.Warnings, notice.Problems...) },
		OnChange:  func(change Change) { single.Changes = append(single.Changes, change) },
	}
	r, err := newRun(ctx, target, options)
	if err != nil {
		return Single{}, err
	}
	r.result.source = from

	signed := r.signRow(given, r.Now())
	if err := r.putOrRefuse(ctx, signed); err != nil {
		return Single{}, err
	}
	if problems != nil {
		return Single{}, problems
	}
	single.Kind = signed.entry.Kind
	single.ID = signed.entry.ID
	if r.result.StillErased > 0 {
		return Single{}, refusef(staysErased,
			"the %s %s is erased for good, and its id cannot be used again", single.Kind, single.ID)
	}
	if r.result.StillRevoked > 0 {
		r.warn(0, problemf(staysRevoked,
			"the %s %s stays revoked, because a revocation is final; issue a new id instead", single.Kind, single.ID))
	}

	result, err := r.finish(ctx)
	if err != nil {
		return Single{}, err
	}
	single.Counts = result.Counts
	err = result.ReportChanges(ctx, target.Tx.Queries, options)
	return single, err
}

// refuseRevivalByLink keeps a record that is revoked through its attestation from saying yes again because
// that link is left out or mistyped. A link to a new test may revive it. A file only gets a warning.
func (r *run) refuseRevivalByLink(ctx context.Context, row signedRow, old store.Entry) error {
	staysNo := !record.IsYes(row.item.State()) || old.Revocation != nil
	if staysNo || row.entry.Link == old.Link {
		return nil
	}
	oldState, err := r.attestationState(ctx, old.Link)
	if err != nil || oldState != npcwire.Revoked {
		return err
	}
	newState, err := r.attestationState(ctx, row.entry.Link)
	if err != nil || record.IsYes(newState) {
		return err
	}
	return refusef(staysRevoked, "the %s %s is revoked through its attestation %s; "+
		"keep that attestation_id, or give that of another stored attestation that says yes", old.Kind, old.ID, old.Link)
}

// attestationState returns an attestation's verdict, or revoked. It returns "" if none has the id.
func (r *run) attestationState(ctx context.Context, id string) (string, error) {
	entry, err := r.Tx.Latest(ctx, record.KindAttestation, id)
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	attestation, err := entry.Item()
	if err != nil {
		return "", err
	}
	return attestation.State(), nil
}
