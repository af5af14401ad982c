// Package record defines what a registry stores: the rules for each kind of record,
// the signed answer that it becomes, and how that answer changes once the record
// lapses or is revoked. It does no I/O.
package record

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Record is a *[Credential], *[Product], *[Agent], *[Match], *[Revocation] or *[Erasure].
// Its JSON is the API's answer.
type Record interface {
	Index() Index
	// State returns the record's status or verdict.
	State() string
	// Label returns a few words by which a person can tell the record from others.
	Label() string

	// signV1 adds the signature that API v1 defines for this kind, if it defines one. That covers only some members.
	signV1(issuer npcwire.Signer)
	amend(Circumstances)
	// given returns the members as an operator gives them, perhaps with computed ones.
	given() strictjson.Value
}

// An Index is what the database keeps beside a record. It finds the record, and tells
// whether the record is within its dates without decoding it. Times are Unix seconds.
type Index struct {
	Kind      Kind
	ID        string
	ClaimHash string
	// Link is the attestation on which a product or an agent rests.
	Link string
	// NotBefore and NotAfter are the least and greatest int64 for a record without a start or an end.
	NotBefore, NotAfter int64
	// Rank is an attestation's time of creation, which orders the attestations of a claim.
	Rank int64
}

func newIndex(kind Kind, id string, until *string) Index {
	return Index{Kind: kind, ID: id, NotBefore: math.MinInt64, NotAfter: unixOr(orEmpty(until), math.MaxInt64)}
}

// Target returns the record that an entry is a version of, or that it revokes or erases.
func (i Index) Target() (Kind, string) {
	if i.Kind == KindRevocation || i.Kind == KindErasure {
		return RevocationTarget(i.ID)
	}
	return i.Kind, i.ID
}

// Covers reports whether a Unix time is within the record's dates.
func (i Index) Covers(now int64) bool { return now >= i.NotBefore && now < i.NotAfter }

// Circumstances are what has happened to a record since it was signed.
type Circumstances struct {
	RevokedAt string
	// OutOfDates means that the record has not started yet, or has ended.
	OutOfDates bool
	// Anchor is that of the attestation to which an agent links.
	Anchor *Anchor
	// EndsEarlyAt is that attestation's expiry, if it comes before the agent's own.
	EndsEarlyAt *string
}

// verdict returns what a recorded verdict has become.
func (c Circumstances) verdict(recorded string) string {
	lapsed := c.OutOfDates && recorded != npcwire.Unknown
	if c.RevokedAt != "" || lapsed {
		return npcwire.NotVerified
	}
	return recorded
}

// An Anchor is v1's place for a blockchain reference. assay anchors nothing.
type Anchor struct {
	Chain  string  `json:"chain"`
	Tx     *string `json:"tx"`
	Hash   string  `json:"hash"`
	Status string  `json:"status"`
}

// signedWhole is part of every record. Once a record is decoded, it holds the issuer's signature over all the
// other members.
type signedWhole struct {
	Whole *npcwire.Signature `json:"record_signature,omitempty"`
}

// Seal signs a record and returns its canonical answer.
func Seal(r Record, issuer npcwire.Signer) []byte {
	r.signV1(issuer)
	answer, err := npcwire.SignWholeRecord(strictjson.ValueOf(r), issuer)
	if err != nil {
		panic(fmt.Sprintf("record: a checked %T has no canonical form: %v", r, err))
	}
	return answer
}

// Amend changes a record into what is true of it now. It then needs a new [Seal].
func Amend(r Record, c Circumstances) { r.amend(c) }

// Decode reads a record from the results of [Seal] and [Private]. It checks no signature.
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
	case KindErasure:
		r = &Erasure{}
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

// Vouches reports whether a record, as it was given, says yes about its subject.
func Vouches(r Record) bool { return IsYes(r.State()) }

// IsYes reports whether a status or a verdict says yes.
func IsYes(state string) bool {
	switch state {
	case npcwire.Valid, npcwire.Authentic, npcwire.Verified, npcwire.VerifiedWithCaveats:
		return true
	}
	return false
}

// Private returns what is stored with a record but never served.
func Private(r Record) []byte {
	if credential, ok := r.(*Credential); ok {
		return []byte(credential.privateHolder)
	}
	return nil
}

// FormatUnix writes a time from an [Index] as a registry writes all times.
func FormatUnix(seconds int64) string { return npcwire.FormatTime(time.Unix(seconds, 0)) }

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
