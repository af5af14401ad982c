package logwire

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/npcwire"
)

// An Event is the kind of change that a leaf stands for.
type Event byte

// The events.
const (
	// Issue is the first version of a record.
	Issue Event = 1
	// Update is a later version that says something else.
	Update Event = 2
	// Resign is a record or a revocation that is stored again with nothing changed but its signatures.
	Resign Event = 3
	// Revoke withdraws a record for good.
	Revoke Event = 4
	// Erase removes a record's text for good.
	Erase Event = 5
	// AddKey makes a key the current one for its purpose, and so retires the key before it.
	AddKey Event = 6
	// DisownKey ends the publication of a retired key.
	DisownKey Event = 7
)

// A Secret is 32 random bytes: a subject's secret, or an entry's salt.
type Secret [32]byte

// NewSecret returns a fresh secret.
func NewSecret() Secret {
	var secret Secret
	_, _ = rand.Read(secret[:]) // it never fails
	return secret
}

// A Label marks the leaves of one subject. Without the subject's secret, it says nothing about which subject that is.
type Label [16]byte

// Label returns the label that this secret gives to a subject.
func (s Secret) Label(subject Subject) Label {
	hash := HashFields("assay log label 1", s[:], []byte(subject.Kind), []byte(subject.ID))
	return Label(hash[:len(Label{})])
}

// A Subject is something that has a secret and a label.
type Subject struct{ Kind, ID string }

// The kinds of subject. A claim's id is its hash.
const (
	Credential  = "credential"
	Product     = "product"
	Agent       = "agent"
	Attestation = "attestation"
	Claim       = "claim"
)

// A Leaf is all that the log publishes about one change.
type Leaf struct {
	Event Event
	// Record is the label of the record that changed.
	Record Label
	// Claim is the label of the claim that the record decides from this leaf on.
	// If the record decides none, Claim only looks like a label.
	Claim      Label
	Commitment Hash
}

const leafVersion = 1

// LeafSize is the length of every leaf, in bytes.
const LeafSize = 2 + 2*len(Label{}) + tlog.HashSize

// ErrNewerLeaf means that a log holds a leaf which this release cannot read, and so cannot pass over safely.
var ErrNewerLeaf = errors.New("the log holds a kind of leaf that this assay does not know; upgrade assay")

// Bytes returns the leaf as the tree hashes it and a bundle holds it.
func (l Leaf) Bytes() []byte {
	return slices.Concat([]byte{leafVersion, byte(l.Event)}, l.Record[:], l.Claim[:], l.Commitment[:])
}

// Hash returns the leaf's hash in the tree.
func (l Leaf) Hash() Hash { return tlog.RecordHash(l.Bytes()) }

// ParseLeaf reads the result of [Leaf.Bytes].
func ParseLeaf(data []byte) (Leaf, error) {
	if len(data) > 0 && data[0] > leafVersion {
		return Leaf{}, ErrNewerLeaf
	}
	if len(data) != LeafSize || data[0] != leafVersion {
		return Leaf{}, fmt.Errorf("a leaf has %d bytes, and starts with its version", LeafSize)
	}
	event := Event(data[1])
	if event < Issue || event > DisownKey {
		return Leaf{}, ErrNewerLeaf
	}
	return Leaf{Event: event, Record: Label(data[2:18]), Claim: Label(data[18:34]), Commitment: Hash(data[34:])}, nil
}

// KeyLeaf returns the leaf of an [AddKey] or a [DisownKey]. Keys are public, so it has no
// secret and no salt: anyone can compute it from the key list, and look for it in the log.
func KeyLeaf(event Event, purpose npcwire.Purpose, key npcwire.Key) Leaf {
	var endorsement npcwire.Signature
	if key.Endorsement != nil {
		endorsement = *key.Endorsement
	}
	commitment := HashFields("assay log key 1",
		key.EndorsedBytes(purpose), []byte(endorsement.KeyID), []byte(endorsement.Value))
	label := Secret{}.Label(Subject{Kind: "key", ID: string(purpose)})
	return Leaf{Event: event, Record: label, Commitment: commitment}
}
