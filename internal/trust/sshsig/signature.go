package sshsig

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	openssh "github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// Suffix is added to a file's name to give its signature's.
const Suffix = ".sig"

// MaxSignatureSize is the limit on a signature file.
const MaxSignatureSize = 64 << 10

// The reasons why a signature does not count. Each error of [Signers.Verify] wraps one.
var (
	ErrMismatch   = errors.New("the signature does not match")
	ErrChanged    = fmt.Errorf("%w these bytes: the file was changed after signing, if only in its spacing, or the signature is another file's", ErrMismatch)
	ErrUnknownKey = errors.New("the signing key is not an allowed signer")
	ErrLapsed     = errors.New("the signing key is outside its dates")
	ErrRevoked    = errors.New("the signing key is revoked")
)

// Sign returns the armored signature of data.
func Sign(data []byte, key ssh.Signer) ([]byte, error) {
	signature, err := openssh.Sign(bytes.NewReader(data), key, openssh.HashSHA512, Namespace)
	if err != nil {
		return nil, fmt.Errorf("the key did not sign: %w", err)
	}
	return openssh.Armor(signature), nil
}

func parseSignature(armored []byte) (*openssh.Signature, error) {
	text := bytes.TrimSpace(plainText(armored))
	signature, err := openssh.Unarmor(text)
	alone := bytes.HasPrefix(text, []byte("-----BEGIN")) && bytes.HasSuffix(text, []byte("-----")) && bytes.Count(text, []byte("-----")) == 4
	if err != nil || !alone {
		return nil, fmt.Errorf("%w: its file is not one whole OpenSSH signature", ErrMismatch)
	}
	return signature, nil
}

// IsSignature reports whether data is one signature and nothing else.
func IsSignature(data []byte) bool {
	_, err := parseSignature(data)
	return err == nil
}

// IsBy reports whether a signature claims to be by the key, for this namespace. It verifies nothing.
func IsBy(armored []byte, key ssh.PublicKey) bool {
	signature, err := parseSignature(armored)
	return err == nil && signature.Namespace == Namespace && bytes.Equal(signature.PublicKey.Marshal(), key.Marshal())
}

// An Identity is who signed, by the names in the signers file.
type Identity struct{ Principals, Fingerprint string }

// Verify returns who signed data. A signature has no
// date of its own, so the key must be valid now.
func (s *Signers) Verify(data, armored []byte, now time.Time) (Identity, error) {
	signature, err := parseSignature(armored)
	if err != nil {
		return Identity{}, err
	}
	if signature.Namespace != Namespace {
		return Identity{}, fmt.Errorf("%w: it was made for the namespace %.40q, not %q", ErrMismatch, signature.Namespace, Namespace)
	}
	id, fingerprint := string(signature.PublicKey.Marshal()), ssh.FingerprintSHA256(signature.PublicKey)
	if s.revoked[id] {
		return Identity{}, fmt.Errorf("%w (%s)", ErrRevoked, fingerprint)
	}
	entries := s.allowed[id]
	if entries == nil {
		return Identity{}, fmt.Errorf("%w (%s)", ErrUnknownKey, fingerprint)
	}
	if openssh.Verify(bytes.NewReader(data), signature, entries[0].key, signature.HashAlgorithm, Namespace) != nil {
		return Identity{}, ErrChanged
	}

	var principals []string
	err = fmt.Errorf("%w for the namespace %q (%s)", ErrUnknownKey, Namespace, fingerprint)
	for _, entry := range entries {
		switch who := strings.Join(entry.principals, ", "); {
		case !entry.inNamespace:
		case now.Before(entry.validAfter):
			err = fmt.Errorf("%w: that of %s is valid only from %s", ErrLapsed, who, entry.validAfter.Format(time.RFC3339))
		case !entry.validBefore.IsZero() && now.After(entry.validBefore):
			err = fmt.Errorf("%w: that of %s lapsed at %s", ErrLapsed, who, entry.validBefore.Format(time.RFC3339))
		default:
			principals = append(principals, who)
		}
	}
	if principals == nil {
		return Identity{}, err
	}
	return Identity{strings.Join(principals, ", "), fingerprint}, nil
}
