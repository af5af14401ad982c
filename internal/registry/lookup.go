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

// Lookup returns the answer about a credential, product or agent, as it stands now.
func (r *Registry) Lookup(ctx context.Context, kind record.Kind, id string) ([]byte, error) {
	if !isStorableID(id) {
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

// isStorableID reports whether anything could be stored under an id. No other id is sent to
// the database, because PostgreSQL answers some bytes with an error, and not with "no rows".
func isStorableID(id string) bool { return npcwire.CheckID(id) == nil }

func unknownIfAbsent(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return ErrUnknown
	}
	return err
}

// answer returns the stored answer if it still holds. Otherwise it amends the record and signs it again.
func (r *Registry) answer(ctx context.Context, entry store.Entry) ([]byte, error) {
	now, attestation, err := r.circumstances(ctx, entry)
	if err != nil {
		return nil, err
	}
	if now == (record.Circumstances{}) {
		return entry.Answer, nil
	}
	if err := r.checkSignatures(ctx, entry.Answer, attestation); err != nil {
		return nil, err
	}
	current, err := entry.Record()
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

// checkSignatures keeps an edit in the database from gaining a fresh signature. It skips a nil answer.
// An answer that is served as it was stored needs no check here, because the client checks it.
func (r *Registry) checkSignatures(ctx context.Context, answers ...[]byte) error {
	issuers, err := publishedIssuers(ctx, r.store.Queries)
	if err != nil {
		return err
	}
	for _, answer := range answers {
		if answer == nil {
			continue
		}
		stored, err := strictjson.Decode(answer, npcwire.MaxDepth)
		if err != nil || npcwire.CheckWholeRecord(stored, issuers) != npcwire.SignatureValid {
			return errors.New("a stored record has no valid signature by a published issuer key; an audit names it")
		}
	}
	return nil
}

// circumstances finds what has happened to a record, and to the attestation that it links to.
// If any of that attestation is to be served with the record, it also returns the attestation's stored answer.
func (r *Registry) circumstances(ctx context.Context, entry store.Entry) (record.Circumstances, []byte, error) {
	now := record.Circumstances{OutOfDates: !entry.Covers(r.Now().Unix())}
	revocation, err := entry.DecodeRevocation()
	if err != nil {
		return now, nil, err
	}
	if revocation != nil {
		now.RevokedAt = revocation.RevokedAt
	}
	if entry.Link == "" {
		return now, nil, nil
	}

	linked, err := r.store.Latest(ctx, record.KindAttestation, entry.Link)
	if errors.Is(err, store.ErrNotFound) {
		return now, nil, nil
	} else if err != nil {
		return now, nil, err
	}
	item, err := linked.Item()
	if err != nil {
		return now, nil, err
	}
	if item.Revocation != nil {
		now.RevokedAt = cmp.Or(now.RevokedAt, item.Revocation.RevokedAt)
	}
	if entry.Kind != record.KindAgent {
		return now, nil, nil
	}

	// An agent also ends with its attestation, and shows that attestation's anchor.
	attestation := item.Record.(*record.Match).Attestation
	now.Anchor = attestation.Anchor
	now.OutOfDates = now.OutOfDates || !linked.Covers(r.Now().Unix())
	if linked.NotAfter < entry.NotAfter {
		now.EndsEarlyAt = attestation.ExpiresAt
	}
	return now, linked.Answer, nil
}
