package registry

import (
	"context"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// Edit changes some members of a record, and keeps the rest. If it refuses the new values, the error is
// [record.Problems]. It reads and writes in one transaction, so it undoes no change that is made meanwhile.
func (r *Registry) Edit(
	ctx context.Context, kind record.Kind, id string, edit importer.Edit, mode Mode,
) (importer.Single, error) {
	if r.demo {
		return importer.Single{}, ErrDemo
	}
	// Other writes may do without a log. Here it must vouch for a private holder, whom no signature covers.
	if err := r.CheckLog(ctx); err != nil {
		return importer.Single{}, err
	}
	var edited importer.Single
	err := r.writeIn(ctx, mode, func(tx *store.Tx) error {
		target, err := r.importTarget(ctx, tx)
		if err != nil {
			return err
		}
		stored, err := readToEdit(ctx, target, kind, id)
		if err != nil {
			return err
		}
		edited, err = edit.Apply(ctx, target, stored)
		return err
	})
	if err != nil {
		return importer.Single{}, err
	}
	return edited, nil
}

// readToEdit returns a record only if it is as it was logged and signed. Otherwise an
// edit would give a fresh signature to whatever someone has written into the database.
func readToEdit(ctx context.Context, target importer.Target, kind record.Kind, id string) (record.Item, error) {
	unknown := &AbsentError{Kind: kind, Unknown: []string{id}}
	if !isStorableID(id) {
		return record.Item{}, unknown
	}
	found, err := readLogged(ctx, target.Tx.Queries, logwire.Subject{Kind: string(kind), ID: id})
	switch {
	case err != nil:
		return record.Item{}, err
	case found.Version.Seq == 0:
		return record.Item{}, unknown
	case !found.exists():
		return record.Item{}, &AbsentError{Kind: kind, Erased: []string{id}}
	}
	if err := checkSignedBy(target.Published, found.entry.Answer); err != nil {
		return record.Item{}, err
	}
	item, err := found.entry.Item()
	if err == nil && item.Record.Index() != found.entry.Index {
		// The signature is good, but the answer is that of another record or version.
		return record.Item{}, errEntryDiffers(found.entry.Seq)
	}
	return item, err
}
