// Package sshsig makes and checks OpenSSH signatures on files, as ssh-keygen -Y does.
// It uses no files and no network, so the browser page can use it too.
//
// A signature carries its own public key, which proves nothing. That key is only used
// to find a line of the user's allowed_signers file, and the key on that line is believed.
package sshsig

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/restore"
)

// Namespace keeps a signature that was made for something else from counting here.
const Namespace = "assay"

// MaxListSize is the limit on an allowed_signers file, and on a list of revoked keys.
const MaxListSize = 16 << 20

// Signers are the keys that a user believes.
type Signers struct {
	// Skipped lists the first few lines that OpenSSH accepts and assay does not use.
	Skipped []SkippedLine

	// Both maps are keyed by keyID.
	allowed map[string][]signer
	revoked map[string]bool
}

// A SkippedLine is a line of a signers file whose key is not trusted. Skipping it can only
// make fewer signatures count, so the other lines are still used.
type SkippedLine struct {
	Line   int
	Reason string
	// More counts the later skipped lines that are not listed.
	More int
}

func (l SkippedLine) String() string {
	text := fmt.Sprintf("line %d is skipped: %s", l.Line, l.Reason)
	if l.More > 0 {
		text += fmt.Sprintf(" (and %d more lines are skipped)", l.More)
	}
	return text
}

func keyID(key ssh.PublicKey) string { return string(key.Marshal()) }

// ParseSigners reads an allowed_signers file. A malformed line is an error, since it may
// be a mistyped restriction. A line of a kind that assay does not support is skipped.
func ParseSigners(data []byte, decoding charset.Options) (*Signers, error) {
	return parseSigners(data, decoding, parseSigner)
}

// ParseKeysOrSigners is [ParseSigners], but also takes a line as a .pub file has it, with
// no principal. Such a key gets the given name, which must have no quote or comma.
func ParseKeysOrSigners(data []byte, name string) (*Signers, error) {
	return parseSigners(data, charset.Options{}, func(line string) (signer, error) {
		if fields := strings.Fields(line); len(fields) > 1 && strings.HasPrefix(fields[1], keyStart) {
			line = `"` + name + `" ` + line
		}
		return parseSigner(line)
	})
}

func parseSigners(data []byte, decoding charset.Options, parseLine func(string) (signer, error)) (*Signers, error) {
	s := &Signers{allowed: map[string][]signer{}, revoked: map[string]bool{}}
	err := eachLine(data, decoding, func(number int, line string) error {
		entry, err := parseLine(line)
		if reason, skipped := errors.AsType[unsupported](err); skipped {
			s.skip(SkippedLine{Line: number, Reason: string(reason)})
			return nil
		}
		if err != nil {
			return err
		}
		entry.line = number
		id := keyID(entry.key)
		s.allowed[id] = append(s.allowed[id], entry)
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(s.allowed) > 0:
		return s, nil
	case len(s.Skipped) > 0:
		return nil, fmt.Errorf("it lists no signer that assay can use; %s", s.Skipped[0])
	}
	return nil, errors.New("it lists no signer; add a line such as: name@example.org ssh-ed25519 AAAA…")
}

// Fingerprints returns those of the listed keys, sorted.
func (s *Signers) Fingerprints() []string {
	var fingerprints []string
	for _, entries := range s.allowed {
		fingerprints = append(fingerprints, ssh.FingerprintSHA256(entries[0].key))
	}
	slices.Sort(fingerprints)
	return fingerprints
}

func (s *Signers) skip(line SkippedLine) {
	const maxListed = 10
	if len(s.Skipped) < maxListed {
		s.Skipped = append(s.Skipped, line)
	} else {
		s.Skipped[maxListed-1].More++
	}
}

// Revoke reads a list of public keys, one a line, that no longer count. Every line must be
// understood, because a key that was skipped here would stay trusted.
func (s *Signers) Revoke(data []byte, decoding charset.Options) error {
	if bytes.HasPrefix(data, []byte("SSHKRL\n")) {
		return errors.New("binary key revocation lists are not supported; list the public keys, one a line")
	}
	return eachLine(data, decoding, func(_ int, line string) error {
		key, _, err := parseKey(line)
		if err != nil {
			return err
		}
		if certificate, ok := key.(*ssh.Certificate); ok {
			key = certificate.Key
		}
		s.revoked[keyID(key)] = true
		return nil
	})
}

// HasRevoked reports whether any key was revoked, listed as a signer or not.
func (s *Signers) HasRevoked() bool { return len(s.revoked) > 0 }

// plainText decodes a text file, and ends its lines in LF. Left alone, a bare CR would hide
// every key after a comment, and a hidden key would stay unrevoked.
func plainText(data []byte, decoding charset.Options) ([]byte, error) {
	decoding.UnmarkedUTF16 = true
	text, err := charset.Decode(data, decoding)
	return restore.ToLF(text), err
}

// eachLine calls take for each line that is not blank or a comment, and adds the line's number to its error.
func eachLine(data []byte, decoding charset.Options, take func(number int, line string) error) error {
	text, err := plainText(data, decoding)
	if err != nil {
		return err
	}
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if strings.Contains(line, "PRIVATE KEY-----") {
			return fmt.Errorf("line %d: this is a private key; list public keys here", number)
		}
		if err := take(number, line); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}
