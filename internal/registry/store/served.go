package store

import (
	"context"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/record"
)

// A Served is all that the look-up of a record needs, from one state of the database.
type Served struct {
	Head    Head
	Subject Subject
	// Entry is the one that Subject.Version points to. It is not checked.
	Entry Entry
}

// The query of [Store.Served] is these two, with the database's way to find an entry between them.
// It is the hottest one, and each column costs time, so it leaves out those that the caller knows.
const (
	servedStart = `SELECT h.origin, h.size, h.root, s.secret, s.salt_key, s.version_seq, s.version_leaf, s.version_row,
		COALESCE(e.claim_hash, ''), e.link, e.not_before, e.not_after, e.rank, e.stored_at, e.answer, e.private,
		h.entries FROM log_subjects s JOIN entries e ON `
	servedEnd = ` AND e.kind = s.kind AND e.id = s.id CROSS JOIN log_head h
		WHERE s.kind = $1 AND s.id = $2 AND s.revocation_seq = 0 AND NOT ` + historyRevokesSQL + `
		AND ` + notReplaced + ` AND h.entries = ` + lastSeqSQL

	// historyRevokesSQL asks the history itself about the subject s. A revocation is recorded both
	// there and in the subject's row, so that losing it from one place cannot undo it.
	historyRevokesSQL = `EXISTS (SELECT 1 FROM entries r WHERE r.kind = 'revocation' AND r.id = s.kind || '/' || s.id)`

	servedBySeq = servedStart + `e.seq = s.version_seq` + servedEnd
	// SQLite finds a row by seq through an index, which is one more page to read. But it numbers rows as they are
	// added, so seq is nearly always the rowid too. The index is needed only for a table that was copied out of order.
	servedByRowID = servedStart + `e.rowid = COALESCE(
		(SELECT rowid FROM entries WHERE rowid = s.version_seq AND +seq = s.version_seq),
		(SELECT rowid FROM entries WHERE seq = s.version_seq))` + servedEnd
)

// Served reads a record in one statement. It returns [ErrNotFound] for anything but the usual
// case: a record that is stored and not revoked, whose subject points to its newest version,
// in a history that ends where the log says.
func (s *Store) Served(ctx context.Context, name logwire.Subject) (Served, error) {
	served := Served{Subject: Subject{Subject: name}}
	head, subject, entry := &served.Head, &served.Subject, &served.Entry
	err := s.one(ctx, s.dialect.servedSQL, []any{name.Kind, name.ID},
		&head.Origin, &head.Size, into(&head.Root),
		into(&subject.Secret), into(&subject.SaltKey),
		&subject.Version.Seq, &subject.Version.Leaf, into(&subject.Version.Row),
		&entry.ClaimHash, &entry.Link, &entry.NotBefore, &entry.NotAfter, &entry.Rank, &entry.StoredAt,
		&entry.Answer, &entry.Private, &head.Entries)
	head.LastSeq = head.Entries
	entry.Kind = record.Kind(name.Kind)
	entry.ID = name.ID
	entry.Seq = subject.Version.Seq
	return served, err
}

// LostRevocation returns the number of an entry that the log has as a revocation, and that the
// history no longer has as one. Its error is [ErrNotFound] if there is none. It reads every subject.
func (q Queries) LostRevocation(ctx context.Context) (seq int64, err error) {
	const query = `SELECT s.revocation_seq FROM log_subjects s
		WHERE s.revocation_seq <> 0 AND NOT ` + historyRevokesSQL + ` LIMIT 1`
	err = q.one(ctx, query, nil, &seq)
	return seq, err
}
