package registry

import (
	"context"
	"fmt"
	"io"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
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

// DryRun does all that [Registry.Import] does, and then stores nothing.
func (r *Registry) DryRun(ctx context.Context, file io.Reader, options importer.Options) (importer.Result, error) {
	if r.demo {
		return importer.Result{}, ErrDemo
	}
	var result importer.Result
	err := r.writeIn(ctx, Rehearse, func(tx *store.Tx) (err error) {
		result, err = r.importInto(ctx, tx, file, options)
		if err != nil {
			return err
		}
		return result.ReportChanges(ctx, tx.Queries, options)
	})
	return result, err
}

func (r *Registry) importInto(
	ctx context.Context, tx *store.Tx, file io.Reader, options importer.Options,
) (importer.Result, error) {
	target, err := r.importTarget(ctx, tx)
	if err != nil {
		return importer.Result{}, err
	}
	return importer.Run(ctx, target, file, options)
}

func (r *Registry) importTarget(ctx context.Context, tx *store.Tx) (importer.Target, error) {
	issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
	if err != nil {
		return importer.Target{}, err
	}
	published, err := publishedIssuers(ctx, tx.Queries)
	if err != nil {
		return importer.Target{}, err
	}
	checkSubject := func(ctx context.Context, attestation *record.Match) (record.Problems, error) {
		return r.checkSubject(ctx, tx.Queries, attestation)
	}
	return importer.Target{Tx: tx, Issuer: issuer, Published: published, Now: r.Now, CheckSubject: checkSubject}, nil
}
