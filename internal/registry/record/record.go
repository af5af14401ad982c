// Package record defines what a registry stores: the rules for each kind of record,
// the signed answer that it becomes, and how that answer changes once the record
// lapses or is revoked. It does no I/O.
package record

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Kind is a kind of record.
type Kind string

// The kinds. A revocation is stored like the others, but is never imported or served by itself.
const (
	KindCredential  Kind = "credential"
	KindProduct     Kind = "product"
	KindAgent       Kind = "agent"
	KindAttestation Kind = "attestation"
	KindRevocation  Kind = "revocation"
)

// A Record is a *[Credential], *[Product], *[Agent], *[Match] or *[Revocation]. Its JSON is the API's answer.
type Record interface {
	Index() Index
	// Brief returns the record's status or verdict, and a few words that identify it.
	Brief() (state, title string)

	signPart(npcwire.Signer)
	wholeSignature() **npcwire.Signature
	amend(Circumstances)
	// given returns the members as an operator gives them, perhaps with computed ones.
	given() any
}

// An Index is what the database keeps beside a record, to find it and to tell
// without decoding it whether it stands as it was signed. Times are Unix seconds.
type Index struct {
	Kind      Kind
	ID        string
	ClaimHash string
	// Link is the attestation on which a product or an agent rests.
	Link                string
	NotBefore, NotAfter int64
	// Rank orders the attestations of a claim.
	Rank int64
}

func newIndex(kind Kind, id string, until *string) Index {
	return Index{Kind: kind, ID: id, NotBefore: math.MinInt64, NotAfter: unixOr(orEmpty(until), math.MaxInt64)}
}

// Covers reports whether a Unix time is within the record's dates.
func (i Index) Covers(now int64) bool { return now >= i.NotBefore && now < i.NotAfter }

// Circumstances are what has happened to a record since it was signed.
type Circumstances struct {
	RevokedAt  string
	OutOfDates bool
	// Anchor is that of the attestation to which an agent links.
	Anchor *Anchor
	// EndsEarlyAt is that attestation's expiry, if it comes before the agent's own.
	EndsEarlyAt *string
}

// An Anchor is v1's place for a blockchain reference. assay anchors nothing.
type Anchor struct {
	Chain  string  `json:"chain"`
	Tx     *string `json:"tx"`
	Hash   string  `json:"hash"`
	Status string  `json:"status"`
}

// signedWhole is the member that every record ends with.
type signedWhole struct {
	Whole *npcwire.Signature `json:"record_signature,omitempty"`
}

func (s *signedWhole) wholeSignature() **npcwire.Signature { return &s.Whole }

// Seal signs a record and returns its canonical answer.
func Seal(r Record, issuer npcwire.Signer) []byte {
	r.signPart(issuer)
	message, err := npcwire.WholeRecordBytes(strictjson.ValueOf(r))
	if err != nil {
		panic(fmt.Sprintf("record: a checked %T has no canonical form: %v", r, err))
	}
	signature := issuer.Sign(message)
	*r.wholeSignature() = &signature
	return npcwire.Canonical(r)
}

// Amend changes a record into what is true of it now. It then needs a new [Seal].
func Amend(r Record, c Circumstances) { r.amend(c) }

// Decode undoes [Seal]. private is the result of [Private].
func Decode(kind Kind, answer, private []byte) (Record, error) {
	var r Record
	switch kind {
	case KindCredential:
		r = &Credential{privateHolder: string(private)}
	case KindProduct:
		r = &Product{}
	case KindAgent:
		r = &Agent{}
	case KindAttestation:
		r = &Match{}
	case KindRevocation:
		r = &Revocation{}
	default:
		return nil, fmt.Errorf("a stored record has the unknown kind %q", kind)
	}
	if err := json.Unmarshal(answer, r); err != nil {
		return nil, fmt.Errorf("a stored %s is damaged: %w", kind, err)
	}
	return r, nil
}

// Start returns the Unix time at which a record was issued, tested or first valid.
func Start(r Record) int64 {
	switch r := r.(type) {
	case *Credential:
		return unixOr(r.IssuedAt, math.MinInt64)
	case *Match:
		return unixOr(r.Attestation.TestedAt, math.MinInt64)
	}
	return r.Index().NotBefore
}

// Vouches reports whether a record, as it was given, speaks for its subject.
func Vouches(r Record) bool {
	state, _ := r.Brief()
	return state == npcwire.Valid || state == npcwire.Authentic || state == npcwire.Verified || state == npcwire.VerifiedWithCaveats
}

// Private returns what is stored with a record but never served.
func Private(r Record) []byte {
	if credential, ok := r.(*Credential); ok {
		return []byte(credential.privateHolder)
	}
	return nil
}

func unixOr(text string, otherwise int64) int64 {
	if t, ok := npcwire.ParseTime(text); ok {
		return t.Unix()
	}
	return otherwise
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
