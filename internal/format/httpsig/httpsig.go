// Package httpsig signs and checks one fixed profile of RFC 9421 HTTP message
// signatures. It binds a response to the request that caused it, and to a time.
//
// The signature is Ed25519 and has the label "assay". It covers the response's
// status and Content-Digest, and the request's method, path, Content-Digest and
// Assay-Nonce. Nothing is negotiated, so a sender cannot choose to cover less.
//
// Header values go in and out as plain strings, so that a program that only checks
// saved signatures, such as one in a browser, does not link net/http.
package httpsig

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The headers of the profile.
const (
	NonceHeader     = "Assay-Nonce"
	DigestHeader    = "Content-Digest"
	InputHeader     = "Signature-Input"
	SignatureHeader = "Signature"
)

const (
	// label starts the profile's member of each signature header.
	label = "assay="
	// components lists what is signed. Those marked "req" come from the request.
	components = `("@status" "content-digest" "@method";req "@path";req "content-digest";req "assay-nonce";req)`
)

// An Exchange is what a signature covers.
type Exchange struct {
	Method       string
	Path         string
	Nonce        string
	RequestBody  []byte
	Status       int
	ResponseBody []byte
}

// A Signature holds the profile's member of each of the two signature headers.
type Signature struct {
	Input string // in [InputHeader]
	Value string // in [SignatureHeader]
}

// IsZero reports whether both members are absent.
func (s Signature) IsZero() bool { return s == Signature{} }

// NewNonce returns a nonce of 128 random bits.
func NewNonce() string { return rand.Text() }

// ValidNonce reports whether nonce is 16 to 128 characters of base64url.
func ValidNonce(nonce string) bool {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	return len(nonce) >= 16 && len(nonce) <= 128 && strings.Trim(nonce, alphabet) == ""
}

// Digest returns the Content-Digest of a body (RFC 9530).
func Digest(body []byte) string {
	sum := sha256.Sum256(body)
	return "sha-256=" + byteSequence(sum[:])
}

// Sign signs an exchange. It also returns the value of the response's [DigestHeader],
// which the signature covers.
func Sign(e Exchange, keyID string, key ed25519.PrivateKey, now time.Time) (signature Signature, digest string) {
	params := parameters(now.Unix(), keyID)
	digest = Digest(e.ResponseBody)
	signed := ed25519.Sign(key, e.signatureBase(digest, params))
	return Signature{Input: label + params, Value: label + byteSequence(signed)}, digest
}

// Find returns the profile's signature, given all of a response's values for
// [InputHeader] and for [SignatureHeader]. The result is zero if there is none.
// It ignores the signatures that proxies add under other labels.
func Find(inputHeaders, signatureHeaders []string) Signature {
	return Signature{Input: findMember(inputHeaders), Value: findMember(signatureHeaders)}
}

// findMember returns the first member with the profile's label, or "".
func findMember(headers []string) string {
	for _, header := range headers {
		for member := range strings.SplitSeq(header, ",") {
			member = strings.TrimSpace(member)
			if strings.HasPrefix(member, label) {
				return member
			}
		}
	}
	return ""
}

// Verify checks that key signed exactly this exchange, and returns the signed time.
func (s Signature) Verify(e Exchange, keyID string, key ed25519.PublicKey) (time.Time, error) {
	// Each header is rebuilt from what was read and compared, so it has just one valid spelling.
	created, ok := s.created()
	params := parameters(created, keyID)
	if !ok || s.Input != label+params {
		return time.Time{}, errors.New("its Signature-Input is not the expected profile and key")
	}
	encoded := strings.Trim(strings.TrimPrefix(s.Value, label), ":")
	signature, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || s.Value != label+byteSequence(signature) {
		return time.Time{}, errors.New("its Signature header is malformed")
	}

	base := e.signatureBase(Digest(e.ResponseBody), params)
	if !ValidNonce(e.Nonce) || !ed25519.Verify(key, base, signature) {
		return time.Time{}, errors.New("it was made for another question, answer or moment")
	}
	return time.Unix(created, 0).UTC(), nil
}

// created reads the signature's time, in Unix seconds.
func (s Signature) created() (seconds int64, ok bool) {
	// This many bits reach the year 6325, so the time always prints with a year of four digits.
	const timeBits = 37
	rest := strings.TrimPrefix(s.Input, label+components+";created=")
	digits, _, _ := strings.Cut(rest, ";")
	parsed, err := strconv.ParseUint(digits, 10, timeBits)
	return int64(parsed), err == nil
}

// parameters returns the value of "@signature-params" (RFC 9421, section 2.3).
func parameters(created int64, keyID string) string {
	return fmt.Sprintf(`%s;created=%d;keyid=%q;alg="ed25519"`, components, created, keyID)
}

// signatureBase returns the bytes that are signed (RFC 9421, section 2.5). They are never
// a JSON object, so their signature cannot pass for the same key's signature over a body.
// The digests come from the bodies, never from headers that could disagree with them.
func (e Exchange) signatureBase(responseDigest, params string) []byte {
	const layout = `"@status": %d
"content-digest": %s
"@method";req: %s
"@path";req: %s
"content-digest";req: %s
"assay-nonce";req: %s
"@signature-params": %s`
	return fmt.Appendf(nil, layout, e.Status, responseDigest, e.Method, e.Path, Digest(e.RequestBody), e.Nonce, params)
}

// byteSequence writes data as a structured header field does (RFC 8941).
func byteSequence(data []byte) string {
	return ":" + base64.StdEncoding.EncodeToString(data) + ":"
}
