package record

import (
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
)

// A Kind is a kind of record.
type Kind string

// The kinds. A revocation or an erasure is stored like the others, but is never imported or served by itself.
const (
	KindCredential  Kind = "credential"
	KindProduct     Kind = "product"
	KindAgent       Kind = "agent"
	KindAttestation Kind = "attestation"
	KindRevocation  Kind = "revocation"
	KindErasure     Kind = "erasure"
)

// Kinds returns the kinds of record that an operator can import.
func Kinds() []Kind { return []Kind{KindCredential, KindProduct, KindAgent, KindAttestation} }

// ParseKind returns the kind that a word names. The empty word gives the empty Kind.
func ParseKind(word string) (Kind, error) {
	if word != "" && !slices.Contains(Kinds(), Kind(word)) {
		return "", fmt.Errorf("%.60q is not a kind of record; use credential, product, agent or attestation", word)
	}
	return Kind(word), nil
}

// Members returns the members that a record of this kind must have, and those that it may have.
// The id comes first, except in an attestation.
// An attestation may give claim_hash, or a subject, in place of claim_text.
func (k Kind) Members() (required, optional []string) {
	switch k {
	case KindCredential:
		required = []string{"id", "status", "title", "issuer", "issued_at"}
		optional = []string{"holder_name", "holder_public", "expires_at", "assessed_skills", "verification_url"}
	case KindProduct:
		required = []string{"tag_id", "status", "name", "creator"}
		optional = []string{"description", "provenance", "attestation_id"}
	case KindAgent:
		required = []string{"agent_id", "verdict", "valid_from"}
		optional = []string{"valid_until", "scope", "attestation_id", "notes"}
	case KindAttestation:
		required = []string{"claim_text", "verdict", "tested_at", "findings_summary"}
		optional = []string{"claim_hash", "subject_type", "subject_id", "id", "scope", "expires_at", "created_at"}
	}
	return required, append(optional, "revoked_at", "revocation_reason")
}

// AllMembers returns the name of every member that an operator can give, over all kinds.
func AllMembers() []string {
	members := []string{"kind", "schema"}
	for _, kind := range Kinds() {
		required, optional := kind.Members()
		members = slices.Concat(members, required, optional)
	}
	slices.Sort(members)
	return slices.Compact(members)
}

// IsComputed reports whether a registry makes a member itself. An import drops such a member,
// so that another registry's answers can be loaded as they are.
func IsComputed(member string) bool {
	return slices.Contains([]string{"signature", "key_id", "onchain_anchor", npcwire.WholeSignatureMember}, member)
}
