package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/internal/author/vouch"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/sshkey"
	"github.com/assay/assay/verify"
)

func (a *app) signCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sign PATH... --key KEY",
		Short: "Sign files of any kind, or folders of them, with an SSH key",
		Long: `Sign files of any kind, or every file in a folder, with an SSH key. Each signature
goes to FILE.sig, in OpenSSH's format with the namespace "assay". A Record, a KNOBE
or a saved answer that fails "assay verify" is not signed.

KEY is a private key, or a public key that ssh-agent holds. A passphrase comes from
--passphrase-file, the terminal, or the program in SSH_ASKPASS.

To check the signatures: assay verify --signers ALLOWED_SIGNERS PATH`,
		Example: `  assay sign report.pdf --key ~/.ssh/id_ed25519
  assay sign dataset --exclude '*.tmp' --key ~/.ssh/id_ed25519`,
		Args: takes(1, -1, "a file or a folder"),
	}
	flags := command.Flags()
	keyPath := flags.String("key", "", "the `KEY` file to sign with (required)")
	passphraseFile := flags.String("passphrase-file", "",
		"read the key's passphrase from the first line of `FILE`, or - for standard input")
	overwrite := flags.Bool("overwrite", false, "replace a signature that another key made")
	exclude := excludeFlag(command)

	command.RunE = func(command *cobra.Command, paths []string) error {
		if *keyPath == "" || slices.Contains(paths, scan.Stdin) {
			return usageError(command, "name the files by their paths, and an SSH key with --key")
		}
		items, err := walk(command, paths, *exclude)
		if err != nil {
			return err
		}
		key, err := sshkey.Load(*keyPath, func() ([]byte, error) { return a.passphrase(*passphraseFile, *keyPath) })
		if err != nil {
			return err
		}
		signer := vouch.Signer{Key: key, Answers: trust.Settings{}.Answers(), Overwrite: *overwrite}
		return a.sign(command.Context(), signer, items)
	}
	return command
}

// sign takes the files one at a time, since a hardware key can only sign so.
func (a *app) sign(ctx context.Context, signer vouch.Signer, items []scan.Item) error {
	progress := a.newProgress("signed", len(items))
	defer progress.Clear()
	signer.OnProgress = showReading(progress)

	written := 0
	for _, item := range items {
		err := item.Err
		if item.Kind == scan.Named || item.Kind == scan.Found {
			var signed vouch.Signed
			if signed, err = signer.Sign(ctx, item.Path); err == nil {
				a.reportSigned(item.Path, signed, signer.Key.PublicKey())
				written++
			}
		}
		if err != nil {
			progress.Clear()
			a.reportNotSigned(item, err)
		}
		progress.Step(time.Now(), func() { _ = a.stdout.Flush() })
	}
	if written == 0 && a.exitCode == 0 {
		return errors.New("there was nothing to sign; check the path, and any --exclude")
	}
	return nil
}

func (a *app) reportSigned(path string, signed vouch.Signed, key ssh.PublicKey) {
	fmt.Fprintf(a.stdout, "wrote %s, with the key %s\n",
		printable.Escape(signed.SignaturePath), ssh.FingerprintSHA256(key))
	if signed.Resaved {
		a.note("%s has transport damage, and was signed as it is; repairing it will need a new signature", path)
	}
}

func (a *app) reportNotSigned(item scan.Item, err error) {
	if refused, ok := errors.AsType[*vouch.RefusedError](err); ok {
		a.refuse(refused.Result, "not signed, as "+refused.Reason)
		if refused.Result.Format == verify.Knobe && !scan.LikelyReported(item.Path) {
			a.note("if that file only quotes a KNOBE, put it in a zip or tar archive, and sign that")
		}
		return
	}
	if errors.Is(err, vouch.ErrIsSignature) {
		// A folder that was signed before holds one for each file, so only a named one is mentioned.
		if item.Kind == scan.Named {
			a.note("%v", err)
		}
		return
	}
	if errors.Is(err, vouch.ErrOtherSignature) {
		err = fmt.Errorf("%w; pass --overwrite to replace it", err)
	}
	a.note("%v", err)
	a.exitCode = exitUnchecked
}
