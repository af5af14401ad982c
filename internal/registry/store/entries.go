package store

import (
	"context"
	"database/sql"
	"errors"
	"math"

	"github.com/assay/assay/internal/registry/record"
)

const (
	selectEntries = `SELECT e.seq, e.kind, e.id, COALESCE(e.claim_hash, ''), e.link, e.not_before, e.not_after,
		e.rank, e.stored_at, e.answer, e.private,
		(SELECT r.answer FROM entries r WHERE r.kind = 'revocation' AND r.id = e.kind || '/' || e.id LIMIT 1)
		FROM entries e `

	notReplaced = `NOT EXISTS (SELECT 1 FROM entries n WHERE n.kind = e.kind AND n.id = e.id AND n.seq > e.seq)`
)

// allFields returns where to scan the columns of selectEntries.
func (e *Entry) allFields() []any {
	return []any{
		&e.Seq, (*string)(&e.Kind), &e.ID, &e.ClaimHash, &e.Link, &e.NotBefore, &e.NotAfter,
		&e.Rank, &e.StoredAt, &e.Answer, &e.Private, &e.Revocation,
	}
}

func (q Queries) oneEntry(ctx context.Context, clauses string, args ...any) (Entry, error) {
	var entry Entry
	err := q.one(ctx, selectEntries+clauses, args, entry.allFields()...)
	return entry, err
}

func (q Queries) eachEntry(ctx context.Context, visit func(Entry) error, clauses string, args ...any) error {
	return q.each(ctx, selectEntries+clauses, args, func(row *sql.Rows) error {
		var entry Entry
		if err := row.Scan(entry.allFields()...); err != nil {
			return err
		}
		return visit(entry)
	})
}

// Latest returns the newest version of a record.
func (q Queries) Latest(ctx context.Context, kind record.Kind, id string) (Entry, error) {
	return q.oneEntry(ctx, `WHERE e.kind = $1 AND e.id = $2 ORDER BY e.seq DESC LIMIT 1`, string(kind), id)
}

// EntryAt returns the entry that is numbered seq.
func (q Queries) EntryAt(ctx context.Context, seq int64) (Entry, error) {
	return q.oneEntry(ctx, `WHERE e.seq = $1`, seq)
}

// EachInPages is [Queries.History] for a visit that runs statements of its own inside a transaction.
func (q Queries) EachInPages(ctx context.Context, visit func(Entry) error) error {
	for after := int64(math.MinInt64); ; {
		entries, err := q.Page(ctx, after)
		if err != nil || len(entries) == 0 {
			return err
		}
		for _, entry := range entries {
			if err := visit(entry); err != nil {
				return err
			}
			after = entry.Seq
		}
	}
}

// Page returns the next few entries after the one numbered after, across any gap. It returns none at the end.
func (q Queries) Page(ctx context.Context, after int64) (entries []Entry, err error) {
	collect := func(entry Entry) error {
		entries = append(entries, entry)
		return nil
	}
	err = q.eachEntry(ctx, collect, `WHERE e.seq > $1 ORDER BY e.seq LIMIT 32`, after)
	return entries, err
}

// LatestClaim returns the attestation that decides a claim: its newest, even if that is revoked.
// Of two that were created in the same second, the one that was stored later decides.
func (q Queries) LatestClaim(ctx context.Context, hash string) (Entry, error) {
	return q.oneEntry(ctx, `WHERE e.claim_hash = $1 ORDER BY e.rank DESC, e.seq DESC LIMIT 1`, hash)
}

// LatestAsOf is [Queries.Latest] among the entries up to the one numbered seq. Revocation is as it is now.
func (q Queries) LatestAsOf(ctx context.Context, kind record.Kind, id string, seq int64) (Entry, error) {
	const clauses = `WHERE e.kind = $1 AND e.id = $2 AND e.seq <= $3 ORDER BY e.seq DESC LIMIT 1`
	return q.oneEntry(ctx, clauses, string(kind), id, seq)
}

// LatestClaimAsOf is [Queries.LatestClaim] among the entries up to the one numbered seq.
func (q Queries) LatestClaimAsOf(ctx context.Context, hash string, seq int64) (Entry, error) {
	const clauses = `WHERE e.claim_hash = $1 AND e.seq <= $2 ORDER BY e.rank DESC, e.seq DESC LIMIT 1`
	return q.oneEntry(ctx, clauses, hash, seq)
}

// Between returns the entries that follow the one numbered after, up to and including the one numbered last.
func (q Queries) Between(ctx context.Context, after, last int64) (entries []Entry, err error) {
	collect := func(entry Entry) error {
		entries = append(entries, entry)
		return nil
	}
	err = q.eachEntry(ctx, collect, `WHERE e.seq > $1 AND e.seq <= $2 ORDER BY e.seq`, after, last)
	return entries, err
}

// Attestations visits every attestation of a claim, oldest first.
func (q Queries) Attestations(ctx context.Context, hash string, visit func(Entry) error) error {
	return q.eachEntry(ctx, visit, `WHERE e.claim_hash = $1 AND `+notReplaced+` ORDER BY e.rank, e.seq`, hash)
}

// History visits every entry in order, revocations and replaced versions included.
func (q Queries) History(ctx context.Context, visit func(Entry) error) error {
	return q.eachEntry(ctx, visit, `ORDER BY e.seq`)
}

// Current visits the newest version of each record that is not erased, in the order of the history.
func (q Queries) Current(ctx context.Context, visit func(Entry) error) error {
	const clauses = `WHERE e.kind NOT IN ('revocation', 'erasure') AND e.answer <> $1 AND ` + notReplaced + `
		ORDER BY e.seq`
	return q.eachEntry(ctx, visit, clauses, []byte(blankAnswer))
}

// HistoryOf is [Queries.History] for one record.
func (q Queries) HistoryOf(ctx context.Context, kind record.Kind, id string, visit func(Entry) error) error {
	const clauses = `WHERE (e.kind = $1 AND e.id = $2) OR (e.kind IN ('revocation', 'erasure') AND e.id = $3)
		ORDER BY e.seq`
	return q.eachEntry(ctx, visit, clauses, string(kind), id, record.RevocationID(kind, id))
}

// DoubtfulLinks applies [record.DoubtAboutLink] to each current record that was stored after
// the entry afterSeq, and passes each doubt to warn.
func (q Queries) DoubtfulLinks(ctx context.Context, afterSeq int64, warn func(doubt string)) error {
	const text = `SELECT e.kind, e.answer,
		(SELECT a.answer FROM entries a WHERE a.kind = 'attestation' AND a.id = e.link ORDER BY a.seq DESC LIMIT 1)
		FROM entries e WHERE e.seq > $1 AND e.link <> '' AND ` + notReplaced + ` ORDER BY e.seq`
	return q.each(ctx, text, []any{afterSeq}, func(row *sql.Rows) error {
		var kind string
		var answer, attestation []byte
		if err := row.Scan(&kind, &answer, &attestation); err != nil {
			return err
		}
		if doubt := record.DoubtAboutLink(record.Kind(kind), answer, attestation); doubt != "" {
			warn(doubt)
		}
		return nil
	})
}

// LastSeq returns the place of the newest entry, or 0 if there is none.
func (t *Tx) LastSeq(ctx context.Context) (int64, error) {
	if t.lastSeq > 0 {
		return t.lastSeq, nil
	}
	err := t.one(ctx, `SELECT COALESCE(MAX(seq), 0) FROM entries`, nil, &t.lastSeq)
	return t.lastSeq, err
}

// Append adds an entry to the end of the history, and its leaf to the log.
// It returns [ErrErased] for an entry about a record that is erased.
func (t *Tx) Append(ctx context.Context, e Entry) error { return t.append(ctx, e, t.markerOf(e.Kind)) }

// AppendIfNew is [Tx.Append] for a record of which the registry knows nothing, and otherwise changes nothing.
// It takes one query less than asking first.
func (t *Tx) AppendIfNew(ctx context.Context, e Entry) (added bool, err error) {
	if started, err := t.hasLog(ctx); !started {
		return false, err
	}
	err = t.append(ctx, e, t.markNewRecord)
	if errors.Is(err, errNotNew) {
		return false, nil
	}
	return err == nil, err
}

func (t *Tx) append(ctx context.Context, e Entry, mark marker) error {
	last, err := t.LastSeq(ctx)
	if err != nil {
		return err
	}
	e.Seq = last + 1
	if err := t.logEntry(ctx, e, mark); err != nil {
		return err
	}
	t.lastSeq = e.Seq
	return t.exec(ctx, `
		INSERT INTO entries (seq, kind, id, claim_hash, link, not_before, not_after, rank, stored_at, answer, private)
		VALUES ($1, $2, $3, NULLIF($4, ''), $5, $6, $7, $8, $9, $10, $11)`,
		e.Seq, string(e.Kind), e.ID, e.ClaimHash, e.Link, e.NotBefore, e.NotAfter, e.Rank,
		e.StoredAt, e.Answer, e.Private)
}
