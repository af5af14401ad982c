package npcwire

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"unicode"
)

// isSpace is the API's white space, which adds four separators to Unicode's.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1C && r <= 0x1F }

// Trim removes the API's white space from both ends of text.
func Trim(text string) string { return strings.TrimFunc(text, isSpace) }

// NormalizeClaim returns the form of a claim that is hashed: single spaces, lower case.
func NormalizeClaim(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, isSpace), " "))
	var lower strings.Builder
	for i, r := range runes {
		switch {
		case r == 'İ':
			lower.WriteString("i\u0307")
		case r == 'Σ' && nextIsCased(runes, i, -1) && !nextIsCased(runes, i, +1):
			lower.WriteRune('ς')
		default:
			lower.WriteRune(unicode.ToLower(r))
		}
	}
	return lower.String()
}

// nextIsCased looks from runes[from] in one direction, past case-ignorable characters.
func nextIsCased(runes []rune, from, step int) bool {
	const wordPunctuation = "'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A"
	for i := from + step; i >= 0 && i < len(runes); i += step {
		r := runes[i]
		if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) && !strings.ContainsRune(wordPunctuation, r) {
			return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
		}
	}
	return false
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
func ClaimSubject(hash string) string { return "claim:" + hash[:16] }
