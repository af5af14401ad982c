package registry

import (
	"context"
	"errors"
	"strings"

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
	// Holder selects the credentials that have this in their holder's name, be it public or private.
	// Names are compared as [record.FoldName] has them.
	Holder string
	// Revoked selects the records that are revoked.
	Revoked bool
}

// ErrNoHolder means that a filter asks for the holder of records that have none.
var ErrNoHolder = errors.New("only a credential has a holder")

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
	// Holder is given only in a search by holder, since it may be private. Escape it too.
	Holder string `json:"holder_name,omitempty"`
}

// List visits records in the order of the history.
func (r *Registry) List(ctx context.Context, filter Filter, visit func(Listing) error) error {
	if filter.Holder != "" && filter.Kind != "" && filter.Kind != record.KindCredential {
		return ErrNoHolder
	}
	r.warnOfMismatch(ctx)
	r.warnOfLostRevocation(ctx)
	search := holderSearch{part: record.FoldName(filter.Holder), holders: map[string]string{}}
	return r.walk(ctx, filter, func(entry store.Entry) error {
		if !filter.selects(entry.Index) {
			return nil
		}
		decoded, err := entry.Record()
		if err != nil {
			return err
		}
		line := Listing{
			Seq: entry.Seq, StoredAt: record.FormatUnix(entry.StoredAt),
			Kind: entry.Kind, ID: entry.ID, Title: decoded.Label(),
		}
		if filter.Holder != "" {
			line.Holder = search.match(decoded)
			if line.Holder == "" {
				return nil
			}
		}
		line.State, err = r.listedState(ctx, filter, entry, decoded)
		if err != nil {
			return err
		}
		// In a history, a version that was revoked later still shows the state that it was stored with.
		isRevoked := line.State == npcwire.Revoked || entry.Revocation != nil && !entry.IsBlank()
		if filter.Revoked && !isRevoked {
			return nil
		}
		return visit(line)
	})
}

func (r *Registry) listedState(
	ctx context.Context, filter Filter, entry store.Entry, decoded record.Record,
) (string, error) {
	switch {
	case entry.IsBlank():
		return record.Erased, nil
	case filter.History:
		return decoded.State(), nil
	}
	return r.presentState(ctx, r.store.Queries, entry, decoded)
}

// A holderSearch finds credentials by a part of their holder's name, and then their revocations.
type holderSearch struct {
	// part is folded.
	part string
	// holders has the name of each credential that was found, by the id that its revocation would have.
	holders map[string]string
}

// match returns the holder's name if the search finds a record, and otherwise "".
func (s holderSearch) match(decoded record.Record) string {
	switch found := decoded.(type) {
	case *record.Revocation:
		return s.holders[found.Target]
	case *record.Credential:
		if strings.Contains(record.FoldName(found.Holder()), s.part) {
			s.holders[record.RevocationID(record.KindCredential, found.ID)] = found.Holder()
			return found.Holder()
		}
	}
	return ""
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
