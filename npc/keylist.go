package npc

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A keyList is a registry's published keys. It is signed by its own current key,
// which shows that it is whole but not whose it is.
type keyList struct {
	signed  Signed
	current responseKey
	history []responseKey
	byID    map[string]responseKey
	issuers []npcwire.Key
	binds   bool
}

type responseKey struct {
	npcwire.Key
	public    ed25519.PublicKey
	retiredAt time.Time // zero if the list gives no readable time
}

func parseKeyList(signed Signed) (*keyList, error) {
	if _, err := parseCanonical(signed.Body); err != nil {
		return nil, withheld("the registry's key list is not canonical JSON; check that the URL is a registry's")
	}
	var wire npcwire.KeyList
	if err := json.Unmarshal(signed.Body, &wire); err != nil || wire.Responses.Current == nil {
		return nil, withheld("the registry's key list is malformed, or names no current key")
	}
	list := &keyList{
		signed:  signed,
		byID:    map[string]responseKey{},
		issuers: wire.Issuers,
		binds:   slices.Contains(wire.Extensions, npcwire.BindingExtension),
	}
	for i, entry := range append([]npcwire.Key{*wire.Responses.Current}, wire.Responses.History...) {
		public, err := npcwire.ParsePublicKey(entry.PublicKey)
		if _, repeated := list.byID[entry.ID]; err != nil || repeated || npcwire.CheckID(entry.ID) != nil {
			return nil, withheld("the registry's key list has a malformed or repeated key")
		}
		key := responseKey{Key: entry, public: public}
		if entry.RetiredAt != nil {
			key.retiredAt, _ = npcwire.ParseTime(*entry.RetiredAt)
		}
		list.byID[key.ID] = key
		if i == 0 {
			list.current = key
		} else {
			list.history = append(list.history, key)
		}
	}
	if list.current.Status == npcwire.KeyRetired || list.current.RetiredAt != nil {
		return nil, withheld("the registry's key list gives a retired key as the current one")
	}
	if signed.KeyID != list.current.ID || !list.current.Signed(signed.Body, signed.Signature) {
		return nil, withheld("the registry's key list lacks a valid signature by its own current key")
	}
	return list, nil
}

// verify checks a v1 signature, and only then parses the body.
func (l *keyList) verify(signed Signed) (responseKey, strictjson.Value, error) {
	key, published := l.byID[signed.KeyID]
	var err error
	switch {
	case signed.Signature == "" || signed.KeyID == "":
		err = withheld("a signature header is missing (%s, %s)", npcwire.SignatureHeader, npcwire.KeyIDHeader)
	case !published:
		err = withheld("the key id of its signature is not one that the registry publishes for responses")
	case !key.Signed(signed.Body, signed.Signature):
		err = withheld("its signature does not match, so it was changed or forged")
	}
	if err != nil {
		return key, strictjson.Value{}, err
	}
	body, err := parseCanonical(signed.Body)
	return key, body, err
}

// descendsFrom reports whether the current key is one of roots, or is reached from
// one by an unbroken line of endorsements.
func (l *keyList) descendsFrom(roots []ed25519.PublicKey) bool {
	key := l.current
	for range len(l.byID) {
		if slices.ContainsFunc(roots, func(root ed25519.PublicKey) bool { return root.Equal(key.public) }) {
			return true
		}
		if key.Endorsement == nil {
			return false
		}
		previous, listed := l.byID[key.Endorsement.KeyID]
		if !listed || !previous.Signed(key.EndorsedBytes(npcwire.Responses), key.Endorsement.Value) {
			return false
		}
		key = previous
	}
	return false
}

func (l *keyList) hasIssuer(id string) bool {
	return slices.ContainsFunc(l.issuers, func(key npcwire.Key) bool { return key.ID == id })
}

// inDoubt names a key of a response that a rotation may have added since the list was
// fetched, or returns "". The body is unchecked here, so it can cause only a fetch.
func (l *keyList) inDoubt(response Signed) string {
	if response.KeyID != l.current.ID {
		return response.KeyID
	}
	// In canonical form, key_id is the signature's first member.
	opening := []byte(`"` + npcwire.WholeSignatureMember + `":{"key_id":"`)
	for _, rest := range bytes.Split(response.Body, opening)[1:] {
		if id, _, _ := bytes.Cut(rest, []byte(`"`)); !l.hasIssuer(string(id)) {
			return string(id)
		}
	}
	return ""
}
