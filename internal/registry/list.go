package registry

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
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

const notYetValid = "not_yet_valid"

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
			state, err = r.presentState(ctx, entry, decoded)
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

// presentState applies a record's dates and any revocation to the state that it was stored with.
func (r *Registry) presentState(ctx context.Context, entry store.Entry, decoded record.Record) (string, error) {
	var linked store.Entry
	if entry.Link != "" {
		var err error
		linked, err = orZero(r.store.Latest(ctx, record.KindAttestation, entry.Link))
		if err != nil {
			return "", err
		}
	}
	now, _, err := r.circumstances(entry, linked)
	if err != nil {
		return "", err
	}
	stored := decoded.State()
	switch {
	case now.RevokedAt != "" || stored == npcwire.Revoked:
		return npcwire.Revoked, nil
	case r.Now().Unix() < entry.NotBefore:
		return notYetValid, nil
	case now.OutOfDates || stored == npcwire.Expired:
		return npcwire.Expired, nil
	case r.Now().Add(npcwire.StartSlack).Unix() < record.Start(decoded):
		return notYetValid, nil // it is served, but clients refuse a record from the future
	}
	return stored, nil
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
