package check

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// ParseHash takes a payload hash or a content digest as people pass it on, and
// returns its 64 lower-case hex digits.
func ParseHash(text string) (string, error) {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "sha256:")
	if sum, err := hex.DecodeString(digits); err != nil || len(sum) != sha256.Size {
		return "", fmt.Errorf("%.80q is not a whole hash: give all 64 hex digits, with or without sha256: before them", text)
	}
	return digits, nil
}

func fileHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// expectHash holds a file to the hash that its reader was told. computed is empty
// if the file is too broken to have one.
func (f *File) expectHash(want, computed string, data []byte) {
	var message string
	fix := "This is not the version that you were told of. Get that one, or confirm the new hash with its author."
	switch {
	case computed == want && (f.SealedHash != "" || f.Format == Nomue):
		f.check("expected_hash", Passed, "the sealed content has the expected hash")
		f.Headline += "; expected hash"
		return
	case computed == want:
		message = "the payload has the expected hash, but that does not vouch for this text: it takes one seal, with a body hash that matches"
		fix = "Get a copy whose text is sealed and unchanged."
	case fileHash(data) == want:
		message = "the expected value is the SHA-256 of the whole file, not a payload hash or a content digest"
		fix = "Check that kind of hash with sha256sum."
	case computed == "":
		message = "expected the hash " + want + ", but the file is too damaged to have one"
	default:
		message = "expected the hash " + want + ", but the content gives " + computed
	}
	f.check("expected_hash", Failed, "the file cannot be held to the expected hash")
	f.find(unexpectedHash, 0, message, fix)
}
