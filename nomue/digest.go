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
	v := newRun(data)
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
	v := newRun(data)
	if refusal := v.ingest(); refusal != nil {
		return "", refusal
	}
	digest, refusal := v.digest()
	if refusal != nil {
		return "", refusal
	}
	return digest, nil
}

func (v *run) digest() (string, *Refusal) {
	hash := sha256.New()
	hash.Write([]byte("nomue/record-content/v1\n"))
	if refusal := v.writeCanonical(hash); refusal != nil {
		return "", refusal
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil)), nil
}

// writeCanonical takes a sink that cannot fail.
func (v *run) writeCanonical(sink io.Writer) *Refusal {
	if v.root.Kind() != strictjson.Object {
		return v.refusal(RefusalCanonicalizationFailure, "the top value is "+show(v.root)+", not an object", "CANONICALIZATION-FAILED")
	}
	err := strictjson.Canonical{JCS: true, Omit: "integrity"}.Write(sink, v.root)
	if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
		v.parseFault(FaultSyntax, fault, fault.Detail, "Correct the number, or use a larger unit: the largest is about 1.8e308.")
		return v.refusal(RefusalCanonicalizationFailure, fault.Error(), "NON-FINITE-NUMERIC-VALUE", "CANONICALIZATION-FAILED")
	}
	return nil
}
