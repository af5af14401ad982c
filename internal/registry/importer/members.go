package importer

import (
	"slices"
	"sync"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
)

var allMembers = sync.OnceValue(record.AllMembers)

func isMember(name string) bool { return slices.Contains(allMembers(), name) }

// membersOf returns a kind's members, with the required ones first. For no kind, it returns those of all.
func membersOf(kind record.Kind) []string {
	if kind == "" {
		return allMembers()
	}
	required, optional := kind.Members()
	return slices.Concat(required, optional)
}

// kindAllows is true of a few more members than membersOf lists, which a record may state though it need not.
func kindAllows(kind record.Kind, member string) bool {
	return slices.Contains(membersOf(kind), member) || member == "kind" || member == "schema" ||
		kind == record.KindProduct && member == "verdict"
}

// kindOrAll returns the kinds that a record may have, if kind is all that is known.
func kindOrAll(kind record.Kind) []record.Kind {
	if kind == "" {
		return record.Kinds()
	}
	return []record.Kind{kind}
}

// lackedBy returns the required members of a kind that are not among the given ones.
func lackedBy(given []string, kind record.Kind) []string {
	required, _ := kind.Members()
	namesSubject := slices.Contains(given, "claim_hash") || slices.Contains(given, "subject_id")
	return slices.DeleteFunc(required, func(member string) bool {
		return slices.Contains(given, member) || member == "claim_text" && namesSubject
	})
}

func holdsID(member string) bool {
	return slices.Contains([]string{"id", "tag_id", "agent_id", "subject_id", "attestation_id"}, member)
}

func holdsDate(member string) bool {
	return holdsEnd(member) || slices.Contains([]string{"issued_at", "valid_from", "tested_at", "created_at"}, member)
}

// holdsEnd reports whether a member is a date that ends a record's validity.
func holdsEnd(member string) bool {
	return member == "expires_at" || member == "valid_until" || member == "revoked_at"
}

func holdsState(member string) bool { return member == "status" || member == "verdict" }

// stateOf returns the member that says whether a record of a kind holds, and its word for yes.
func stateOf(kind record.Kind) assignment {
	switch kind {
	case record.KindCredential:
		return assignment{"status", npcwire.Valid}
	case record.KindProduct:
		return assignment{"status", npcwire.Authentic}
	}
	return assignment{"verdict", npcwire.Verified}
}

func statesOf(kind record.Kind) []string {
	switch kind {
	case record.KindCredential:
		return []string{npcwire.Valid, npcwire.Revoked, npcwire.Expired}
	case record.KindProduct:
		return []string{npcwire.Authentic, npcwire.Counterfeit, npcwire.Unknown}
	}
	return []string{npcwire.Verified, npcwire.VerifiedWithCaveats, npcwire.NotVerified, npcwire.Unknown}
}
