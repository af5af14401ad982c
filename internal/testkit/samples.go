package testkit

import (
	"crypto/ed25519"
	"encoding/base64"
	"testing"
)

// SavedAnswerKey is the public key that signed the [SavedAnswer], as a user would type it.
const SavedAnswerKey = "Vgk/ygZWWXfJnJfB4avHtGCXrzMP8wuCjRSKWW3NEzI="

// SavedAnswer returns a version 1 saved answer, which says that "It floats" is verified until 2040, and its key.
func SavedAnswer(t testing.TB) ([]byte, ed25519.PublicKey) {
	t.Helper()
	key, err := base64.StdEncoding.DecodeString(SavedAnswerKey)
	if err != nil {
		t.Fatal(err)
	}
	return Read(t, Repo("internal", "trust", "testdata", "v1", "answer.json")), key
}
