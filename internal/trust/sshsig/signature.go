package sshsig

import (
	"bytes"
	"fmt"
	"io"

	openssh "github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/internal/format/charset"
)

// Suffix is added to a file's name to give its signature's.
const Suffix = ".sig"

// MaxSignatureSize is the limit on a signature file.
const MaxSignatureSize = 64 << 10

// Sign returns the signature of some content, as the text of a signature file.
func Sign(content io.Reader, key ssh.Signer) ([]byte, error) {
	signature, err := openssh.Sign(content, key, openssh.HashSHA512, Namespace)
	if err != nil {
		return nil, fmt.Errorf("the key did not sign: %w", err)
	}
	return openssh.Armor(signature), nil
}

// parseSignature returns nil unless data is one signature and nothing else.
func parseSignature(data []byte) *openssh.Signature {
	if len(data) > MaxSignatureSize {
		return nil
	}
	text, err := plainText(data, charset.Options{})
	if err != nil {
		return nil
	}
	// The library would pass over text around the signature, where anything could hide.
	text = bytes.TrimSpace(text)
	dashes := []byte("-----")
	isAlone := bytes.HasPrefix(text, []byte("-----BEGIN")) && bytes.HasSuffix(text, dashes)
	if !isAlone || bytes.Count(text, dashes) != 4 {
		return nil
	}
	signature, err := openssh.Unarmor(text)
	if err != nil {
		return nil
	}
	return signature
}

// IsSignature reports whether data is one signature and nothing else.
func IsSignature(data []byte) bool { return parseSignature(data) != nil }

// IsBy reports whether a signature claims to be by the key, for this namespace. It verifies nothing.
func IsBy(data []byte, key ssh.PublicKey) bool {
	signature := parseSignature(data)
	return signature != nil && signature.Namespace == Namespace && keyID(signature.PublicKey) == keyID(key)
}
