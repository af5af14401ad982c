package npc

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// maxListedKeys bounds the memory that decoding a key list takes. A real entry has over
// 100 bytes, so no list of real keys that fits in an answer is this long.
const maxListedKeys = 50_000

// A keyList is a registry's published keys. It is signed by its own current key. That
// shows that the list is unaltered, but not that it is the registry's.
type keyList struct {
	signed Signed

	// These keys sign responses.
	current responseKey
	history []responseKey
	byID    map[string]responseKey

	// These keys sign the records inside responses.
	issuers   []npcwire.Key
	issuerIDs map[string]bool

	// extensions are what the registry offers beyond v1.
	extensions []string
	// log is nil unless the registry keeps a log, and so promises a proof with every record.
	log *listedLog
}

// offers reports whether the registry lists an extension.
func (l *keyList) offers(extension string) bool { return slices.Contains(l.extensions, extension) }

// binds reports whether the registry promises a second signature on every answer.
func (l *keyList) binds() bool { return l.offers(npcwire.BindingExtension) }

// A responseKey is an entry of a key list, with its members decoded.
type responseKey struct {
	npcwire.Key
	public    ed25519.PublicKey
	retiredAt time.Time // zero if the list gives no readable time
}

// parseKeyList reads the answer of GET /v1/keys, and checks that its own current key signed it.
func parseKeyList(signed Signed) (*keyList, error) {
	wire, err := decodeKeyList(signed.Body)
	if err != nil {
		return nil, err
	}
	list := &keyList{
		signed:     signed,
		byID:       map[string]responseKey{},
		issuers:    wire.Issuers,
		issuerIDs:  map[string]bool{},
		extensions: wire.Extensions,
	}
	for _, issuer := range wire.Issuers {
		list.issuerIDs[issuer.ID] = true
	}
	list.current, err = list.addResponseKey(*wire.Responses.Current)
	if err != nil {
		return nil, err
	}
	for _, entry := range wire.Responses.History {
		key, err := list.addResponseKey(entry)
		if err != nil {
			return nil, err
		}
		list.history = append(list.history, key)
	}

	if list.current.Status == npcwire.KeyRetired || list.current.RetiredAt != nil {
		return nil, withheld("the registry's key list gives a retired key as the current one")
	}
	if signed.KeyID != list.current.ID || !list.current.Signed(signed.Body, signed.Signature) {
		return nil, withheld("the registry's key list lacks a valid signature by its own current key")
	}
	if wire.Log != nil {
		log, err := logwire.ParseLog(*wire.Log)
		if err != nil {
			return nil, withheld("in the registry's key list, %v", err)
		}
		list.log = &listedLog{Log: log, published: *wire.Log}
	}
	return list, nil
}

func decodeKeyList(body []byte) (*npcwire.KeyList, error) {
	root, err := parseCanonical(body)
	if err != nil {
		return nil, withheld("the registry's key list is not canonical JSON; check that the URL is a registry's")
	}
	if longestArray(root) > maxListedKeys {
		return nil, withheld("the registry's key list is over the limit of %d entries", maxListedKeys)
	}
	var wire npcwire.KeyList
	if err := json.Unmarshal(body, &wire); err != nil || wire.Responses.Current == nil {
		return nil, withheld("the registry's key list is malformed, or names no current key")
	}
	return &wire, nil
}

// longestArray returns the length of the longest array anywhere in value.
func longestArray(value strictjson.Value) int {
	longest := 0
	for index, element := range value.Elements() {
		longest = max(longest, index+1, longestArray(element))
	}
	for _, member := range value.Members() {
		longest = max(longest, longestArray(member))
	}
	return longest
}

// addResponseKey decodes an entry, and makes it known by its id.
func (l *keyList) addResponseKey(entry npcwire.Key) (responseKey, error) {
	public, err := npcwire.ParsePublicKey(entry.PublicKey)
	_, repeated := l.byID[entry.ID]
	if err != nil || repeated || npcwire.CheckID(entry.ID) != nil {
		return responseKey{}, withheld("the registry's key list has a malformed or repeated key")
	}
	key := responseKey{Key: entry, public: public}
	if entry.RetiredAt != nil {
		key.retiredAt, _ = npcwire.ParseTime(*entry.RetiredAt)
	}
	l.byID[key.ID] = key
	return key, nil
}

// hasKey reports whether the list has a response key or an issuer key with this id.
func (l *keyList) hasKey(id string) bool {
	_, isResponseKey := l.byID[id]
	return isResponseKey || l.issuerIDs[id]
}

// verify checks a v1 signature, and only then parses the body. It returns the key that signed.
func (l *keyList) verify(signed Signed) (responseKey, strictjson.Value, error) {
	key, err := l.checkSignature(signed)
	if err != nil {
		return responseKey{}, strictjson.Value{}, err
	}
	body, err := parseCanonical(signed.Body)
	return key, body, err
}

func (l *keyList) checkSignature(signed Signed) (responseKey, error) {
	key, published := l.byID[signed.KeyID]
	switch {
	case signed.Signature == "" || signed.KeyID == "":
		return key, withheld("a signature header is missing (%s, %s)", npcwire.SignatureHeader, npcwire.KeyIDHeader)
	case !published:
		return key, withheld("the key id of its signature is not one that the registry publishes for responses")
	case !key.Signed(signed.Body, signed.Signature):
		return key, withheld("its signature does not match, so it was changed or forged")
	}
	return key, nil
}

// checkKeyWasValid refuses a signature by a key of the list's history, unless it was
// made around the moment of that key's retirement.
func (l *keyList) checkKeyWasValid(key responseKey, signedAt time.Time) error {
	if key.ID != l.current.ID && signedAt.Sub(key.retiredAt).Abs() > retirementGrace {
		return withheld("it is signed by a retired key")
	}
	return nil
}

// descendsFrom reports whether the current key is one of roots, or is reached from
// one by an unbroken chain of endorsements.
func (l *keyList) descendsFrom(roots []ed25519.PublicKey) bool {
	// Endorsements may form a loop, so each key is visited once.
	visited := map[string]bool{}
	key := l.current
	for !visited[key.ID] {
		if slices.ContainsFunc(roots, key.is) {
			return true
		}
		visited[key.ID] = true
		endorser, endorsed := l.endorserOf(key)
		if !endorsed {
			return false
		}
		key = endorser
	}
	return false
}

// endorserOf returns the listed key that validly endorsed key, if there is one.
func (l *keyList) endorserOf(key responseKey) (responseKey, bool) {
	if key.Endorsement == nil {
		return responseKey{}, false
	}
	endorser, listed := l.byID[key.Endorsement.KeyID]
	return endorser, listed && endorser.Signed(key.EndorsedBytes(npcwire.Responses), key.Endorsement.Value)
}

func (k responseKey) is(public ed25519.PublicKey) bool { return k.public.Equal(public) }

// unexpectedKeyID returns the id of a key that a response names, and that a rotation may
// have added since the list was fetched. It returns "" if there is none. The body has not
// been checked yet, so the result may only be used to decide on fetching the list again.
func (l *keyList) unexpectedKeyID(response Signed) string {
	if response.KeyID != l.current.ID {
		return response.KeyID
	}
	// In canonical form, key_id is the first member of a record's signature.
	beforeID := []byte(`"` + npcwire.WholeSignatureMember + `":{"key_id":"`)
	_, rest, found := bytes.Cut(response.Body, beforeID)
	for found {
		id, _, _ := bytes.Cut(rest, []byte(`"`))
		if !l.issuerIDs[string(id)] {
			return string(id)
		}
		_, rest, found = bytes.Cut(rest, beforeID)
	}
	return ""
}
