package record

import (
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
)

// An attestation about a credential, a product or an agent is stored beside that record, and changes
// nothing in it. Someone who reports a failed test expects otherwise, so they are told.

// The causes of the warnings about an attestation's subject.
const (
	SubjectUnchanged Cause = "the attestation does not change the record that it is about"
	SubjectUnknown   Cause = "the attestation is about a record that the registry does not hold"
)

// NotYetValid is the present state of a record whose start lies ahead.
const NotYetValid = "not_yet_valid"

// DoubtedSubject returns the record that an attestation is about, if the attestation does not vouch for it.
// ok is false for any other attestation, and for one about a claim.
func (m *Match) DoubtedSubject() (kind Kind, id string, ok bool) {
	if Vouches(m) || m.Attestation.SubjectType == subjectClaim {
		return "", "", false
	}
	return Kind(m.Attestation.SubjectType), m.Attestation.SubjectID, true
}

// WarnOfSubject returns the warning for a [Match.DoubtedSubject], or nil if the record says no already.
// state is the record's present state, and is empty if the registry does not hold it.
func WarnOfSubject(kind Kind, id, state string) Problems {
	if state == "" {
		text := fmt.Sprintf("this attestation changes no record, and the registry holds no %s with its subject_id; "+
			"check the id, in which case matters", kind)
		return Problems{{Cause: SubjectUnknown, Text: text}}
	}
	if !IsYes(state) && state != NotYetValid {
		return nil
	}
	remedy := "revoke it"
	switch kind {
	case KindProduct:
		remedy += ", or set its status to " + npcwire.Counterfeit
	case KindAgent:
		remedy += ", or set its verdict to " + npcwire.NotVerified
	}
	text := fmt.Sprintf("the %s %s is still %s, because an attestation does not change the record that it is about; "+
		"to change the %s's answer, %s", kind, id, state, kind, remedy)
	return Problems{{Cause: SubjectUnchanged, Text: text}}
}
