// Package npcwire holds the rules of NPC Verification API v1 on which the client
// and the registry must agree, and assay's additions to them. It does no I/O.
package npcwire

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// The signature headers, in the only spelling that the first NPC client accepts.
const (
	SignatureHeader = "X-NPC-Signature"
	KeyIDHeader     = "X-NPC-Key-ID"
)

// Limits on what crosses the wire.
const (
	MaxRequest  = 1 << 20
	MaxAnswer   = 4 << 20
	MaxDepth    = 64
	MaxIDLength = 128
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

const idPunctuation = "-._~!$&'()*+,=:@"

// CheckID says why id cannot stand unescaped in a path. The API does not decode
// escapes, so any other id would ask about another subject.
func CheckID(id string) error {
	for _, r := range id {
		if (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(idPunctuation, r) {
			return fmt.Errorf(`"%s" holds %q; an id has only ASCII letters, digits and %s`, printable.Value(id), r, idPunctuation)
		}
	}
	switch {
	case id == "":
		return errors.New("the id is empty")
	case len(id) > MaxIDLength:
		return fmt.Errorf("the id has %d characters; the limit is %d", len(id), MaxIDLength)
	case id == "." || id == "..":
		return fmt.Errorf("%q cannot be an id", id)
	}
	return nil
}

// Canonical returns the canonical JSON of one of our own types. It panics on a
// value that has none, which is a bug in the caller.
func Canonical(v any) []byte {
	text := strictjson.Marshal(v, strictjson.Compact)
	out, err := strictjson.Canonical{}.Append(make([]byte, 0, len(text)), strictjson.Parse(text, strictjson.Limits{}).Root())
	if err != nil {
		panic(fmt.Sprintf("npcwire: %T has no canonical form: %v", v, err))
	}
	return out
}
