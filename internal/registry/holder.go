package registry

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// One credential takes this many wrong names in this time, from all callers together.
// That leaves room for typing mistakes, and none for trying a list of names.
const (
	MaxWrongGuesses = 10
	guessPeriod     = 24 * time.Hour
)

// ErrBlankName means that there was no name to check.
var ErrBlankName = errors.New("the holder's name is empty")

// A GuessLimitError means that no name is checked against a credential for a while, not even the right one.
type GuessLimitError struct{ Wait time.Duration }

func (e *GuessLimitError) Error() string {
	return fmt.Sprintf("this credential has had %d wrong names, so no name is checked for a while", MaxWrongGuesses)
}

// MatchHolder compares a name with that of a credential's holder, whether that is public or private.
// The error is [ErrUnknown], [ErrBlankName], a [*GuessLimitError] or the database's.
func (r *Registry) MatchHolder(ctx context.Context, credentialID, name string) (npcwire.NameMatch, error) {
	given := record.FoldName(name)
	if given == "" {
		return "", ErrBlankName
	}
	holder, version, err := r.holderOf(ctx, credentialID)
	if err != nil {
		return "", err
	}
	stored := record.FoldName(holder)
	if stored == "" {
		return npcwire.NoName, nil
	}

	// Digests have one length, so the time that this takes tells nothing about the name.
	isRight := subtle.ConstantTimeCompare(digestOf(given), digestOf(stored)) == 1
	if err := r.countGuess(ctx, credentialID, version, isRight); err != nil {
		return "", err
	}
	if isRight {
		return npcwire.NameMatches, nil
	}
	return npcwire.NameDiffers, nil
}

// HasHolder reports whether the answer is about a credential that has a holder's name, public or private.
func (a Answer) HasHolder() (bool, error) {
	stored, err := a.entry.Record()
	credential, isCredential := stored.(*record.Credential)
	return isCredential && record.FoldName(credential.Holder()) != "", err
}

func digestOf(name string) []byte { return []byte(npcwire.Digest([]byte(name))) }

// holderOf reads a credential as a look-up does, so that a name that was changed in the database is noticed.
// version is the number of the entry that has the name.
func (r *Registry) holderOf(ctx context.Context, credentialID string) (name string, version int64, err error) {
	if !isStorableID(credentialID) {
		return "", 0, ErrUnknown
	}
	found := &reading{registry: r}
	subject := logwire.Subject{Kind: string(record.KindCredential), ID: credentialID}
	if err := found.readRecord(ctx, subject); err != nil {
		return "", 0, err
	}
	if !found.record.exists() {
		return "", 0, ErrUnknown
	}
	credential, err := found.record.entry.Record()
	if err != nil {
		return "", 0, err
	}
	return credential.(*record.Credential).Holder(), found.record.entry.Seq, nil
}

// countGuess keeps the count in the database, where neither a restart nor another replica gets round it.
// The count is no part of the history, so this needs neither the log nor its key.
func (r *Registry) countGuess(ctx context.Context, credentialID string, version int64, isRight bool) error {
	return r.store.Write(ctx, func(tx *store.Tx) error {
		guesses, err := orZero(tx.WrongGuesses(ctx, credentialID))
		if err != nil {
			return err
		}
		now := r.Now()
		wait := time.Unix(guesses.FirstAt, 0).Add(guessPeriod).Sub(now)
		// The guesses may have been right, and the stored name wrong. So an edit of the credential forgives them.
		if wait <= 0 || guesses.Count == 0 || version > guesses.Version {
			guesses = store.WrongGuesses{Version: version, FirstAt: now.Unix()}
		}
		if guesses.Count >= MaxWrongGuesses {
			return &GuessLimitError{Wait: wait}
		}
		if !isRight {
			guesses.Count++
		}
		return tx.CountNameCheck(ctx, credentialID, guesses)
	})
}
