package store

import (
	"context"

	"github.com/assay/assay/internal/registry/record"
)

// An Entry is one version of one record.
type Entry struct {
	record.Index
	// Seq is its place in the history, from 1.
	Seq             int64
	StoredAt        int64
	Answer, Private []byte
	// Revocation is the answer of the entry that revokes this record, if any. It is set on reading.
	Revocation []byte
}

const (
	// servedColumns are enough to answer with. The rest would slow every look-up.
	servedColumns = `e.link, e.not_before, e.not_after, e.answer,
		(SELECT r.answer FROM entries r WHERE r.kind = 'revocation' AND r.id = e.kind || '/' || e.id LIMIT 1)`
	selectServed  = `SELECT ` + servedColumns + ` FROM entries e `
	selectEntries = `SELECT ` + servedColumns + `,
		e.seq, e.kind, e.id, COALESCE(e.claim_hash, ''), e.rank, e.stored_at, e.private FROM entries e `
	newestVersion = `WHERE e.kind = $1 AND e.id = $2 ORDER BY e.seq DESC LIMIT 1`
	notReplaced   = `NOT EXISTS (SELECT 1 FROM entries n WHERE n.kind = e.kind AND n.id = e.id AND n.seq > e.seq)`
)

func (e *Entry) servedColumns() []any {
	return []any{&e.Link, &e.NotBefore, &e.NotAfter, &e.Answer, &e.Revocation}
}

func (e *Entry) columns() []any {
	return append(e.servedColumns(), &e.Seq, (*string)(&e.Kind), &e.ID, &e.ClaimHash, &e.Rank, &e.StoredAt, &e.Private)
}

func (q Queries) entry(ctx context.Context, text string, args ...any) (Entry, error) {
	var e Entry
	err := q.one(ctx, text, args, e.columns()...)
	return e, err
}

func (q Queries) entries(ctx context.Context, text string, args []any, visit func(Entry) error) error {
	return q.each(ctx, text, args, func(row scanner) error {
		var e Entry
		if err := row.Scan(e.columns()...); err != nil {
			return err
		}
		return visit(e)
	})
}

// Latest returns the newest version of a record.
func (q Queries) Latest(ctx context.Context, kind record.Kind, id string) (Entry, error) {
	return q.entry(ctx, selectEntries+newestVersion, string(kind), id)
}

// Served is [Queries.Latest] with only the kind, link, dates, answer and revocation.
func (q Queries) Served(ctx context.Context, kind record.Kind, id string) (e Entry, err error) {
	e.Kind = kind
	err = q.one(ctx, selectServed+newestVersion, []any{string(kind), id}, e.servedColumns()...)
	return e, err
}

// LatestClaim returns the newest attestation of a claim, even if it is revoked.
func (q Queries) LatestClaim(ctx context.Context, hash string) (Entry, error) {
	return q.entry(ctx, selectEntries+`WHERE e.claim_hash = $1 ORDER BY e.rank DESC, e.seq DESC LIMIT 1`, hash)
}

// Claims returns every attestation of a claim, oldest first.
func (q Queries) Claims(ctx context.Context, hash string) (found []Entry, err error) {
	err = q.entries(ctx, selectEntries+`WHERE e.claim_hash = $1 AND `+notReplaced+` ORDER BY e.rank, e.seq`, []any{hash}, func(e Entry) error {
		found = append(found, e)
		return nil
	})
	return found, err
}

// History visits every entry in order, revocations and replaced versions included.
func (q Queries) History(ctx context.Context, visit func(Entry) error) error {
	return q.entries(ctx, selectEntries+`ORDER BY e.seq`, nil, visit)
}

// Current visits the newest version of each record, in the order of the history.
func (q Queries) Current(ctx context.Context, visit func(Entry) error) error {
	return q.entries(ctx, selectEntries+`WHERE e.kind <> 'revocation' AND `+notReplaced+` ORDER BY e.seq`, nil, visit)
}

// HistoryOf is [Queries.History] for one record.
func (q Queries) HistoryOf(ctx context.Context, kind record.Kind, id string, visit func(Entry) error) error {
	return q.entries(ctx, selectEntries+`WHERE (e.kind = $1 AND e.id = $2) OR (e.kind = 'revocation' AND e.id = $3) ORDER BY e.seq`,
		[]any{string(kind), id, string(kind) + "/" + id}, visit)
}

// Links visits each current record after the entry seq that links to an attestation.
// basis is that attestation's answer, or nil if there is none.
func (q Queries) Links(ctx context.Context, seq int64, visit func(kind record.Kind, answer, basis []byte) error) error {
	const text = `SELECT e.kind, e.answer,
		(SELECT a.answer FROM entries a WHERE a.kind = 'attestation' AND a.id = e.link ORDER BY a.seq DESC LIMIT 1)
		FROM entries e WHERE e.seq > $1 AND e.link <> '' AND ` + notReplaced + ` ORDER BY e.seq`
	return q.each(ctx, text, []any{seq}, func(row scanner) error {
		var kind string
		var answer, basis []byte
		if err := row.Scan(&kind, &answer, &basis); err != nil {
			return err
		}
		return visit(record.Kind(kind), answer, basis)
	})
}

// LastSeq returns the place of the newest entry, or 0.
func (t *Tx) LastSeq(ctx context.Context) (int64, error) {
	if t.lastSeq > 0 {
		return t.lastSeq, nil
	}
	err := t.one(ctx, `SELECT COALESCE(MAX(seq), 0) FROM entries`, nil, &t.lastSeq)
	return t.lastSeq, err
}

// Append adds an entry to the history. Nothing changes or removes one.
func (t *Tx) Append(ctx context.Context, e Entry) error {
	last, err := t.LastSeq(ctx)
	if err != nil {
		return err
	}
	t.lastSeq = last + 1
	return t.exec(ctx, `
		INSERT INTO entries (seq, kind, id, claim_hash, link, not_before, not_after, rank, stored_at, answer, private)
		VALUES ($1, $2, $3, NULLIF($4, ''), $5, $6, $7, $8, $9, $10, $11)`,
		t.lastSeq, string(e.Kind), e.ID, e.ClaimHash, e.Link, e.NotBefore, e.NotAfter, e.Rank, e.StoredAt, e.Answer, e.Private)
}

// An Issuance is a request that carried an Idempotency-Key, and its answer.
type Issuance struct {
	APIKeyID, KeyHash, RequestHash string
	Receipt                        []byte
}

// Issuance returns what a caller's idempotency key was first used for.
func (q Queries) Issuance(ctx context.Context, apiKeyID, keyHash string) (Issuance, error) {
	i := Issuance{APIKeyID: apiKeyID, KeyHash: keyHash}
	err := q.one(ctx, `SELECT request_hash, receipt FROM issuances WHERE api_key_id = $1 AND key_hash = $2`,
		[]any{apiKeyID, keyHash}, &i.RequestHash, &i.Receipt)
	return i, err
}

// AddIssuance remembers an issuance.
func (t *Tx) AddIssuance(ctx context.Context, i Issuance) error {
	return t.exec(ctx, `INSERT INTO issuances (api_key_id, key_hash, request_hash, receipt) VALUES ($1, $2, $3, $4)`,
		i.APIKeyID, i.KeyHash, i.RequestHash, i.Receipt)
}
