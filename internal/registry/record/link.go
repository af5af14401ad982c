package record

import (
	"fmt"

	"github.com/assay/assay/internal/sys/printable"
)

// DoubtAboutLink describes a product or an agent that is vouched for although the attestation that it
// names does not support it. It returns "" for any other. The text is safe to print.
//
// answer is the stored product or agent. attestation is the stored attestation, or nil if there is none.
func DoubtAboutLink(kind Kind, answer, attestation []byte) string {
	linking, err := Decode(kind, answer, nil)
	if err != nil || !Vouches(linking) {
		return "" // a damaged record is reported by the audit
	}
	index := linking.Index()
	fault := linkFault(index, attestation)
	if fault == "" {
		return ""
	}
	return printable.Escape(fmt.Sprintf(
		"the %s %s is vouched for, but its attestation %s %s; correct its attestation_id, or revoke it",
		kind, index.ID, index.Link, fault))
}

func linkFault(from Index, stored []byte) string {
	if stored == nil {
		return "is not in the registry"
	}
	decoded, err := Decode(KindAttestation, stored, nil)
	if err != nil {
		return "is damaged"
	}
	attestation := decoded.(*Match).Attestation
	switch {
	case !Vouches(decoded):
		return "says " + attestation.Verdict
	case attestation.SubjectType != string(from.Kind) || attestation.SubjectID != from.ID:
		return fmt.Sprintf(`is about the %s "%s"`, attestation.SubjectType, printable.Cut(attestation.SubjectID, 60))
	}
	return ""
}
