package registry

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// The reasons why [Registry.Links] refuses a request.
var (
	ErrNotLinkable = errors.New("only a credential, a product or an agent can have a link")
	ErrReplaceAll  = errors.New("name the records whose links are to be replaced")
)

// A LinkRequest asks for the links of some records.
type LinkRequest struct {
	Kind record.Kind
	// IDs is empty for every record of the kind.
	IDs []string
	// BaseURL is a result of [ParseBaseURL].
	BaseURL string
	// Replace gives each record a new link, and kills its old one.
	Replace bool
}

// ParseBaseURL returns the address at which the public reaches a registry, in the spelling that links have.
func ParseBaseURL(text string) (string, error) {
	// A QR code must hold ASCII alone, since readers disagree on the rest. The length keeps it easy to scan.
	const maxLength = 200
	base, err := npcwire.ParseURL(text)
	if err != nil {
		return "", err
	}
	if strings.ContainsFunc(base.Host, func(r rune) bool { return r > '~' }) {
		return "", errors.New("give the host's name in its ASCII form, whose parts start with xn--")
	}
	if !npcwire.HasPlainSegments(base.Host + base.Path) {
		return "", errors.New("a registry's URL cannot hold //, /./ or /../ in its path")
	}
	if len(base.String()) > maxLength {
		return "", fmt.Errorf("the URL is over the limit of %d characters", maxLength)
	}
	return base.String(), nil
}

// Links gives each record a link if it has none, and visits the links once they are on disk.
// If any of the ids is absent, nothing changes, and the error is an [*AbsentError].
func (r *Registry) Links(ctx context.Context, request LinkRequest, visit func(store.Link) error) error {
	switch {
	case npcwire.LookupPath(string(request.Kind), "") == "":
		return ErrNotLinkable
	case len(request.IDs) > 0:
		return r.linkBatch(ctx, request, visit, request.checkIDs)
	case request.Replace:
		return ErrReplaceAll
	}
	return r.linkAll(ctx, request, visit)
}

// linkAll works in batches, so that memory stays flat and other writers get their turn.
func (r *Registry) linkAll(ctx context.Context, request LinkRequest, visit func(store.Link) error) error {
	const batchSize = 2000
	for after, isLast := "", false; !isLast; {
		err := r.linkBatch(ctx, request, visit, func(ctx context.Context, q store.Queries) ([]string, error) {
			ids, err := q.IDsAfter(ctx, request.Kind, after, batchSize)
			isLast = len(ids) < batchSize
			if !isLast {
				after = ids[len(ids)-1]
			}
			return ids, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// An idSource returns the ids of some records that are stored and not erased.
type idSource func(context.Context, store.Queries) ([]string, error)

// linkBatch links some records in one transaction, and then visits their links.
func (r *Registry) linkBatch(
	ctx context.Context, request LinkRequest, visit func(store.Link) error, source idSource,
) error {
	var links []store.Link
	err := r.write(ctx, func(tx *store.Tx) error {
		ids, err := source(ctx, tx.Queries)
		if err != nil {
			return err
		}
		for _, id := range ids {
			link, err := request.put(ctx, tx, id)
			if err != nil {
				return err
			}
			links = append(links, link)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, link := range links {
		if err := visit(link); err != nil {
			return err
		}
	}
	return nil
}

func (l LinkRequest) put(ctx context.Context, tx *store.Tx, id string) (store.Link, error) {
	if l.Replace {
		if err := tx.DeleteLink(ctx, l.Kind, id); err != nil {
			return store.Link{}, err
		}
	}
	// The token has 128 random bits, in capitals and digits.
	link := npcwire.Link{Registry: l.BaseURL, Token: rand.Text()}
	return tx.PutLink(ctx, store.Link{Link: link, Kind: l.Kind, ID: id})
}

// checkIDs is the [idSource] of a request that names its records. It gives each id once.
func (l LinkRequest) checkIDs(ctx context.Context, q store.Queries) (ids []string, err error) {
	found, err := findRecords(ctx, q, l.Kind, l.IDs)
	for _, each := range found {
		ids = append(ids, each.ID)
	}
	return ids, err
}

// Resolve returns the link that has a token. The error is [ErrUnknown] only if a sound database has none.
func (r *Registry) Resolve(ctx context.Context, token string) (store.Link, error) {
	if npcwire.IsToken(token) {
		// Tokens are made in capitals, but people type them from paper.
		link, err := r.store.Link(ctx, strings.ToUpper(token))
		if !errors.Is(err, store.ErrNotFound) {
			return link, err
		}
	}
	// A database that has lost some of its history may have lost this link too.
	if _, err := r.currentTip(ctx); err != nil {
		return store.Link{}, err
	}
	return store.Link{}, ErrUnknown
}
