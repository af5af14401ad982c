package registry

import (
	"cmp"
	"context"
	"errors"

	"github.com/assay/assay/internal/npcapi"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// ErrUnknown means that the database answered, and holds no such record.
var ErrUnknown = errors.New("the registry holds no such record")

// Lookup returns the answer about a credential, product or agent, as it stands now.
func (r *Registry) Lookup(ctx context.Context, kind record.Kind, id string) ([]byte, error) {
	if npcapi.CheckID(id) != nil {
		return nil, ErrUnknown
	}
	entry, err := r.store.Served(ctx, kind, id)
	if err != nil {
		return nil, unknownIfAbsent(err)
	}
	return r.answer(ctx, entry)
}

// LookupClaim returns the answer about a claim. Its newest attestation alone
// decides, so revoking that one revives nothing older.
func (r *Registry) LookupClaim(ctx context.Context, hash string) ([]byte, error) {
	entry, err := r.store.LatestClaim(ctx, hash)
	if err != nil {
		return nil, unknownIfAbsent(err)
	}
	return r.answer(ctx, entry)
}

func unknownIfAbsent(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return ErrUnknown
	}
	return err
}

// answer returns the stored answer if it still holds, and otherwise signs what does.
func (r *Registry) answer(ctx context.Context, entry store.Entry) ([]byte, error) {
	now, err := r.circumstances(ctx, entry)
	if err != nil || now == (record.Circumstances{}) {
		return entry.Answer, err
	}
	current, err := record.Decode(entry.Kind, entry.Answer, nil)
	if err != nil {
		return nil, err
	}
	issuer, err := r.Signer(ctx, npcapi.Records)
	if err != nil {
		return nil, err
	}
	record.Amend(current, now)
	return record.Seal(current, issuer), nil
}

// circumstances finds what has happened to a record, and to the attestation that it rests on.
func (r *Registry) circumstances(ctx context.Context, entry store.Entry) (record.Circumstances, error) {
	now := record.Circumstances{OutOfDates: !entry.Covers(r.Now().Unix())}
	revocation, err := revocationOf(entry)
	if revocation != nil {
		now.RevokedAt = revocation.RevokedAt
	}
	if err != nil || entry.Link == "" {
		return now, err
	}

	linked, err := r.store.Latest(ctx, record.KindAttestation, entry.Link)
	if errors.Is(err, store.ErrNotFound) {
		return now, nil
	} else if err != nil {
		return now, err
	}
	basis, err := itemOf(linked)
	if err != nil {
		return now, err
	}
	if basis.Revocation != nil {
		now.RevokedAt = cmp.Or(now.RevokedAt, basis.Revocation.RevokedAt)
	}
	if entry.Kind == record.KindAgent {
		now.OutOfDates = now.OutOfDates || !linked.Covers(r.Now().Unix())
		now.Anchor = basis.Record.(*record.Match).Attestation.Anchor
	}
	return now, nil
}

func revocationOf(entry store.Entry) (*record.Revocation, error) {
	if entry.Revocation == nil {
		return nil, nil
	}
	decoded, err := record.Decode(record.KindRevocation, entry.Revocation, nil)
	if err != nil {
		return nil, err
	}
	revocation := decoded.(*record.Revocation)
	if revocation.RevokedAt == "" {
		return nil, errors.New("a stored revocation is damaged: it has no time")
	}
	return revocation, nil
}

func itemOf(entry store.Entry) (item record.Item, err error) {
	if item.Record, err = record.Decode(entry.Kind, entry.Answer, entry.Private); err == nil {
		item.Revocation, err = revocationOf(entry)
	}
	return item, err
}
