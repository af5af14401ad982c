package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/term"

	"github.com/assay/assay/internal/sys/printable"
)

// passphrase asks as ssh-keygen does, so that a passphrase never stands on a command line.
func (a *app) passphrase(file, keyPath string) (secret []byte, err error) {
	prompt := "Passphrase for " + printable.Escape(keyPath) + ": "
	switch askpass := askpassProgram(); {
	case file != "":
		secret, err = a.read(file, 4096)
	case askpass != "":
		secret, err = exec.Command(askpass, prompt).Output()
	case isTerminal(os.Stdin):
		fmt.Fprint(a.stderr, prompt)
		secret, err = term.ReadPassword(int(os.Stdin.Fd()))
		fmt.Fprintln(a.stderr)
	default:
		err = errors.New("there is no terminal to ask on; run ssh-add first, or pass --passphrase-file")
	}
	// A passphrase is bytes in no particular encoding, so it is not decoded. Only what an editor adds is removed.
	line, _, _ := bytes.Cut(bytes.TrimPrefix(secret, []byte("\uFEFF")), []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), err
}

// askpassProgram returns the program that OpenSSH's variables say to ask with, or "".
func askpassProgram() string {
	program := os.Getenv("SSH_ASKPASS")
	switch os.Getenv("SSH_ASKPASS_REQUIRE") {
	case "never":
		return ""
	case "force", "prefer":
		return program
	}
	if isTerminal(os.Stdin) {
		return ""
	}
	return program
}
