package npcwire

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
)

// A Purpose says what a key signs.
type Purpose string

// The purposes: one key signs each response, and another signs the records inside them.
const (
	Responses Purpose = "api_signing"
	Records   Purpose = "issuer"
)

// Algorithm is the only algorithm of the API.
const Algorithm = "Ed25519"

// BindingExtension is listed by a registry that adds a second signature to every answer
// to a request with a nonce. The key list is signed, so nobody can remove that promise.
const BindingExtension = "assay.binding/1"

// A KeyList is the answer of GET /v1/keys.
type KeyList struct {
	Responses struct {
		Current *Key  `json:"current"`
		History []Key `json:"history"`
	} `json:"api_signing"`
	Issuers    []Key    `json:"issuers"`
	Extensions []string `json:"assay_extensions,omitempty"`
	// Log is nil unless the registry keeps a log.
	Log *Log `json:"assay_log,omitempty"`
}

// A Key is one entry of a [KeyList].
type Key struct {
	ID        string  `json:"key_id"`
	PublicKey string  `json:"public_key"`
	Algorithm string  `json:"algorithm"`
	Status    string  `json:"status"`
	CreatedAt string  `json:"created_at"`
	RetiredAt *string `json:"retired_at"`
	// Endorsement is the previous key's signature over [Key.EndorsedBytes].
	Endorsement *Signature `json:"endorsement,omitempty"`
}

// The statuses of a key.
const (
	KeyActive  = "active"
	KeyRetired = "retired"
)

// EndorsedBytes returns what a key's predecessor signs to hand over to it.
func (k Key) EndorsedBytes(purpose Purpose) []byte {
	return fmt.Appendf(nil, "assay key endorsement 1\n%s\n%s\n%s\n%s", purpose, k.ID, k.PublicKey, k.CreatedAt)
}

// Signed reports whether signature, in base64, is this key's over message.
func (k Key) Signed(message []byte, signature string) bool {
	public, err := ParsePublicKey(k.PublicKey)
	if err != nil || k.Algorithm != Algorithm {
		return false
	}
	raw, ok := decodeExactly(signature)
	return ok && ed25519.Verify(public, message, raw)
}

// A Signature is a signature in base64, with the id of the key that made it.
type Signature struct {
	KeyID string `json:"key_id"`
	Value string `json:"signature"`
}

// A Signer is a private key with its id.
type Signer struct {
	ID  string
	Key ed25519.PrivateKey
}

// Sign returns the signature of message.
func (s Signer) Sign(message []byte) Signature {
	raw := ed25519.Sign(s.Key, message)
	return Signature{KeyID: s.ID, Value: base64.StdEncoding.EncodeToString(raw)}
}

// KeyID derives a key's id from its bytes, so that the id is also a fingerprint.
func KeyID(purpose Purpose, public ed25519.PublicKey) string {
	return "assay-" + string(purpose) + "-" + Digest(public)[:32]
}

// FormatPublicKey writes a key as a key list does.
func FormatPublicKey(public ed25519.PublicKey) string {
	return base64.StdEncoding.EncodeToString(public)
}

// ParsePublicKey reads a key that [FormatPublicKey] wrote.
func ParsePublicKey(text string) (ed25519.PublicKey, error) {
	raw, ok := decodeExactly(text)
	if !ok || len(raw) != ed25519.PublicKeySize {
		return nil, errors.New("a public key is 44 characters of base64 that end in =")
	}
	return raw, nil
}

// decodeExactly decodes base64, and accepts only the standard spelling of the bytes.
// Go's decoder alone would also accept line breaks and stray bits at the end.
func decodeExactly(text string) ([]byte, bool) {
	raw, err := base64.StdEncoding.DecodeString(text)
	return raw, err == nil && base64.StdEncoding.EncodeToString(raw) == text
}
