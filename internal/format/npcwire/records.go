package npcwire

import (
	"encoding/json"
	"slices"

	"github.com/assay/assay/internal/format/strictjson"
)

// WholeSignatureMember is the member of an answer in which an assay registry signs all of the others.
const WholeSignatureMember = "record_signature"

// wholeRecordLabel starts the message that a whole signature covers.
const wholeRecordLabel = "assay record 1\n"

// WholeRecordBytes returns what the signature in [WholeSignatureMember] covers.
func WholeRecordBytes(answer strictjson.Value) ([]byte, error) {
	message := append(make([]byte, 0, len(wholeRecordLabel)+len(answer.Raw())), wholeRecordLabel...)
	return strictjson.Canonical{Omit: WholeSignatureMember}.Append(message, answer)
}

// SignWholeRecord returns a record in canonical form, with a new signature in [WholeSignatureMember].
// The record must be an object with at least one other member.
func SignWholeRecord(record strictjson.Value, issuer Signer) ([]byte, error) {
	message, err := WholeRecordBytes(record)
	if err != nil {
		return nil, err
	}
	signature := issuer.Sign(message)
	member := strictjson.AppendQuote([]byte(`"`+WholeSignatureMember+`":{"key_id":`), []byte(signature.KeyID))
	member = append(member, `,"signature":"`+signature.Value+`"}`...)

	// The rest is in canonical form already, so the member only has to be put in its place.
	unsigned := message[len(wholeRecordLabel):]
	for name := range strictjson.Parse(unsigned, strictjson.Limits{}).Root().Members() {
		if string(name.Bytes()) > WholeSignatureMember {
			return slices.Concat(unsigned[:name.Offset()], member, []byte(","), unsigned[name.Offset():]), nil
		}
	}
	return slices.Concat(unsigned[:len(unsigned)-len("}")], []byte(","), member, []byte("}")), nil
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

// CheckRecord checks the issuer's signatures inside an answer. There may be two: v1's,
// over a part of the record, and assay's, over all of it. The result is invalid if
// either is invalid. Otherwise it is valid if either is valid.
func CheckRecord(answer strictjson.Value, issuers []Key) SignatureCheck {
	whole := CheckWholeRecord(answer, issuers)
	partial := checkPartialRecord(answer, issuers)
	if partial == SignatureInvalid || whole == SignatureNotCheckable {
		return partial
	}
	return whole
}

// CheckWholeRecord checks only the signature in [WholeSignatureMember].
func CheckWholeRecord(answer strictjson.Value, issuers []Key) SignatureCheck {
	message, err := WholeRecordBytes(answer)
	if err != nil {
		return SignatureNotCheckable
	}
	return checkSignature(answer.Get(WholeSignatureMember), message, issuers)
}

// NamesIssuer reports whether a record has a whole signature that names one of the
// issuers. It does not check the signature.
func NamesIssuer(answer strictjson.Value, issuers []Key) bool {
	_, _, found := findSignature(answer.Get(WholeSignatureMember), issuers)
	return found
}

// checkPartialRecord checks v1's signature, which only attestations and credentials have.
func checkPartialRecord(answer strictjson.Value, issuers []Key) SignatureCheck {
	switch {
	case answer.Get("attestation").Exists():
		return checkAttestation(answer, issuers)
	case answer.Get("id").Exists():
		signed := SignedCredential{ID: answer.Get("id").Text(), Status: answer.Get("status").Text()}
		return checkSignature(answer, Canonical(signed), issuers)
	}
	return SignatureNotCheckable
}

// checkAttestation checks v1's signature in the answer about a claim.
//
// The signature covers the attestation's subject, which a v1 registry leaves out of
// the answer. The subject is then guessed from the claim's hash. A signature that fails
// may only mean a wrong guess, so it is invalid only if the anchor hash confirms the guess.
func checkAttestation(answer strictjson.Value, issuers []Key) SignatureCheck {
	attestation := answer.Get("attestation")
	signed := readSignedAttestation(attestation)
	hash, err := ParseClaimHash(answer.Get("claim_hash").Text())
	guessed := signed.SubjectID == "" && err == nil
	if guessed {
		signed.SubjectType = "claim"
		signed.SubjectID = ClaimSubject(hash)
	}

	message := Canonical(signed)
	check := checkSignature(attestation, message, issuers)
	anchorHash := attestation.Get("onchain_anchor").Get("hash")
	if check == SignatureInvalid && guessed && !anchorHash.Is(Digest(message)) {
		return SignatureNotCheckable
	}
	return check
}

func readSignedAttestation(attestation strictjson.Value) SignedAttestation {
	return SignedAttestation{
		ID:          attestation.Get("id").Text(),
		SubjectType: attestation.Get("subject_type").Text(),
		SubjectID:   attestation.Get("subject_id").Text(),
		Verdict:     attestation.Get("verdict").Text(),
		Scope:       attestation.Get("scope").Raw(),
		TestedAt:    attestation.Get("tested_at").Text(),
		Findings:    attestation.Get("findings_summary").Text(),
	}
}

// checkSignature checks that the signature which an object holds was made over message.
func checkSignature(object strictjson.Value, message []byte, issuers []Key) SignatureCheck {
	signature, key, found := findSignature(object, issuers)
	switch {
	case !found:
		return SignatureNotCheckable
	case key.Signed(message, signature):
		return SignatureValid
	}
	return SignatureInvalid
}

// findSignature returns an object's member "signature", and the issuer that its member "key_id" names.
func findSignature(object strictjson.Value, issuers []Key) (signature string, issuer Key, found bool) {
	signature = object.Get("signature").Text()
	keyID := object.Get("key_id")
	if signature == "" || keyID.Kind() != strictjson.String {
		return "", Key{}, false
	}
	id := keyID.Text()
	at := slices.IndexFunc(issuers, func(key Key) bool { return key.ID == id })
	if at < 0 {
		return "", Key{}, false
	}
	return signature, issuers[at], true
}
