package record

import (
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// Erased is the state of an erased record.
const Erased = "erased"

// An Erasure says that every version of one record, and its revocation, was blanked on purpose.
type Erasure struct {
	// Target is the record's kind, a slash and its id.
	Target   string `json:"erases"`
	ErasedAt string `json:"erased_at"`
	signedWhole
}

// NewErasure returns the erasure of a credential, which is the only kind that can be erased.
func NewErasure(credentialID, erasedAt string) *Erasure {
	return &Erasure{Target: RevocationID(KindCredential, credentialID), ErasedAt: erasedAt}
}

// Index implements [Record].
func (e *Erasure) Index() Index { return newIndex(KindErasure, e.Target, nil) }

// State implements [Record].
func (e *Erasure) State() string { return Erased }

// Label implements [Record].
func (e *Erasure) Label() string { return "" }

func (e *Erasure) signV1(npcwire.Signer) {}

func (e *Erasure) amend(Circumstances) {}

func (e *Erasure) given() strictjson.Value { return strictjson.ValueOf(e) }
