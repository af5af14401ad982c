package npcwire

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"unicode/utf8"
)

// Trim removes the API's white space from both ends of text.
func Trim(text string) string { return strings.TrimFunc(text, isSpace) }

// NormalizeClaim returns the form of a claim that is hashed: its words in lower case,
// with one space between them.
func NormalizeClaim(text string) string {
	var normal strings.Builder
	normal.Grow(len(text))
	for word := range strings.FieldsFuncSeq(text, isSpace) {
		if normal.Len() > 0 {
			normal.WriteByte(' ')
		}
		writeLowerCase(&normal, word)
	}
	return normal.String()
}

// writeLowerCase applies Unicode's full lower-case mapping. That differs from the
// mapping of single characters for two letters.
func writeLowerCase(out *strings.Builder, word string) {
	for at, r := range word {
		switch {
		case r == 'İ':
			out.WriteString("i\u0307")
		case r == 'Σ' && isFinalSigma(word, at):
			out.WriteRune('ς')
		default:
			out.WriteRune(toLower(r))
		}
	}
}

// isFinalSigma reports whether the capital sigma at an offset follows a cased letter
// and is not followed by one. Case-ignorable characters in between do not count.
func isFinalSigma(word string, at int) bool {
	before := strings.TrimRightFunc(word[:at], isCaseIgnorable)
	after := strings.TrimLeftFunc(word[at+len("Σ"):], isCaseIgnorable)
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return isCased(previous) && !isCased(next)
}

// ClaimHash returns the hash by which a registry knows a claim.
func ClaimHash(text string) string { return Digest([]byte(NormalizeClaim(text))) }

// Digest returns the SHA-256 of data in lower-case hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// ParseClaimHash returns a claim hash trimmed and in lower case.
func ParseClaimHash(text string) (string, error) {
	sum, err := hex.DecodeString(Trim(text))
	if err != nil || len(sum) != sha256.Size {
		return "", errors.New("a claim hash is 64 hexadecimal digits")
	}
	return hex.EncodeToString(sum), nil
}

// ClaimSubject returns the conventional subject_id of an attestation about a claim.
// The hash must be one that [ParseClaimHash] accepts.
func ClaimSubject(hash string) string { return "claim:" + hash[:16] }
