package store

import "context"

// WrongGuesses counts the wrong names that were recently given for one credential.
type WrongGuesses struct {
	Count int
	// FirstAt is the Unix time of the first of them.
	FirstAt int64
}

// WrongGuesses returns a credential's count. The error is [ErrNotFound] if no name was ever checked against it.
func (q Queries) WrongGuesses(ctx context.Context, credentialID string) (guesses WrongGuesses, err error) {
	const text = `SELECT wrong_guesses, first_wrong_at FROM name_checks WHERE credential_id = $1`
	err = q.one(ctx, text, []any{credentialID}, &guesses.Count, &guesses.FirstAt)
	return guesses, err
}

// CountNameCheck stores the count after a check. It writes even if that is as it was. Otherwise a
// database that cannot be written would fail only for wrong names, and give the right one away uncounted.
func (t *Tx) CountNameCheck(ctx context.Context, credentialID string, guesses WrongGuesses) error {
	const text = `INSERT INTO name_checks (credential_id, checks, wrong_guesses, first_wrong_at) VALUES ($1, 1, $2, $3)
		ON CONFLICT (credential_id) DO UPDATE SET checks = name_checks.checks + 1,
			wrong_guesses = excluded.wrong_guesses, first_wrong_at = excluded.first_wrong_at`
	return t.exec(ctx, text, credentialID, guesses.Count, guesses.FirstAt)
}
