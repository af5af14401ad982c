package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"
	"golang.org/x/term"

	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust/sshkey"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/verify"
)

func (a *app) signCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sign FILE... --key KEY",
		Short: "Sign files with an SSH key",
		Long: `Sign files with an SSH key. Each signature goes to FILE.sig, in OpenSSH's format
with the namespace "assay". A file that fails "assay verify" is not signed.

KEY is a private key, or a public key that ssh-agent holds. A passphrase comes from
--passphrase-file, the terminal, or the program in SSH_ASKPASS.

To check the signatures: assay verify --signers ALLOWED_SIGNERS FILE`,
		Example: "  assay sign memo.knobe.md --key ~/.ssh/id_ed25519",
		Args:    takes(1, -1, "a FILE"),
	}
	keyPath := command.Flags().String("key", "", "the `KEY` file to sign with (required)")
	passphraseFile := command.Flags().String("passphrase-file", "", "read the key's passphrase from the first line of `FILE`, or - for standard input")
	overwrite := command.Flags().Bool("overwrite", false, "replace a signature that another key made")
	command.RunE = func(command *cobra.Command, paths []string) error {
		if *keyPath == "" || slices.Contains(paths, scan.Stdin) {
			return usageError(command, "name the files by their paths, and an SSH key with --key")
		}
		key, err := sshkey.Load(*keyPath, func() ([]byte, error) { return a.passphrase(*passphraseFile, *keyPath) })
		if err != nil {
			return err
		}
		var errs []error
		for _, path := range paths {
			errs = append(errs, a.sign(command, path, key, *overwrite))
		}
		return errors.Join(errs...)
	}
	return command
}

func (a *app) sign(command *cobra.Command, path string, key ssh.Signer, overwrite bool) error {
	data, report, err := a.checkFile(command, path)
	if err != nil {
		return err
	}
	if report.Gate != verify.Pass {
		a.refuse(report, "not signed, as it does not pass its checks")
		return nil
	}
	target := path + sshsig.Suffix
	if old, err := safefile.Read(target, sshsig.MaxSignatureSize); err == nil && sshsig.IsBy(old, key.PublicKey()) {
		overwrite = true
	} else if err == nil && !overwrite {
		return fmt.Errorf("%s exists and is not a signature by this key; pass --overwrite to replace it", target)
	}
	signature, err := sshsig.Sign(bytes.NewReader(data), key)
	if err == nil {
		err = writeFile(target, signature, overwrite)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "wrote %s, with the key %s\n", printable.Escape(target), ssh.FingerprintSHA256(key.PublicKey()))
	if report.Damage != nil {
		a.note("%s has transport damage, and was signed as it is; repairing it will need a new signature", path)
	}
	return nil
}

// passphrase asks as ssh-keygen does, so that a passphrase never stands on a command line.
func (a *app) passphrase(file, keyPath string) (secret []byte, err error) {
	prompt := "Passphrase for " + printable.Escape(keyPath) + ": "
	askpass := os.Getenv("SSH_ASKPASS")
	switch preference := os.Getenv("SSH_ASKPASS_REQUIRE"); {
	case file != "":
		secret, err = a.read(file, 4096)
	case askpass != "" && preference != "never" && (preference == "force" || preference == "prefer" || !isTerminal(os.Stdin)):
		secret, err = exec.Command(askpass, prompt).Output()
	case isTerminal(os.Stdin):
		fmt.Fprint(a.stderr, prompt)
		secret, err = term.ReadPassword(int(os.Stdin.Fd()))
		fmt.Fprintln(a.stderr)
	default:
		err = errors.New("there is no terminal to ask on; run ssh-add first, or pass --passphrase-file")
	}
	line, _, _ := bytes.Cut(bytes.TrimPrefix(secret, []byte("\uFEFF")), []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), err
}
