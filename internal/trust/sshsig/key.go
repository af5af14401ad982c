package sshsig

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/assay/assay/internal/sys/safefile"
)

// LoadKey returns the signer for a private key file, or for a public key that
// ssh-agent holds. It asks for a passphrase only if the agent cannot help. The
// connection to the agent lasts as long as the process.
func LoadKey(path string, passphrase func() ([]byte, error)) (ssh.Signer, error) {
	data, err := safefile.Read(path, MaxSignatureSize)
	if err != nil {
		return nil, err
	}
	if public, _, _, _, err := ssh.ParseAuthorizedKey(data); err == nil {
		signer, agentErr := fromAgent(public)
		if private, named := strings.CutSuffix(path, ".pub"); agentErr != nil && named {
			if _, err := os.Stat(private); err == nil {
				return LoadKey(private, passphrase)
			}
		}
		if agentErr != nil {
			return nil, fmt.Errorf("%s is a public key, and %w; run ssh-add, or name the private key", path, agentErr)
		}
		return signer, nil
	}

	signer, err := ssh.ParsePrivateKey(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		if locked.PublicKey != nil {
			if signer, err := fromAgent(locked.PublicKey); err == nil {
				return signer, nil
			}
		}
		var secret []byte
		if secret, err = passphrase(); err != nil {
			return nil, fmt.Errorf("%s needs a passphrase: %w", path, err)
		}
		if signer, err = ssh.ParsePrivateKeyWithPassphrase(data, secret); errors.Is(err, x509.IncorrectPasswordError) || len(secret) == 0 {
			return nil, fmt.Errorf("%s: the passphrase is wrong", path)
		}
	}
	if err != nil {
		// The parser's own error could quote part of the key.
		return nil, fmt.Errorf("%s is not an SSH private key that assay can read; for a hardware key, run ssh-add and name the .pub file", path)
	}
	if isWeak(signer.PublicKey()) {
		return nil, fmt.Errorf("%s is too weak to sign with; make another with: ssh-keygen -t ed25519", path)
	}
	return signer, nil
}

func fromAgent(public ssh.PublicKey) (ssh.Signer, error) {
	connection, err := dialAgent()
	if err != nil {
		return nil, errors.New("no ssh-agent answers at SSH_AUTH_SOCK")
	}
	if certificate, ok := public.(*ssh.Certificate); ok {
		public = certificate.Key
	}
	signers, _ := agent.NewClient(connection).Signers() // an agent that fails holds no keys for us
	for _, signer := range signers {
		if bytes.Equal(signer.PublicKey().Marshal(), public.Marshal()) {
			return signer, nil
		}
	}
	connection.Close()
	return nil, errors.New("ssh-agent does not hold it")
}

func dialAgent() (io.ReadWriteCloser, error) {
	socket := os.Getenv("SSH_AUTH_SOCK")
	if runtime.GOOS == "windows" && (socket == "" || strings.HasPrefix(socket, `\\`)) {
		return os.OpenFile(cmp.Or(socket, `\\.\pipe\openssh-ssh-agent`), os.O_RDWR, 0)
	}
	return net.DialTimeout("unix", socket, 5*time.Second)
}
