package store

import (
	"errors"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
)

// An Entry is one version of one record, a revocation or an erasure.
type Entry struct {
	record.Index
	// Seq is the entry's place in the history, from 1. It is set on reading.
	Seq int64
	// StoredAt is in Unix seconds.
	StoredAt int64
	// Answer is the signed record, as it is served.
	Answer []byte
	// Private is stored with the record, and never served.
	Private []byte
	// Revocation is the answer of the entry that revokes this record, if any. It is set on reading.
	Revocation []byte
}

// NewEntry signs a record, and returns the entry that stores it.
func NewEntry(unsigned record.Record, issuer npcwire.Signer, now time.Time) Entry {
	return Entry{
		Index:    unsigned.Index(),
		StoredAt: now.Unix(),
		Answer:   record.Seal(unsigned, issuer),
		Private:  record.Private(unsigned),
	}
}

// Record decodes the entry's record.
func (e Entry) Record() (record.Record, error) { return record.Decode(e.Kind, e.Answer, e.Private) }

// Item decodes the entry's record together with its revocation.
func (e Entry) Item() (record.Item, error) {
	decoded, err := e.Record()
	if err != nil {
		return record.Item{}, err
	}
	revocation, err := e.DecodeRevocation()
	return record.Item{Record: decoded, Revocation: revocation}, err
}

// DecodeRevocation returns the revocation of the entry's record, or nil if it has none.
func (e Entry) DecodeRevocation() (*record.Revocation, error) {
	if e.Revocation == nil {
		return nil, nil
	}
	decoded, err := record.Decode(record.KindRevocation, e.Revocation, nil)
	if err != nil {
		return nil, err
	}
	revocation := decoded.(*record.Revocation)
	if revocation.RevokedAt == "" {
		return nil, errors.New("a stored revocation is damaged: it has no time")
	}
	return revocation, nil
}
