package registry

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/store"
)

// Import stores all of a file's records or, if any is bad, none.
func (r *Registry) Import(ctx context.Context, file io.Reader, options importer.Options) (importer.Result, error) {
	if r.demo {
		return importer.Result{}, ErrDemo
	}
	var result importer.Result
	err := r.write(ctx, func(tx *store.Tx) (err error) {
		result, err = r.importInto(ctx, tx, file, options)
		return err
	})
	if err != nil {
		return result, err
	}
	// The changes are reported after the commit, so that a slow or closed output cannot hold up or undo it.
	if err := result.ReportChanges(ctx, r.store.Queries, options); err != nil {
		return result, fmt.Errorf("the file was imported, but its changes cannot be listed: %w", err)
	}
	return result, nil
}

// errRollBack undoes a transaction in which nothing went wrong.
var errRollBack = errors.New("roll back")

// DryRun does all that [Registry.Import] does, and then stores nothing.
func (r *Registry) DryRun(ctx context.Context, file io.Reader, options importer.Options) (importer.Result, error) {
	if r.demo {
		return importer.Result{}, ErrDemo
	}
	var result importer.Result
	err := r.write(ctx, func(tx *store.Tx) (err error) {
		result, err = r.importInto(ctx, tx, file, options)
		if err != nil {
			return err
		}
		if err := result.ReportChanges(ctx, tx.Queries, options); err != nil {
			return err
		}
		return errRollBack
	})
	if errors.Is(err, errRollBack) {
		return result, nil
	}
	return result, err
}

func (r *Registry) importInto(
	ctx context.Context, tx *store.Tx, file io.Reader, options importer.Options,
) (importer.Result, error) {
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return importer.Result{}, err
	}
	published, err := publishedIssuers(ctx, tx.Queries)
	if err != nil {
		return importer.Result{}, err
	}
	return importer.Run(ctx, importer.Target{Tx: tx, Issuer: issuer, Published: published, Now: r.Now}, file, options)
}
