package registry

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// ErrNotScrubbed means that a credential is erased, but [Registry.Scrub] did not finish.
var ErrNotScrubbed = errors.New("the credential is erased, but its text may still be in the database's files")

// An Erased says what [Registry.Erase] did.
type Erased struct {
	ID string
	// Already means that an earlier call erased the credential.
	Already bool
	// holders are the names that its versions had.
	holders []string
}

// Erase blanks every version of a credential and its revocation, for good, and logs that.
// The old text is in the database's files until [Registry.Scrub] has run.
func (r *Registry) Erase(ctx context.Context, id string) (Erased, error) {
	unknown := fmt.Errorf(`%w: %s "%s"`, ErrUnknown, record.KindCredential, printable.Value(id))
	if !isStorableID(id) {
		return Erased{}, unknown
	}
	// Other writes may do without a log. An erasure that is not logged would look like damage.
	if err := r.CheckLog(ctx); err != nil {
		return Erased{}, err
	}
	erased := Erased{ID: id}
	err := r.write(ctx, func(tx *store.Tx) error {
		issuer, err := r.activeSigner(ctx, tx.Queries, npcwire.Records)
		if err != nil {
			return err
		}
		erased.holders, err = holdersOf(ctx, tx.Queries, id)
		if err != nil {
			return err
		}
		return tx.Erase(ctx, store.NewEntry(record.NewErasure(id, r.timestamp()), issuer, r.Now()))
	})
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Erased{}, unknown
	case errors.Is(err, store.ErrErased):
		return Erased{ID: id, Already: true}, nil
	}
	return erased, err
}

func holdersOf(ctx context.Context, q store.Queries, id string) (holders []string, err error) {
	err = q.HistoryOf(ctx, record.KindCredential, id, func(entry store.Entry) error {
		decoded, _ := entry.Record() // a damaged version is erased like any other
		credential, ok := decoded.(*record.Credential)
		if ok && credential.Holder() != "" && !slices.Contains(holders, credential.Holder()) {
			holders = append(holders, credential.Holder())
		}
		return nil
	})
	return holders, err
}

// Scrub removes an erased credential's old text from the database's files, and from
// the SQLite file that a move left in the data folder. It can be run again after any error.
func (r *Registry) Scrub(ctx context.Context, erased Erased) (store.Remains, error) {
	remains, err := r.store.Scrub(ctx)
	if err == nil && r.place.Database != "" {
		err = r.scrubFolderFile(ctx, erased.ID)
	}
	if err != nil {
		return remains, fmt.Errorf("%w: %w", ErrNotScrubbed, err)
	}
	return remains, nil
}

// scrubFolderFile clears the SQLite file of a registry whose records are in PostgreSQL.
// A file that this registry did not retire may have another credential of that id, so it only draws a warning.
func (r *Registry) scrubFolderFile(ctx context.Context, id string) error {
	file, err := r.place.openFolderFile(ctx)
	if err != nil {
		return err
	}
	defer file.close()
	if file.state == store.Vacant {
		return nil
	}
	fileName, err := file.retiredRegistry(ctx)
	if err != nil {
		return err
	}
	ownName, err := registryNameFromKeys(ctx, r.store.Queries)
	if err != nil {
		return err
	}
	if fileName != ownName {
		r.Warn(fmt.Errorf("%s holds another registry or an old copy, and is left as it is; it may have the name too",
			r.place.sqliteFile()))
		return nil
	}
	if err := file.db.EraseRetired(ctx, record.KindCredential, id); err != nil {
		return err
	}
	_, err = file.db.Scrub(ctx)
	return err
}
