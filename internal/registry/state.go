package registry

import (
	"context"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// kindClaim stands where a claim is named like a record, with its hash for an id.
const kindClaim = record.Kind(logwire.Claim)

// stateOf returns the present state of a record, or of the attestation that decides a claim.
// It returns "" if the registry holds no such thing.
func (r *Registry) stateOf(ctx context.Context, q store.Queries, kind record.Kind, id string) (string, error) {
	var entry store.Entry
	var err error
	if kind == kindClaim {
		entry, err = orZero(q.LatestClaim(ctx, id))
	} else {
		entry, err = latestOrZero(ctx, q, kind, id)
	}
	if err != nil || entry.Seq == 0 {
		return "", err
	}
	if entry.IsBlank() {
		return record.Erased, nil
	}
	decoded, err := entry.Record()
	if err != nil {
		return "", err
	}
	return r.presentState(ctx, q, entry, decoded)
}

// latestOrZero returns a record's newest version, or zero if there is none. The id may be any text.
func latestOrZero(ctx context.Context, q store.Queries, kind record.Kind, id string) (store.Entry, error) {
	if !isStorableID(id) {
		return store.Entry{}, nil
	}
	return orZero(q.Latest(ctx, kind, id))
}

// presentState applies a record's dates and any revocation to the state that it was stored with.
func (r *Registry) presentState(
	ctx context.Context, q store.Queries, entry store.Entry, decoded record.Record,
) (string, error) {
	linked, err := latestOrZero(ctx, q, record.KindAttestation, entry.Link)
	if err != nil {
		return "", err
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
		return record.NotYetValid, nil
	case now.OutOfDates || stored == npcwire.Expired:
		return npcwire.Expired, nil
	case r.Now().Add(npcwire.StartSlack).Unix() < record.Start(decoded):
		return record.NotYetValid, nil // it is served, but clients refuse a record from the future
	}
	return stored, nil
}
