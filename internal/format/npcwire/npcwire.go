// Package npcwire holds the rules of NPC Verification API v1 on which the client
// and the registry must agree, and assay's additions to them. It does no I/O.
package npcwire

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// The signature headers, in the only spelling that version 1.0.0 of NPC's client accepts.
const (
	SignatureHeader = "X-NPC-Signature"
	KeyIDHeader     = "X-NPC-Key-ID"
)

// Limits on requests and answers.
const (
	MaxRequest  = 1 << 20 // bytes
	MaxAnswer   = 4 << 20 // bytes
	MaxDepth    = 64      // levels of JSON
	MaxIDLength = 128     // characters
)

// The verdicts of attestations, agents and products.
const (
	Verified            = "verified"
	VerifiedWithCaveats = "verified_with_caveats"
	NotVerified         = "not_verified"
	Unknown             = "unknown"
)

// The statuses of a credential.
const (
	Valid   = "valid"
	Revoked = "revoked"
	Expired = "expired"
)

// The statuses of a product, besides [Unknown].
const (
	Authentic   = "authentic"
	Counterfeit = "counterfeit"
)

const idPunctuation = "-._~!$&'()*+,=:@/"

// CheckID returns an error unless id can stand unescaped in a URL's path. The API does
// not decode escapes, so an escaped id would ask about another subject.
func CheckID(id string) error {
	for _, r := range id {
		if !allowedInID(r) {
			return fmt.Errorf(`"%s" holds %q; an id has only ASCII letters, digits and %s`,
				printable.Value(id), r, idPunctuation)
		}
	}
	switch {
	case id == "":
		return errors.New("the id is empty")
	case len(id) > MaxIDLength:
		return fmt.Errorf("the id has %d characters; the limit is %d", len(id), MaxIDLength)
	case id == "." || id == "..":
		return fmt.Errorf("%q cannot be an id", id)
	case !HasPlainSegments(id):
		return fmt.Errorf("%q cannot be an id: each / must stand between two parts, and . and .. are not parts", id)
	}
	return nil
}

// HasPlainSegments reports whether an id with slashes stays as it is when a proxy tidies the path that holds it.
func HasPlainSegments(id string) bool {
	if !strings.Contains(id, "/") {
		return true
	}
	for segment := range strings.SplitSeq(id, "/") {
		if segment == "" || segment == "." || segment == ".." {
			return false
		}
	}
	return true
}

// CaseReminder returns words to add where ids are unknown, or "" if none has a letter.
func CaseReminder(ids ...string) string {
	for _, id := range ids {
		if strings.ContainsFunc(id, unicode.IsLetter) {
			return "; in an id, case matters"
		}
	}
	return ""
}

func allowedInID(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	isDigit := '0' <= r && r <= '9'
	return isLetter || isDigit || strings.ContainsRune(idPunctuation, r)
}

// Canonical returns the canonical JSON of one of our own types. It panics on a
// value that has none, which is a bug in the caller.
func Canonical(v any) []byte {
	text := strictjson.Marshal(v, strictjson.Compact)
	value := strictjson.Parse(text, strictjson.Limits{}).Root()
	out, err := strictjson.Canonical{}.Append(make([]byte, 0, len(text)), value)
	if err != nil {
		panic(fmt.Sprintf("npcwire: %T has no canonical form: %v", v, err))
	}
	return out
}
