package registry

import (
	"bytes"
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
	if err == nil {
		err = r.scrubRetiredFile(ctx, erased.ID)
	}
	if err != nil {
		return remains, fmt.Errorf("%w: %w", ErrNotScrubbed, err)
	}
	return remains, nil
}

func (r *Registry) scrubRetiredFile(ctx context.Context, id string) error {
	file, err := Options{Data: r.folder}.openFolderFile(ctx)
	if err != nil {
		return err
	}
	defer file.close()
	if file.state != store.Retired {
		return nil
	}
	// The folder may serve two registries, and the other one's credential may have the same id.
	firstKeyID, err := file.db.RetiredFirstKeyID(ctx)
	if err != nil {
		return err
	}
	keys, err := r.store.SigningKeys(ctx)
	if err != nil || keys[0].ID != firstKeyID {
		return err
	}
	if err := file.db.EraseRetired(ctx, record.KindCredential, id); err != nil {
		return err
	}
	_, err = file.db.Scrub(ctx)
	return err
}

// A Mention is another record that may be about the holder of an erased credential.
type Mention struct {
	Kind record.Kind
	ID   string
}

// Mentions finds the records that an erasure leaves alone, although some version has the holder's name in
// any case, or attests the credential. It returns the first few, up to limit, and whether there are more.
func (r *Registry) Mentions(ctx context.Context, erased Erased, limit int) (found []Mention, more bool, err error) {
	// The stored answers are canonical JSON, so each text has just one spelling there.
	attests := fmt.Appendf(nil, `"subject_id":%s,"subject_type":"credential"`, npcwire.Canonical(erased.ID))
	var names [][]byte
	for _, holder := range erased.holders {
		quoted := npcwire.Canonical(holder)
		names = append(names, bytes.ToLower(quoted[1:len(quoted)-1]), bytes.ToLower([]byte(holder)))
	}
	err = r.store.History(ctx, func(entry store.Entry) error {
		kind, id := entry.Target()
		mention := Mention{Kind: kind, ID: id}
		isMention := bytes.Contains(entry.Answer, attests) || hasAnyName(entry, names)
		if !isMention || entry.Kind == record.KindErasure || slices.Contains(found, mention) {
			return nil
		}
		if len(found) == limit {
			more = true
		} else {
			found = append(found, mention)
		}
		return nil
	})
	return found, more, err
}

// hasAnyName reports whether an entry's text has one of names, which are in lower case.
func hasAnyName(entry store.Entry, names [][]byte) bool {
	answer := bytes.ToLower(entry.Answer)
	private := bytes.ToLower(entry.Private)
	return slices.ContainsFunc(names, func(name []byte) bool {
		return bytes.Contains(answer, name) || bytes.Contains(private, name)
	})
}
