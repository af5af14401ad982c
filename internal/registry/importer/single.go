package importer

import (
	"context"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
)

// A source is where a run's records come from. The rules are the same for all, but the warnings' words differ.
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
