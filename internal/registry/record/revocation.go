package record

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/npcwire"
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
	return &Revocation{Target: string(of.Kind) + "/" + of.ID, RevokedAt: revokedAt, Reason: reason}, nil
}

// Index implements [Record].
func (r *Revocation) Index() Index { return newIndex(KindRevocation, r.Target, nil) }

// Brief implements [Record].
func (r *Revocation) Brief() (state, title string) { return npcwire.Revoked, r.Reason }

func (r *Revocation) signPart(npcwire.Signer) {}
func (r *Revocation) amend(Circumstances)     {}
func (r *Revocation) given() any              { return r }

// RevocationTarget splits a revocation's id into the kind and id of what it revokes.
func RevocationTarget(id string) (Kind, string) {
	kind, target, _ := strings.Cut(id, "/")
	return Kind(kind), target
}
