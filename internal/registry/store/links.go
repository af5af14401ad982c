package store

import (
	"context"
	"database/sql"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
)

// A Link is a link, and the record that it is for.
type Link struct {
	npcwire.Link
	Kind record.Kind
	ID   string
}

// Link returns the link that has a token.
func (q Queries) Link(ctx context.Context, token string) (Link, error) {
	link := Link{Link: npcwire.Link{Token: token}}
	const text = `SELECT kind, id, base_url FROM links WHERE token = $1`
	err := q.one(ctx, text, []any{token}, (*string)(&link.Kind), &link.ID, &link.Registry)
	return link, err
}

// PutLink stores a link, and returns it. A record that has one already keeps its token, and takes the new address.
func (t *Tx) PutLink(ctx context.Context, link Link) (Link, error) {
	const text = `INSERT INTO links (token, kind, id, base_url) VALUES ($1, $2, $3, $4)
		ON CONFLICT (kind, id) DO UPDATE SET base_url = excluded.base_url RETURNING token`
	err := t.one(ctx, text, []any{link.Token, string(link.Kind), link.ID, link.Registry}, &link.Token)
	return link, err
}

// DeleteLink deletes a record's link, if it has one. The wrong guesses that were made with it no longer count.
func (t *Tx) DeleteLink(ctx context.Context, kind record.Kind, id string) error {
	_, err := t.runner.ExecContext(ctx, `DELETE FROM links WHERE kind = $1 AND id = $2`, string(kind), id)
	if err != nil || kind != record.KindCredential {
		return err
	}
	_, err = t.runner.ExecContext(ctx, `DELETE FROM name_checks WHERE credential_id = $1`, id)
	return err
}

// IDsAfter returns the next ids of one kind in the database's order, at most limit of them.
// It leaves out erased records.
func (q Queries) IDsAfter(ctx context.Context, kind record.Kind, after string, limit int) (ids []string, err error) {
	const text = `SELECT DISTINCT id FROM entries WHERE kind = $1 AND id > $2 AND answer <> $3 ORDER BY id LIMIT $4`
	err = q.each(ctx, text, []any{string(kind), after, []byte(blankAnswer), limit}, func(row *sql.Rows) error {
		var id string
		err := row.Scan(&id)
		ids = append(ids, id)
		return err
	})
	return ids, err
}
