package sshkey

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// fromAgent returns a signer that asks ssh-agent. Its connection lasts as long as the process.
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
