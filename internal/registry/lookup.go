package registry

import (
	"cmp"
	"context"
	"errors"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A Question names a credential, a product, an agent or a claim.
type Question struct {
	logwire.Subject
	// WithProof asks for the proof that the answer is in the log.
	WithProof bool
}

// An Answer is a signed record, as it stands now.
type Answer struct {
	Body []byte
	// Proof is zero unless it was asked for.
	Proof logwire.Proof

	// entry is the stored version that the answer was made from. It has what is never served.
	entry store.Entry
}

// Answer answers a question. With [ErrUnknown], the answer still has the proof's checkpoint.
//
// A claim's newest attestation alone decides, so revoking that one revives nothing older.
func (r *Registry) Answer(ctx context.Context, question Question) (Answer, error) {
	found := &reading{registry: r}
	var err error
	switch {
	case !isStorableID(question.ID):
		found.tip, err = r.currentTip(ctx)
	case question.Kind == logwire.Claim:
		err = found.readClaim(ctx, question.ID)
	default:
		err = found.readRecord(ctx, question.Subject)
	}
	if err != nil {
		return Answer{}, err
	}

	answer := Answer{entry: found.record.entry}
	if question.WithProof {
		answer.Proof, err = found.proof(ctx)
		if err != nil {
			return Answer{}, err
		}
	}
	if !found.record.exists() {
		return answer, ErrUnknown
	}
	answer.Body, err = r.amend(ctx, found.record.entry, found.link.entry)
	return answer, err
}

// Lookup returns the body of the answer about a credential, product or agent.
func (r *Registry) Lookup(ctx context.Context, kind record.Kind, id string) ([]byte, error) {
	answer, err := r.Answer(ctx, Question{Subject: logwire.Subject{Kind: string(kind), ID: id}})
	return answer.Body, err
}

// LookupClaim returns the body of the answer about a claim.
func (r *Registry) LookupClaim(ctx context.Context, hash string) ([]byte, error) {
	answer, err := r.Answer(ctx, Question{Subject: logwire.Subject{Kind: logwire.Claim, ID: hash}})
	return answer.Body, err
}

// isStorableID reports whether anything could be stored under an id. No other id is sent to
// the database, because PostgreSQL answers some bytes with an error, and not with "no rows".
func isStorableID(id string) bool { return npcwire.CheckID(id) == nil }

// amend returns the stored answer if it still holds. Otherwise it amends the record and signs it again.
// linked is the attestation that the record links to, or zero.
func (r *Registry) amend(ctx context.Context, entry, linked store.Entry) ([]byte, error) {
	now, attestation, err := r.circumstances(entry, linked)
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

// ErrUnsigned means that a stored record was changed in the database, or that its issuer key is disowned.
var ErrUnsigned = errors.New("a stored record has no valid signature by a published issuer key; an audit names it")

// checkSignatures keeps an edit in the database from gaining a fresh signature. It skips a nil answer.
// An answer that is served as it was stored needs no check here, because the client checks it.
func (r *Registry) checkSignatures(ctx context.Context, answers ...[]byte) error {
	issuers, err := publishedIssuers(ctx, r.store.Queries)
	if err != nil {
		return err
	}
	return checkSignedBy(issuers, answers...)
}

func checkSignedBy(issuers []npcwire.Key, answers ...[]byte) error {
	for _, answer := range answers {
		if answer == nil {
			continue
		}
		stored, err := strictjson.Decode(answer, npcwire.MaxDepth)
		if err != nil || npcwire.CheckWholeRecord(stored, issuers) != npcwire.SignatureValid {
			return ErrUnsigned
		}
	}
	return nil
}

// circumstances says what has happened to a record, and to the attestation that it links to, which may be zero.
// If any of that attestation is to be served with the record, it also returns the attestation's stored answer.
func (r *Registry) circumstances(entry, linked store.Entry) (record.Circumstances, []byte, error) {
	now := record.Circumstances{OutOfDates: !entry.Covers(r.Now().Unix())}
	revocation, err := entry.DecodeRevocation()
	if err != nil {
		return now, nil, err
	}
	if revocation != nil {
		now.RevokedAt = revocation.RevokedAt
	}
	if linked.Seq == 0 {
		return now, nil, nil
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
