package store

import (
	"bytes"
	"context"
	"errors"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
)

// A logWriter is the log while a transaction adds to it.
type logWriter struct {
	// tree is nil if the log has not been started. [Tx.StartLog] then covers what is written meanwhile.
	tree    *log.Builder
	entries int64
}

// hasLog loads the log on first use, and reports whether there is one.
func (t *Tx) hasLog(ctx context.Context) (bool, error) {
	if t.log != nil {
		return t.log.tree != nil, nil
	}
	head, err := t.Head(ctx)
	if errors.Is(err, ErrNoLog) {
		t.log = &logWriter{}
		return false, nil
	} else if err != nil {
		return false, err
	}
	tree, err := log.NewBuilder(ctx, t, head.Size)
	if err != nil {
		return false, err
	}
	t.log = &logWriter{tree: tree, entries: head.Entries}
	return true, nil
}

// FlushLog stores the leaves that are still in memory. [Store.Write] does so before it commits.
func (t *Tx) FlushLog(ctx context.Context) error {
	if t.log == nil || t.log.tree == nil {
		return nil
	}
	root, err := t.log.tree.Flush(ctx)
	if err != nil {
		return err
	}
	return t.exec(ctx, `UPDATE log_head SET size = $1, root = $2, entries = $3`,
		t.log.tree.Size(), root[:], t.log.entries)
}

func (t *Tx) logKey(ctx context.Context, event logwire.Event, key SigningKey) error {
	if started, err := t.hasLog(ctx); !started {
		return err
	}
	return t.log.tree.Add(ctx, logwire.KeyLeaf(event, key.Purpose, key.Key))
}

// A marker makes a subject point to an entry whose leaf is about to be added, and returns the entry's opening.
type marker func(context.Context, Entry, logwire.Statement) (logwire.Opening, error)

func (t *Tx) markerOf(kind record.Kind) marker {
	switch kind {
	case record.KindRevocation:
		return t.markRevocation
	case record.KindErasure:
		return t.markErasure
	}
	return t.markVersion
}

// logEntry marks an entry, and adds its leaf. The entries before it must be stored.
func (t *Tx) logEntry(ctx context.Context, e Entry, mark marker) error {
	if started, err := t.hasLog(ctx); !started {
		return err
	}
	statement := e.Statement()
	opening, err := mark(ctx, e, statement)
	if err != nil {
		return err
	}
	switch statement.Related.Kind {
	case logwire.Attestation:
		opening.RelatedSecret, err = t.secretOfLink(ctx, statement.Related)
	case logwire.Claim:
		opening.RelatedSecret, err = t.markIfDeciding(ctx, statement.Related, e, t.markOf(e, opening))
	}
	if err != nil {
		return err
	}
	t.log.entries++
	return t.log.tree.Add(ctx, opening.Leaf(statement))
}

// markOf returns the mark of the entry whose leaf is about to be added.
func (t *Tx) markOf(e Entry, opening logwire.Opening) Mark {
	return Mark{Seq: e.Seq, Leaf: t.log.tree.Size(), Row: opening.Row}
}

func (t *Tx) markVersion(ctx context.Context, e Entry, statement logwire.Statement) (logwire.Opening, error) {
	// Most entries are new records, so trying that first saves a query for each.
	opening, err := t.markNewRecord(ctx, e, statement)
	if errors.Is(err, errNotNew) {
		return t.markKnownRecord(ctx, e, statement)
	}
	return opening, err
}

// errNotNew means that the log or the history already knows of a record.
var errNotNew = errors.New("the record is not new")

func (t *Tx) markNewRecord(ctx context.Context, e Entry, statement logwire.Statement) (logwire.Opening, error) {
	subject := newSubject(statement.Subject)
	opening := subject.Opening(e, statement)
	opening.Event = logwire.Issue
	subject.Version = t.markOf(e, opening)
	added, err := t.addSubject(ctx, subject)
	if err == nil && !added {
		return opening, errNotNew
	}
	return opening, err
}

func (t *Tx) markKnownRecord(ctx context.Context, e Entry, statement logwire.Statement) (logwire.Opening, error) {
	subject, err := t.Subject(ctx, statement.Subject)
	switch {
	case errors.Is(err, ErrNotFound):
		// A new subject would have a new label, and would not know of a revocation.
		return logwire.Opening{}, log.Mismatch("the log's index has lost a record")
	case err != nil:
		return logwire.Opening{}, err
	case subject.IsErased():
		return logwire.Opening{}, ErrErased
	}
	opening := subject.Opening(e, statement)
	opening.Event = logwire.Issue
	if subject.Version.Seq > 0 {
		previous, err := t.markedEntry(ctx, subject.Version)
		if err != nil {
			return opening, err
		}
		// An entry that was changed in the database is no measure of what monitors have seen.
		isAsLogged := subject.RowHash(previous) == subject.Version.Row
		opening.Event = logwire.Update
		if isAsLogged && previous.Statement() == statement && bytes.Equal(previous.Private, e.Private) {
			opening.Event = logwire.Resign
		}
	}
	subject.Version = t.markOf(e, opening)
	return opening, t.putSubject(ctx, subject)
}

func (t *Tx) markRevocation(ctx context.Context, e Entry, statement logwire.Statement) (logwire.Opening, error) {
	subject, err := t.liveSubject(ctx, statement.Subject)
	if err != nil {
		return logwire.Opening{}, err
	}
	opening := subject.Opening(e, statement)
	if subject.Revocation.Seq > 0 {
		opening.Event = logwire.Resign
		return opening, nil
	}
	opening.Event = logwire.Revoke
	subject.Revocation = t.markOf(e, opening)
	return opening, t.putSubject(ctx, subject)
}

// liveSubject is [Tx.subjectOrNew] for a record that must not be erased.
func (t *Tx) liveSubject(ctx context.Context, name logwire.Subject) (Subject, error) {
	subject, err := t.subjectOrNew(ctx, name)
	if err == nil && subject.IsErased() {
		return subject, ErrErased
	}
	return subject, err
}

func (t *Tx) markedEntry(ctx context.Context, mark Mark) (Entry, error) {
	entry, err := t.EntryAt(ctx, mark.Seq)
	if errors.Is(err, ErrNotFound) {
		return entry, log.Mismatch("entry %d is missing from its history", mark.Seq)
	}
	return entry, err
}

// secretOfLink returns the secret of the attestation that a record links to. One that is
// not stored yet gets its secret now, so that a monitor can see it arrive and be revoked.
func (t *Tx) secretOfLink(ctx context.Context, attestation logwire.Subject) (logwire.Secret, error) {
	subject, err := t.Subject(ctx, attestation)
	if errors.Is(err, ErrNotFound) {
		subject = newSubject(attestation)
		err = t.putSubject(ctx, subject)
	}
	return subject.Secret, err
}

// markIfDeciding points a claim to a new attestation, and returns the claim's secret.
// It returns zero if the attestation is older than the one that decides. [Queries.LatestClaim] has the same rule.
func (t *Tx) markIfDeciding(ctx context.Context, name logwire.Subject, e Entry, mark Mark) (logwire.Secret, error) {
	claim, err := t.subjectOrNew(ctx, name)
	if err != nil {
		return logwire.Secret{}, err
	}
	if claim.Version.Seq > 0 {
		deciding, err := t.markedEntry(ctx, claim.Version)
		if err != nil || e.Rank < deciding.Rank {
			return logwire.Secret{}, err
		}
	}
	claim.Version = mark
	return claim.Secret, t.putSubject(ctx, claim)
}
