package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
)

// A Subject is what the log keeps about one record or claim.
//
// It says which entries answer for the record. So an entry that is lost or changed
// makes a look-up fail, and cannot bring an older version back or undo a revocation.
type Subject struct {
	logwire.Subject
	// Secret gives the subject's label, and answers disclose it. It is zero once the record is erased.
	Secret logwire.Secret
	// SaltKey gives the salts of the record's entries, and is never disclosed. An erasure replaces it.
	SaltKey logwire.Secret
	// Version is the record's newest version, or its erasure. For a claim, it is the deciding attestation.
	// It is zero for an attestation that a record links to, but that is not stored.
	Version Mark
	// Revocation is the record's first revocation, or zero.
	Revocation Mark
}

// A Mark points to an entry and to its leaf.
type Mark struct {
	Seq, Leaf int64
	// Row is [Subject.RowHash] of the entry.
	Row logwire.Hash
}

func newSubject(name logwire.Subject) Subject {
	return Subject{Subject: name, Secret: logwire.NewSecret(), SaltKey: logwire.NewSecret()}
}

// IsErased reports whether the record has been erased.
func (s Subject) IsErased() bool { return s.Secret == logwire.Secret{} }

func number(n int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(n)) }

// RowHash commits to every column of one of the record's entries. The salt key is its salt.
func (s Subject) RowHash(e Entry) logwire.Hash {
	return logwire.HashFields("assay log row 1", s.SaltKey[:], number(e.Seq), []byte(e.Kind), []byte(e.ID),
		[]byte(e.ClaimHash), []byte(e.Link), number(e.NotBefore), number(e.NotAfter), number(e.Rank),
		number(e.StoredAt), e.Answer, e.Private)
}

// Opening returns the opening of one of the record's entries, without its event and its related secret.
func (s Subject) Opening(e Entry, statement logwire.Statement) logwire.Opening {
	salt := logwire.HashFields("assay log salt 1", s.SaltKey[:], number(e.Seq))
	return logwire.Opening{Secret: s.Secret, Salt: logwire.Secret(salt), Row: s.RowHash(e), Stored: statement.State}
}

// Subject names the record that the entry is about.
func (e Entry) Subject() logwire.Subject {
	kind, id := e.Target()
	return logwire.Subject{Kind: string(kind), ID: id}
}

// Statement returns the public part of the entry. A damaged entry has one too, so that any history can be logged.
func (e Entry) Statement() logwire.Statement {
	answer, _ := strictjson.Decode(e.Answer, npcwire.MaxDepth) // text that is not JSON has no members
	switch e.Kind {
	case record.KindRevocation:
		return logwire.Withdrawal(e.Subject(), answer.Get("revoked_at").Text())
	case record.KindErasure:
		return logwire.Withdrawal(e.Subject(), answer.Get("erased_at").Text())
	}
	statement := logwire.ReadStatement(string(e.Kind), answer)
	statement.Subject = e.Subject()
	return statement
}

const subjectColumns = `secret, salt_key, version_seq, version_leaf, version_row,
	revocation_seq, revocation_leaf, revocation_row`

// fields returns where to scan subjectColumns.
func (s *Subject) fields() []any {
	return []any{
		into(&s.Secret), into(&s.SaltKey), &s.Version.Seq, &s.Version.Leaf, into(&s.Version.Row),
		&s.Revocation.Seq, &s.Revocation.Leaf, into(&s.Revocation.Row),
	}
}

// values returns the subject's kind and id, and then subjectColumns.
func (s Subject) values() []any {
	return []any{
		s.Kind, s.ID, orNull(s.Secret), s.SaltKey[:], s.Version.Seq, s.Version.Leaf, orNull(s.Version.Row),
		s.Revocation.Seq, s.Revocation.Leaf, orNull(s.Revocation.Row),
	}
}

// Subject returns what the log keeps about a record or a claim.
func (q Queries) Subject(ctx context.Context, name logwire.Subject) (Subject, error) {
	const text = `SELECT ` + subjectColumns + ` FROM log_subjects WHERE kind = $1 AND id = $2`
	subject := Subject{Subject: name}
	err := q.one(ctx, text, []any{name.Kind, name.ID}, subject.fields()...)
	return subject, err
}

// CountMarks returns how many entries the subjects point to. An attestation counts once more if it decides a claim.
func (q Queries) CountMarks(ctx context.Context) (marks int64, err error) {
	const text = `SELECT COUNT(NULLIF(version_seq, 0)) + COUNT(NULLIF(revocation_seq, 0)) FROM log_subjects`
	err = q.each(ctx, text, nil, func(row *sql.Rows) error { return row.Scan(&marks) })
	return marks, err
}

const insertSubject = `INSERT INTO log_subjects (kind, id, ` + subjectColumns + `) `

// addSubject stores the subject of a record's first version. It does
// nothing if the subject is stored already, or the history has an earlier version.
func (t *Tx) addSubject(ctx context.Context, subject Subject) (added bool, err error) {
	const text = insertSubject + `SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10
		WHERE NOT EXISTS (SELECT 1 FROM entries WHERE kind = $1 AND id = $2 AND seq < $5)
		ON CONFLICT (kind, id) DO NOTHING`
	err = t.exec(ctx, text, subject.values()...)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// putSubject stores a subject, in place of any of that name.
func (t *Tx) putSubject(ctx context.Context, subject Subject) error {
	const text = insertSubject + `VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (kind, id) DO UPDATE SET secret = $3, salt_key = $4, version_seq = $5, version_leaf = $6,
		version_row = $7, revocation_seq = $8, revocation_leaf = $9, revocation_row = $10`
	return t.exec(ctx, text, subject.values()...)
}

// subjectOrNew returns a stored subject, or else a new one that is not stored yet.
func (t *Tx) subjectOrNew(ctx context.Context, name logwire.Subject) (Subject, error) {
	subject, err := t.Subject(ctx, name)
	if errors.Is(err, ErrNotFound) {
		return newSubject(name), nil
	}
	return subject, err
}
