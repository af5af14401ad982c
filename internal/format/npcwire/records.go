package npcwire

import (
	"encoding/json"
	"slices"

	"github.com/assay/assay/internal/format/strictjson"
)

// WholeSignatureMember is the member of an answer in which an assay registry signs all of the others.
const WholeSignatureMember = "record_signature"

// WholeRecordBytes returns what the signature in [WholeSignatureMember] covers.
func WholeRecordBytes(answer strictjson.Value) ([]byte, error) {
	return strictjson.Canonical{Omit: WholeSignatureMember}.Append([]byte("assay record 1\n"), answer)
}

// SignedCredential is the part of a credential that its v1 signature covers.
type SignedCredential struct {
	ID     string `json:"id"`
	Status string `json:"status"`
}

// SignedAttestation is the part of an attestation that its v1 signature and its anchor hash cover.
type SignedAttestation struct {
	ID          string          `json:"id"`
	SubjectType string          `json:"subject_type"`
	SubjectID   string          `json:"subject_id"`
	Verdict     string          `json:"verdict"`
	Scope       json.RawMessage `json:"scope"`
	TestedAt    string          `json:"tested_at"`
	Findings    string          `json:"findings_summary"`
}

// A SignatureCheck is the outcome of [CheckRecord].
type SignatureCheck string

// The outcomes.
const (
	SignatureValid        SignatureCheck = "valid"
	SignatureInvalid      SignatureCheck = "invalid"
	SignatureNotCheckable SignatureCheck = "not_checkable"
)

// CheckRecord checks the issuer's signatures inside an answer: v1's, where the
// record has one, and the one over the whole record. One bad signature decides.
func CheckRecord(answer strictjson.Value, issuers []Key) SignatureCheck {
	whole, part := CheckWholeRecord(answer, issuers), SignatureNotCheckable
	switch {
	case answer.Get("attestation").Exists():
		part = checkAttestation(answer, issuers)
	case answer.Get("id").Exists():
		part = checkSigned(answer, Canonical(SignedCredential{answer.Get("id").Text(), answer.Get("status").Text()}), issuers)
	}
	if part == SignatureInvalid || whole == SignatureNotCheckable {
		return part
	}
	return whole
}

// CheckWholeRecord checks only the signature in [WholeSignatureMember].
func CheckWholeRecord(answer strictjson.Value, issuers []Key) SignatureCheck {
	message, err := WholeRecordBytes(answer)
	if err != nil {
		return SignatureNotCheckable
	}
	return checkSigned(answer.Get(WholeSignatureMember), message, issuers)
}

// NamesIssuer reports whether a record has a whole signature that names one of the
// issuers. It does not check the signature.
func NamesIssuer(answer strictjson.Value, issuers []Key) bool {
	whole := answer.Get(WholeSignatureMember)
	return whole.Get("signature").Text() != "" &&
		slices.ContainsFunc(issuers, func(key Key) bool { return whole.Get("key_id").Is(key.ID) })
}

func checkAttestation(match strictjson.Value, issuers []Key) SignatureCheck {
	attestation := match.Get("attestation")
	signed := SignedAttestation{
		ID:          attestation.Get("id").Text(),
		SubjectType: attestation.Get("subject_type").Text(),
		SubjectID:   attestation.Get("subject_id").Text(),
		Verdict:     attestation.Get("verdict").Text(),
		TestedAt:    attestation.Get("tested_at").Text(),
		Findings:    attestation.Get("findings_summary").Text(),
	}
	if scope := attestation.Get("scope"); scope.Exists() {
		signed.Scope = scope.Raw()
	}
	hash, err := ParseClaimHash(match.Get("claim_hash").Text())
	guessed := signed.SubjectID == "" && err == nil
	if guessed {
		signed.SubjectType, signed.SubjectID = "claim", ClaimSubject(hash)
	}
	message := Canonical(signed)
	check := checkSigned(attestation, message, issuers)
	// A v1 match omits its subject. Only the anchor hash can confirm a guess at it.
	if check == SignatureInvalid && guessed && !attestation.Get("onchain_anchor").Get("hash").Is(Digest(message)) {
		return SignatureNotCheckable
	}
	return check
}

// checkSigned checks the members key_id and signature of holder.
func checkSigned(holder strictjson.Value, message []byte, issuers []Key) SignatureCheck {
	signature := holder.Get("signature").Text()
	for _, key := range issuers {
		if signature == "" || !holder.Get("key_id").Is(key.ID) {
			continue
		}
		if key.Signed(message, signature) {
			return SignatureValid
		}
		return SignatureInvalid
	}
	return SignatureNotCheckable
}
