package registry

import (
	"cmp"
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// ErrUnknown means that the database answered, and holds no such record.
var ErrUnknown = errors.New("the registry holds no such record")

// Lookup returns the answer about a credential, product or agent, as it stands now.
func (r *Registry) Lookup(ctx context.Context, kind record.Kind, id string) ([]byte, error) {
	if npcwire.CheckID(id) != nil {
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
	now, basis, err := r.circumstances(ctx, entry)
	if err != nil || now == (record.Circumstances{}) {
		return entry.Answer, err
	}
	if err := r.checkStored(ctx, entry.Answer, basis); err != nil {
		return nil, err
	}
	current, err := record.Decode(entry.Kind, entry.Answer, nil)
	if err != nil {
		return nil, err
	}
	issuer, err := r.Signer(ctx, npcwire.Records)
	if err != nil {
		return nil, err
	}
	record.Amend(current, now)
	return record.Seal(current, issuer), nil
}

// checkStored keeps an edit in the database from gaining a fresh signature. An
// answer that is served as it was stored is left for the client to check.
func (r *Registry) checkStored(ctx context.Context, answers ...[]byte) error {
	keys, err := r.store.SigningKeys(ctx)
	if err != nil {
		return err
	}
	issuers := publish(keys).Issuers
	for _, answer := range answers {
		if answer == nil {
			continue
		}
		stored, err := strictjson.Decode(answer, npcwire.MaxDepth)
		if err != nil || npcwire.CheckWholeRecord(stored, issuers) != npcwire.SignatureValid {
			return errors.New("a stored record has no valid signature by a published issuer key; run: assay registry audit")
		}
	}
	return nil
}

// circumstances finds what has happened to a record, and to the attestation that it
// rests on. copied is that attestation's answer, if any of it is to be served.
func (r *Registry) circumstances(ctx context.Context, entry store.Entry) (now record.Circumstances, copied []byte, err error) {
	now.OutOfDates = !entry.Covers(r.Now().Unix())
	revocation, err := revocationOf(entry)
	if revocation != nil {
		now.RevokedAt = revocation.RevokedAt
	}
	if err != nil || entry.Link == "" {
		return now, nil, err
	}

	linked, err := r.store.Latest(ctx, record.KindAttestation, entry.Link)
	if errors.Is(err, store.ErrNotFound) {
		return now, nil, nil
	} else if err != nil {
		return now, nil, err
	}
	basis, err := itemOf(linked)
	if err != nil {
		return now, nil, err
	}
	if basis.Revocation != nil {
		now.RevokedAt = cmp.Or(now.RevokedAt, basis.Revocation.RevokedAt)
	}
	if entry.Kind != record.KindAgent {
		return now, nil, nil
	}
	attestation := basis.Record.(*record.Match).Attestation
	now.OutOfDates, now.Anchor = now.OutOfDates || !linked.Covers(r.Now().Unix()), attestation.Anchor
	if linked.NotAfter < entry.NotAfter {
		now.EndsEarlyAt = attestation.ExpiresAt
	}
	return now, linked.Answer, nil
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
