package record

import (
	"crypto/rand"
	"encoding/hex"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

const (
	// maxSubjectID is in characters.
	maxSubjectID = 256
	// subjectClaim is the subject type of an attestation that is about a claim.
	subjectClaim = "claim"
)

// A Match is an attestation as a claim look-up answers with it. One without a claim
// hash is never served, but a product or an agent can rest on it.
type Match struct {
	Matched     bool        `json:"matched"`
	ClaimHash   *string     `json:"claim_hash"`
	Attestation Attestation `json:"attestation"`
	signedWhole
}

// An Attestation is the outcome of one test of one subject.
type Attestation struct {
	npcwire.SignedAttestation
	ExpiresAt *string `json:"expires_at"`
	CreatedAt string  `json:"created_at,omitempty"`
	RevokedAt string  `json:"revoked_at,omitempty"`
	Anchor    *Anchor `json:"onchain_anchor"`
	npcwire.Signature
}

// A Receipt is the answer to an issuance.
type Receipt struct {
	ID        string  `json:"id"`
	CreatedAt string  `json:"created_at"`
	Anchor    *Anchor `json:"onchain_anchor"`
	npcwire.Signature
}

// ParseRequest reads the body of POST /v1/attestations, and gives it a new id. As
// in v1, unknown members are ignored. The error is [Problems].
func ParseRequest(body strictjson.Value) (*Match, error) {
	f := &fields{object: body}
	hash := f.claimHash()
	match := readFindings(f, hash, f.subjectType(), f.verbatim("subject_id", maxSubjectID))
	if f.get("scope").Kind() == strictjson.Null {
		f.problem("scope", WrongType, "must be an object, or left out")
	}
	if f.problems != nil {
		return nil, f.problems
	}
	random := make([]byte, 12)
	_, _ = rand.Read(random) // it never fails
	match.Attestation.ID = "att_" + hex.EncodeToString(random)
	return match, nil
}

// readAttestation reads an imported attestation.
func readAttestation(f *fields, now time.Time) *Match {
	hash := readClaim(f)
	subjectType, subjectID := readSubject(f, hash)
	match := readFindings(f, hash, subjectType, subjectID)

	if created, ok := npcwire.ParseTime(f.optionalTime("created_at")); ok {
		match.Attestation.CreatedAt = npcwire.FormatTime(created)
		if created.After(now) {
			f.problem("created_at", Invalid,
				"is in the future, so no later attestation could replace this one; leave it out")
		}
	}
	match.Attestation.ID = f.optionalID("id")
	if match.Attestation.ID == "" && f.problems == nil {
		// With an id made from the content, importing a file twice changes nothing.
		match.Attestation.ID = "att_" + npcwire.Digest(npcwire.Canonical(match))[:24]
	}
	return match
}

// readClaim returns the hash of the claim that claim_text or claim_hash gives, or "" if neither does.
func readClaim(f *fields) string {
	givenHash := f.claimHash()
	if !f.get("claim_text").IsSet() {
		return givenHash
	}
	hash := npcwire.ClaimHash(f.text("claim_text", npcwire.MaxRequest))
	if givenHash != "" && givenHash != hash {
		f.problem("claim_hash", Invalid, "is not the hash of claim_text; give only one of them")
	}
	return hash
}

// readSubject returns what an imported attestation is about. Unless it says otherwise, that is its claim.
func readSubject(f *fields, claimHash string) (subjectType, subjectID string) {
	subjectType = subjectClaim
	if claimHash == "" || f.get("subject_type").IsSet() {
		subjectType = f.subjectType()
	}
	switch {
	case subjectType != subjectClaim || f.get("subject_id").IsSet():
		subjectID = f.verbatim("subject_id", maxSubjectID)
	case claimHash != "":
		subjectID = npcwire.ClaimSubject(claimHash)
	default:
		f.problem("claim_text", Missing, "is missing; give it, or claim_hash")
	}
	return subjectType, subjectID
}

func readFindings(f *fields, hash, subjectType, subjectID string) *Match {
	return &Match{Matched: true, ClaimHash: orNull(hash), Attestation: Attestation{
		SignedAttestation: npcwire.SignedAttestation{
			SubjectType: subjectType,
			SubjectID:   subjectID,
			Verdict:     f.verdict(),
			Scope:       f.nested("scope", strictjson.Object),
			TestedAt:    f.time("tested_at"),
			Findings:    f.verbatim("findings_summary", maxProse),
		},
		ExpiresAt: orNull(f.optionalTime("expires_at")),
	}}
}

func (f *fields) subjectType() string {
	return f.oneOf("subject_type", subjectClaim, "credential", "product", "agent")
}

func (f *fields) claimHash() string {
	value := f.get("claim_hash")
	hash, err := npcwire.ParseClaimHash(value.Text())
	if value.IsSet() && err != nil {
		f.problem("claim_hash", Invalid, "must be 64 hexadecimal digits")
	}
	return hash
}

// Receipt returns the receipt of a sealed attestation.
func (m *Match) Receipt() Receipt {
	a := m.Attestation
	return Receipt{ID: a.ID, CreatedAt: a.CreatedAt, Anchor: a.Anchor, Signature: a.Signature}
}

// Index implements [Record].
func (m *Match) Index() Index {
	index := newIndex(KindAttestation, m.Attestation.ID, m.Attestation.ExpiresAt)
	index.ClaimHash = orEmpty(m.ClaimHash)
	index.Rank = unixOr(m.Attestation.CreatedAt, 0)
	return index
}

// State implements [Record].
func (m *Match) State() string { return m.Attestation.Verdict }

// Label implements [Record].
func (m *Match) Label() string { return m.Attestation.SubjectID + ": " + m.Attestation.Findings }

func (m *Match) signV1(issuer npcwire.Signer) {
	message := npcwire.Canonical(m.Attestation.SignedAttestation)
	m.Attestation.Signature = issuer.Sign(message)
	m.Attestation.Anchor = &Anchor{Chain: "none", Hash: npcwire.Digest(message), Status: "not_anchored"}
}

func (m *Match) amend(now Circumstances) {
	m.Attestation.Verdict = now.verdict(m.Attestation.Verdict)
	m.Attestation.RevokedAt = now.RevokedAt
}

func (m *Match) given() strictjson.Value {
	return strictjson.ValueOf(struct {
		Attestation
		ClaimHash *string `json:"claim_hash"`
	}{m.Attestation, m.ClaimHash})
}
