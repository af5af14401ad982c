// Package sshkey loads the SSH key that a user signs with, from a file or from ssh-agent.
package sshkey

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust/sshsig"
)

const maxKeySize = 64 << 10

// Load returns the signer for a private key file, or for a public key that ssh-agent
// holds. It asks for a passphrase only if the agent cannot help.
func Load(path string, passphrase func() ([]byte, error)) (ssh.Signer, error) {
	data, err := safefile.Read(path, maxKeySize)
	if err != nil {
		return nil, err
	}
	// A guess at the encoding is not reported, since its sample could show part of the key.
	if data, err = charset.Decode(data, charset.Options{}); err != nil {
		return nil, unreadable(path, nil)
	}
	if public, _, _, _, err := ssh.ParseAuthorizedKey(data); err == nil {
		return loadByPublicKey(path, public, passphrase)
	}
	signer, err := loadPrivateKey(path, data, passphrase)
	if err != nil {
		return nil, err
	}
	if sshsig.IsWeak(signer.PublicKey()) {
		return nil, fmt.Errorf("%s is too weak to sign with; make another with: ssh-keygen -t ed25519", path)
	}
	return signer, nil
}

// loadByPublicKey tries the agent, and then the private key that lies beside a .pub file.
func loadByPublicKey(path string, public ssh.PublicKey, passphrase func() ([]byte, error)) (ssh.Signer, error) {
	signer, agentErr := fromAgent(public)
	if agentErr == nil {
		return signer, nil
	}
	if private, isPub := strings.CutSuffix(path, ".pub"); isPub {
		if _, err := os.Stat(private); err == nil {
			return Load(private, passphrase)
		}
	}
	return nil, fmt.Errorf("%s is a public key, and %w; run ssh-add, or name the private key", path, agentErr)
}

func loadPrivateKey(path string, data []byte, passphrase func() ([]byte, error)) (ssh.Signer, error) {
	signer, err := ssh.ParsePrivateKey(data)
	if err == nil {
		return signer, nil
	}
	locked, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	if !isLocked {
		return nil, unreadable(path, data)
	}
	if locked.PublicKey != nil {
		if signer, err := fromAgent(locked.PublicKey); err == nil {
			return signer, nil
		}
	}
	if unsupportedCipher(data) != "" {
		return nil, unreadable(path, data) // no passphrase would help, so do not ask for one
	}

	secret, err := passphrase()
	if err != nil {
		return nil, fmt.Errorf("%s needs a passphrase: %w", path, err)
	}
	signer, err = ssh.ParsePrivateKeyWithPassphrase(data, secret)
	switch {
	case errors.Is(err, x509.IncorrectPasswordError) || len(secret) == 0:
		return nil, fmt.Errorf("%s: the passphrase is wrong", path)
	case err != nil:
		return nil, unreadable(path, data)
	}
	return signer, nil
}

// unreadable says why a key cannot be used. The parser's own error is left out, since it could quote part of the key.
func unreadable(path string, data []byte) error {
	if cipher := unsupportedCipher(data); cipher != "" {
		return fmt.Errorf("%s is encrypted with %.60q, which assay cannot decrypt; run ssh-add first, "+
			"or encrypt it again with: ssh-keygen -p -Z aes256-ctr -f KEY", path, cipher)
	}
	return fmt.Errorf("%s is not an SSH private key that assay can read; "+
		"for a hardware key, run ssh-add and name the .pub file", path)
}

// unsupportedCipher names a private key's encryption if x/crypto cannot undo it, and otherwise returns "".
func unsupportedCipher(data []byte) string {
	block, _ := pem.Decode(data)
	if block == nil {
		return ""
	}
	if block.Type == "ENCRYPTED PRIVATE KEY" {
		return "PKCS #8"
	}
	content, isOpenSSH := bytes.CutPrefix(block.Bytes, []byte("openssh-key-v1\x00"))
	var header struct {
		Cipher string
		Rest   []byte `ssh:"rest"`
	}
	if !isOpenSSH || ssh.Unmarshal(content, &header) != nil {
		return ""
	}
	switch header.Cipher {
	case "none", "aes256-ctr", "aes256-cbc":
		return ""
	}
	return header.Cipher
}
