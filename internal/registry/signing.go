package registry

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
)

// Signer returns the key that signs for a purpose at this moment.
func (r *Registry) Signer(ctx context.Context, purpose npcwire.Purpose) (npcwire.Signer, error) {
	return r.activeSigner(ctx, r.store.Queries, purpose)
}

// activeSigner loads the key that the database names for a purpose.
//
// A rotation can destroy the key's file just after its id was read. So a missing
// file counts as lost only if the database names the same key a second time.
func (r *Registry) activeSigner(ctx context.Context, q store.Queries, purpose npcwire.Purpose) (npcwire.Signer, error) {
	missingID := ""
	for {
		id, err := q.ActiveKeyID(ctx, purpose)
		if err != nil {
			return npcwire.Signer{}, err
		}
		signer, err := r.keys.signer(purpose, id)
		if !errors.Is(err, ErrKeyMissing) || id == missingID {
			return signer, err
		}
		missingID = id
	}
}

// SigningKeys returns the public half of every key, oldest first.
func (r *Registry) SigningKeys(ctx context.Context) ([]store.SigningKey, error) {
	return r.store.SigningKeys(ctx)
}

// ErrKeyUnpublished means that the table of keys is damaged. Replacing the response key as compromised mends it.
var ErrKeyUnpublished = errors.New("the current key is not among the published ones")

// KeyList returns the published keys, and the signer that the list names as current.
func (r *Registry) KeyList(ctx context.Context) (npcwire.KeyList, npcwire.Signer, error) {
	// The signer and the list disagree if a rotation comes between reading the two.
	const attempts = 5
	for range attempts {
		signer, err := r.Signer(ctx, npcwire.Responses)
		if err != nil {
			return npcwire.KeyList{}, npcwire.Signer{}, err
		}
		list, err := r.readKeyList(ctx)
		if err != nil {
			return npcwire.KeyList{}, npcwire.Signer{}, err
		}
		if current := list.Responses.Current; current != nil && current.ID == signer.ID {
			return list, signer, nil
		}
	}
	return npcwire.KeyList{}, npcwire.Signer{}, ErrKeyUnpublished
}

func (r *Registry) readKeyList(ctx context.Context) (list npcwire.KeyList, err error) {
	err = r.store.QuickSnapshot(ctx, func(q store.Queries) error {
		keys, err := q.SigningKeys(ctx)
		if err != nil {
			return err
		}
		list = keyListOf(keys)
		list.Log, err = publishedLog(ctx, q, keys)
		return err
	})
	return list, err
}

// keyListOf sorts the keys that are not disowned into the list that clients get. It leaves out the log's.
func keyListOf(keys []store.SigningKey) npcwire.KeyList {
	list := npcwire.KeyList{
		Issuers:    []npcwire.Key{},
		Extensions: []string{npcwire.BindingExtension, npcwire.LinksExtension, npcwire.HoldersExtension},
	}
	list.Responses.History = []npcwire.Key{}
	for _, key := range keys {
		if key.Disowned {
			continue
		}
		switch key.Purpose {
		case npcwire.Records:
			list.Issuers = append(list.Issuers, key.Key)
		case npcwire.Responses:
			if key.RetiredAt == nil {
				list.Responses.Current = &key.Key
			} else {
				list.Responses.History = append(list.Responses.History, key.Key)
			}
		}
	}
	return list
}

// publishedIssuers returns the issuer keys that clients accept.
func publishedIssuers(ctx context.Context, q store.Queries) ([]npcwire.Key, error) {
	keys, err := q.SigningKeys(ctx)
	return keyListOf(keys).Issuers, err
}
