package record

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Revocation withdraws every version of one record, for good.
type Revocation struct {
	// Target is the record's kind, a slash and its id.
	Target    string `json:"revokes"`
	RevokedAt string `json:"revoked_at"`
	// Reason is for the operator. It is never served.
	Reason string `json:"reason"`
	signedWhole
}

// NewRevocation returns the revocation of a record.
func NewRevocation(of Index, revokedAt, reason string) (*Revocation, error) {
	if !utf8.ValidString(reason) || utf8.RuneCountInString(reason) > maxProse {
		return nil, fmt.Errorf("the reason must be UTF-8 text of at most %d characters", maxProse)
	}
	return &Revocation{Target: RevocationID(of.Kind, of.ID), RevokedAt: revokedAt, Reason: reason}, nil
}

// readRevocation returns the revocation that an imported record carries, or nil.
func readRevocation(f *fields, of Record) *Revocation {
	revokedAt := f.optionalTime("revoked_at")
	reason := f.optionalText("revocation_reason", maxProse)
	if revokedAt == "" {
		if reason != "" {
			f.problem("revoked_at", Missing, "is missing, although revocation_reason is given")
		}
		return nil
	}
	revocation, _ := NewRevocation(of.Index(), revokedAt, reason) // optionalText has reported any bad reason
	return revocation
}

// Index implements [Record].
func (r *Revocation) Index() Index { return newIndex(KindRevocation, r.Target, nil) }

// State implements [Record].
func (r *Revocation) State() string { return npcwire.Revoked }

// Label implements [Record].
func (r *Revocation) Label() string { return r.Reason }

func (r *Revocation) signV1(npcwire.Signer) {}

func (r *Revocation) amend(Circumstances) {}

func (r *Revocation) given() strictjson.Value { return strictjson.ValueOf(r) }

// RevocationID returns the id under which a record's revocation is stored.
func RevocationID(kind Kind, id string) string { return string(kind) + "/" + id }

// RevocationTarget splits a revocation's id into the kind and id of what it revokes.
func RevocationTarget(id string) (Kind, string) {
	kind, target, _ := strings.Cut(id, "/")
	return Kind(kind), target
}
