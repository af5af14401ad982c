package registry

import (
	"context"
	"errors"
	"math"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

var (
	errNotAsLogged = errors.New("it is not the entry that the log holds in its place")
	errNotLogged   = errors.New("it is not in the log")
	errNotMarked   = errors.New("the log's index does not point to the entries that answer for this record")
	errBlank       = errors.New("it is blank, but the log holds no erasure of it")
)

// A logAudit compares the history and the keys with the log's leaves.
// The leaves that are not about keys stand for the entries, in order.
type logAudit struct {
	*audit
	head store.Head
	// pending holds the entries that are read, but not yet checked.
	pending []store.Entry
	// readUpTo is the number of the last entry that was taken from pending.
	readUpTo int64
	// entryLeaves counts the entries' leaves so far. So it is the number of the entry that the last one stands for.
	entryLeaves int64
	// keyLeaves holds those that have been seen, and that no key has claimed yet.
	keyLeaves map[logwire.Leaf]bool
	// blanks holds, for each record with blank entries, the label of their leaves, until its erasure is seen.
	blanks map[logwire.Subject]logwire.Label
	// marks counts the subjects' marks that point to the right entry.
	marks int64
}

// checkLogAndEntries checks the log against the folder's checkpoint, and then everything else against the log.
func (a *audit) checkLogAndEntries(ctx context.Context, kept *log.Signed, keys []store.SigningKey) error {
	state, err := checkLog(ctx, a.queries, kept)
	a.result.HasLog = state.head.Origin != ""
	if errors.Is(err, log.ErrMismatch) {
		a.problem("%w", err)
	} else if err != nil && !errors.Is(err, store.ErrNoLog) {
		return err
	}

	l := &logAudit{
		audit:     a,
		head:      state.head,
		readUpTo:  math.MinInt64,
		keyLeaves: map[logwire.Leaf]bool{},
		blanks:    map[logwire.Subject]logwire.Label{},
	}
	if a.result.HasLog {
		if err := l.checkLeaves(ctx, keys); err != nil {
			return err
		}
	}
	// What is left is past the log's end, or else there are no leaves to compare it with.
	return l.checkEntriesUpTo(ctx, math.MaxInt64, func(entry store.Entry) (fault, err error) {
		if a.result.HasLog && entry.Seq > l.head.Entries {
			return errNotLogged, nil
		}
		return nil, nil
	})
}

func (l *logAudit) checkLeaves(ctx context.Context, keys []store.SigningKey) error {
	tree := log.Tree{Storage: l.queries, Checkpoint: l.head.Checkpoint}
	err := tree.Walk(ctx, func(index int64, leaf logwire.Leaf) error { return l.checkLeaf(ctx, index, leaf) })
	if errors.Is(err, log.ErrMismatch) {
		l.problem("%w", err)
		return nil
	} else if err != nil {
		return err
	}

	l.checkKeyLeaves(keys)
	for subject := range l.blanks {
		l.problem("%s %s: %w", subject.Kind, subject.ID, errBlank)
	}
	marks, err := l.queries.CountMarks(ctx)
	if err == nil && marks != l.marks && l.result.Problems == 0 {
		l.problem("the log's index has %d references to entries, but should have %d", marks, l.marks)
	}
	return err
}

func (l *logAudit) checkKeyLeaves(keys []store.SigningKey) {
	for _, key := range keys {
		for _, leaf := range key.Leaves() {
			if !l.keyLeaves[leaf] {
				l.problem("key %s: it is not as the log has it", key.ID)
				break
			}
		}
	}
}

func (l *logAudit) checkLeaf(ctx context.Context, index int64, leaf logwire.Leaf) error {
	if leaf.Event == logwire.AddKey || leaf.Event == logwire.DisownKey {
		l.keyLeaves[leaf] = true
		return nil
	}
	l.entryLeaves++
	return l.checkEntriesUpTo(ctx, l.entryLeaves, func(entry store.Entry) (fault, err error) {
		if entry.Seq != l.entryLeaves {
			return errNotLogged, nil
		}
		return l.leafFault(ctx, entry, index, leaf)
	})
}

// A faultFinder says what is wrong with an entry. Its second result is an error of the database.
type faultFinder func(store.Entry) (fault, err error)

// checkEntriesUpTo checks the entries that are left, as far as the one numbered last.
func (l *logAudit) checkEntriesUpTo(ctx context.Context, last int64, logFault faultFinder) (err error) {
	for {
		if len(l.pending) == 0 {
			l.pending, err = l.queries.Page(ctx, l.readUpTo)
		}
		if err != nil || len(l.pending) == 0 || l.pending[0].Seq > last {
			return err
		}
		entry := l.pending[0]
		l.pending = l.pending[1:]
		l.readUpTo = entry.Seq
		if err := l.checkEntry(ctx, entry, logFault); err != nil {
			return err
		}
	}
}

// leafFault says why a leaf does not stand for an entry.
func (l *logAudit) leafFault(
	ctx context.Context, entry store.Entry, index int64, leaf logwire.Leaf,
) (fault, err error) {
	if entry.IsBlank() {
		return l.noteBlank(entry, leaf), nil
	}
	subject, err := orZero(l.queries.Subject(ctx, entry.Subject()))
	if err != nil {
		return nil, err
	}
	statement := entry.Statement()
	opening := subject.Opening(entry, statement)
	opening.Event = leaf.Event
	mark := store.Mark{Seq: entry.Seq, Leaf: index, Row: opening.Row}
	if entry.Kind == record.KindErasure {
		return l.erasureFault(subject, mark, opening.Leaf(statement), leaf), nil
	}

	var related store.Subject
	if statement.Related != (logwire.Subject{}) {
		related, err = orZero(l.queries.Subject(ctx, statement.Related))
		if err != nil {
			return nil, err
		}
	}
	decides := statement.Related.Kind == logwire.Claim && related.Secret.Label(statement.Related) == leaf.Claim
	if decides || statement.Related.Kind == logwire.Attestation {
		opening.RelatedSecret = related.Secret
	}
	if opening.Leaf(statement) != leaf {
		return errNotAsLogged, nil
	}

	isMarked := l.isMarked(subject, entry, mark) && (!decides || l.isNewest(related.Version, mark))
	if !isMarked {
		return errNotMarked, nil
	}
	return nil, nil
}

// isMarked reports whether a subject points to an entry, or rightly to another in its place.
func (l *logAudit) isMarked(subject store.Subject, entry store.Entry, mark store.Mark) bool {
	if entry.Kind != record.KindRevocation {
		return l.isNewest(subject.Version, mark)
	}
	if subject.Revocation == mark {
		l.marks++
		return true
	}
	return subject.Revocation.Seq > 0 && subject.Revocation.Seq < mark.Seq
}

// isNewest reports whether a stored mark is an entry's own, or is for a later entry, which is checked in its turn.
func (l *logAudit) isNewest(stored, own store.Mark) bool {
	if stored == own {
		l.marks++
	}
	return stored == own || stored.Seq > own.Seq
}

// noteBlank remembers a blank entry. Its secrets are gone, so all that can be
// checked is that its leaf has the label of the erasure that must follow.
func (l *logAudit) noteBlank(entry store.Entry, leaf logwire.Leaf) (fault error) {
	label, seen := l.blanks[entry.Subject()]
	if (seen && label != leaf.Record) || leaf.Event == logwire.Erase {
		return errBlank
	}
	l.blanks[entry.Subject()] = leaf.Record
	return nil
}

// erasureFault checks an erasure. Without the secret, only the commitment of the computed leaf is right.
func (l *logAudit) erasureFault(subject store.Subject, mark store.Mark, computed, stored logwire.Leaf) error {
	if stored.Event != logwire.Erase || computed.Commitment != stored.Commitment {
		return errNotAsLogged
	}
	if l.blanks[subject.Subject] == stored.Record {
		delete(l.blanks, subject.Subject)
	}
	if !subject.IsErased() || subject.Version != mark {
		return errNotMarked
	}
	l.marks++
	return nil
}
