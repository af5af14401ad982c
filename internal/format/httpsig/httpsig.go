// Package httpsig signs and checks one fixed profile of RFC 9421 HTTP message
// signatures. It binds a response to the request that caused it, and to a time.
//
// The signature is Ed25519 and has the label "assay". It covers the response's
// status and Content-Digest, and the request's method, path, Content-Digest and
// Assay-Nonce. Nothing is negotiated, so a sender cannot choose to cover less.
package httpsig

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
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
	label      = "assay="
	components = `("@status" "content-digest" "@method";req "@path";req "content-digest";req "assay-nonce";req)`
)

// An Exchange is what a signature covers.
type Exchange struct {
	Method, Path, Nonce string
	RequestBody         []byte
	Status              int
	ResponseBody        []byte
}

// A Signature is the profile's members of the two signature headers.
type Signature struct{ Input, Value string }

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

// Sign adds the signature headers, and the Content-Digest that they cover, to a response.
func Sign(response http.Header, e Exchange, keyID string, key ed25519.PrivateKey, now time.Time) {
	params, digest := parameters(now.Unix(), keyID), Digest(e.ResponseBody)
	response.Set(DigestHeader, digest)
	response.Set(InputHeader, label+params)
	response.Set(SignatureHeader, label+byteSequence(ed25519.Sign(key, e.base(digest, params))))
}

// Find returns the profile's signature, which is zero if a response has none.
// Signatures that proxies add under other labels are passed over.
func Find(response http.Header) Signature {
	member := func(name string) string {
		for part := range strings.SplitSeq(strings.Join(response.Values(name), ","), ",") {
			if part = strings.TrimSpace(part); strings.HasPrefix(part, label) {
				return part
			}
		}
		return ""
	}
	return Signature{member(InputHeader), member(SignatureHeader)}
}

// Verify checks that key signed exactly this exchange, and returns when.
func (s Signature) Verify(e Exchange, keyID string, key ed25519.PublicKey) (time.Time, error) {
	digits, _, _ := strings.Cut(strings.TrimPrefix(s.Input, label+components+";created="), ";")
	created, err := strconv.ParseUint(digits, 10, 37) // any year of four digits, or nearly
	params := parameters(int64(created), keyID)
	if err != nil || s.Input != label+params {
		return time.Time{}, errors.New("its Signature-Input is not the expected profile and key")
	}
	signature, err := base64.StdEncoding.DecodeString(strings.Trim(strings.TrimPrefix(s.Value, label), ":"))
	if err != nil || s.Value != label+byteSequence(signature) {
		return time.Time{}, errors.New("its Signature header is malformed")
	}
	if !ValidNonce(e.Nonce) || !ed25519.Verify(key, e.base(Digest(e.ResponseBody), params), signature) {
		return time.Time{}, errors.New("it was made for another question, answer or moment")
	}
	return time.Unix(int64(created), 0).UTC(), nil
}

func parameters(created int64, keyID string) string {
	return fmt.Sprintf(`%s;created=%d;keyid=%q;alg="ed25519"`, components, created, keyID)
}

// base is the signature base of RFC 9421, section 2.5. It is never a JSON object,
// so a signature over it cannot pass for the same key's signature over a body.
// The digests come from the bodies, never from headers that could disagree with them.
func (e Exchange) base(responseDigest, params string) []byte {
	return fmt.Appendf(nil, `"@status": %d
"content-digest": %s
"@method";req: %s
"@path";req: %s
"content-digest";req: %s
"assay-nonce";req: %s
"@signature-params": %s`, e.Status, responseDigest, e.Method, e.Path, Digest(e.RequestBody), e.Nonce, params)
}

func byteSequence(data []byte) string { return ":" + base64.StdEncoding.EncodeToString(data) + ":" }
