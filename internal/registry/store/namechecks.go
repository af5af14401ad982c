package store

import "context"

// WrongGuesses counts the wrong names that were recently given for one credential.
type WrongGuesses struct {
	// Version is the number of the entry that they were compared with.
	Version int64
	Count   int
	// FirstAt is the Unix time of the first of them.
	FirstAt int64
}

// WrongGuesses returns a credential's count. The error is [ErrNotFound] if no name was ever checked against it.
func (q Queries) WrongGuesses(ctx context.Context, credentialID string) (guesses WrongGuesses, err error) {
	const text = `SELECT version_seq, wrong_guesses, first_wrong_at FROM name_checks WHERE credential_id = $1`
	err = q.one(ctx, text, []any{credentialID}, &guesses.Version, &guesses.Count, &guesses.FirstAt)
	return guesses, err
}

// CountNameCheck stores the count after a check. It writes even if that is as it was. Otherwise a
// database that cannot be written would fail only for wrong names, and give the right one away uncounted.
func (t *Tx) CountNameCheck(ctx context.Context, credentialID string, guesses WrongGuesses) error {
	const text = `INSERT INTO name_checks (credential_id, checks, version_seq, wrong_guesses, first_wrong_at)
		VALUES ($1, 1, $2, $3, $4)
		ON CONFLICT (credential_id) DO UPDATE SET checks = name_checks.checks + 1,
			version_seq = $2, wrong_guesses = $3, first_wrong_at = $4`
	return t.exec(ctx, text, credentialID, guesses.Version, guesses.Count, guesses.FirstAt)
}
