package registry

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A Filter selects entries. An empty member selects all.
type Filter struct {
	Kind record.Kind
	ID   string
	// History adds replaced versions and revocations, and shows each entry as it was stored.
	History bool
}

// selects takes a revocation or an erasure for the record that it is about.
func (f Filter) selects(entry record.Index) bool {
	kind, id := entry.Target()
	return (f.Kind == "" || f.Kind == kind) && (f.ID == "" || f.ID == id)
}

// A Listing is one line of a list. Title is as the issuer gave it, so escape it to print it.
type Listing struct {
	Seq      int64       `json:"seq"`
	StoredAt string      `json:"stored_at"`
	Kind     record.Kind `json:"kind"`
	ID       string      `json:"id"`
	State    string      `json:"state"`
	Title    string      `json:"title"`
}

// List visits records in the order of the history.
func (r *Registry) List(ctx context.Context, filter Filter, visit func(Listing) error) error {
	r.warnOfMismatch(ctx)
	r.warnOfLostRevocation(ctx)
	return r.walk(ctx, filter, func(entry store.Entry) error {
		if !filter.selects(entry.Index) {
			return nil
		}
		decoded, err := entry.Record()
		if err != nil {
			return err
		}
		state := decoded.State()
		if entry.IsBlank() {
			state = record.Erased
		} else if !filter.History {
			state, err = r.presentState(ctx, r.store.Queries, entry, decoded)
			if err != nil {
				return err
			}
		}
		return visit(Listing{
			Seq: entry.Seq, StoredAt: record.FormatUnix(entry.StoredAt),
			Kind: entry.Kind, ID: entry.ID, State: state, Title: decoded.Label(),
		})
	})
}

// walk visits at least the entries that a filter selects. It uses an index if the filter names one record.
func (r *Registry) walk(ctx context.Context, filter Filter, visit func(store.Entry) error) error {
	namesOne := filter.Kind != "" && isStorableID(filter.ID)
	switch {
	case namesOne && filter.History:
		return r.store.HistoryOf(ctx, filter.Kind, filter.ID, visit)
	case filter.History:
		return r.store.History(ctx, visit)
	case !namesOne:
		return r.store.Current(ctx, visit)
	}
	entry, err := r.store.Latest(ctx, filter.Kind, filter.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return visit(entry)
}
