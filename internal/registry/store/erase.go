package store

import (
	"context"
	"errors"
	"math"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/record"
)

// ErrErased means that a record is erased, so that nothing more can be stored under its id.
var ErrErased = errors.New("the record is erased, and its id cannot be used again")

// blankAnswer is the answer of an entry that an erasure has blanked.
const blankAnswer = "{}"

// IsBlank reports whether the entry is as an erasure leaves it: with only its kind, id, number and time of storing.
func (e Entry) IsBlank() bool {
	blank := record.Index{Kind: e.Kind, ID: e.ID, NotBefore: math.MinInt64, NotAfter: math.MaxInt64}
	return string(e.Answer) == blankAnswer && len(e.Private) == 0 && e.Index == blank
}

// Erase appends the entry of a [record.Erasure]. It blanks every version of that credential and its
// revocations. It deletes the credential's link, and the secret and the salts that tie it to its leaves.
//
// It returns [ErrNotFound] if there is no such credential, and [ErrErased] if it is erased already.
// The old bytes stay in the database's free pages and journal until [Store.Scrub] clears them.
func (t *Tx) Erase(ctx context.Context, erasure Entry) error {
	kind, id := erasure.Target()
	newest, err := t.Latest(ctx, kind, id)
	if err != nil {
		return err
	}
	if newest.IsBlank() {
		return ErrErased
	}
	if err := t.Append(ctx, erasure); err != nil {
		return err
	}
	if err := t.DeleteLink(ctx, kind, id); err != nil {
		return err
	}
	return t.exec(ctx, `UPDATE entries SET answer = $1, private = NULL, not_before = $2, not_after = $3
		WHERE (kind = $4 AND id = $5) OR (kind = 'revocation' AND id = $6)`,
		[]byte(blankAnswer), int64(math.MinInt64), int64(math.MaxInt64), string(kind), id, erasure.ID)
}

// markErasure deletes a record's secrets, and returns the opening of the erasure's own entry.
// That has the record's label for the last time, and a salt from a new key.
func (t *Tx) markErasure(ctx context.Context, e Entry, statement logwire.Statement) (logwire.Opening, error) {
	subject, err := t.liveSubject(ctx, statement.Subject)
	if err != nil {
		return logwire.Opening{}, err
	}
	erased := Subject{Subject: subject.Subject, SaltKey: logwire.NewSecret()}
	opening := erased.Opening(e, statement)
	opening.Event = logwire.Erase
	opening.Secret = subject.Secret
	erased.Version = t.markOf(e, opening)
	return opening, t.putSubject(ctx, erased)
}
