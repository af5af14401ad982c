package nomue

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"

	"github.com/assay/assay/internal/format/strictjson"
)

// Canonicalize returns the text that a Record's digest covers: the RFC 8785 form
// of any JSON object, without its "integrity" member. It checks neither bundle
// nor schema. The error is a [*Refusal].
func Canonicalize(data []byte) ([]byte, error) {
	v := newVerification(data)
	if refusal := v.ingest(); refusal != nil {
		return nil, refusal
	}
	var text bytes.Buffer
	if refusal := v.writeCanonical(&text); refusal != nil {
		return nil, refusal
	}
	return text.Bytes(), nil
}

// Digest returns the content digest, "sha256:" and 64 hex digits, of what
// [Canonicalize] accepts. The error is a [*Refusal].
func Digest(data []byte) (string, error) {
	v := newVerification(data)
	if refusal := v.ingest(); refusal != nil {
		return "", refusal
	}
	digest, refusal := v.digest()
	if refusal != nil {
		return "", refusal
	}
	return digest, nil
}

// digestTag starts the hashed text, so that no other kind of document can have a Record's digest.
const digestTag = "nomue/record-content/v1\n"

func (v *verification) digest() (string, *Refusal) {
	hash := sha256.New()
	hash.Write([]byte(digestTag))
	if refusal := v.writeCanonical(hash); refusal != nil {
		return "", refusal
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil)), nil
}

// writeCanonical writes the text that the digest covers. Writing to sink must not be able to fail.
func (v *verification) writeCanonical(sink io.Writer) *Refusal {
	if v.root.Kind() != strictjson.Object {
		message := "the top value is " + show(v.root) + ", not an object"
		return v.newRefusal(RefusalCanonicalizationFailure, message, "CANONICALIZATION-FAILED")
	}
	err := strictjson.Canonical{JCS: true, Omit: "integrity"}.Write(sink, v.root)
	if overflow, ok := errors.AsType[*strictjson.Fault](err); ok {
		v.addParseFault(FaultSyntax, overflow, overflow.Detail,
			"Correct the number, or use a larger unit: the largest is about 1.8e308.")
		return v.newRefusal(RefusalCanonicalizationFailure, overflow.Error(),
			"NON-FINITE-NUMERIC-VALUE", "CANONICALIZATION-FAILED")
	}
	return nil
}
