package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/knobe"
)

// This file holds the flags and steps that the commands which check files share.

func excludeFlag(command *cobra.Command) *[]string {
	return command.Flags().StringArray("exclude", nil, "skip files and folders that match `GLOB` (repeatable)")
}

func walk(command *cobra.Command, paths, exclude []string) ([]scan.Item, error) {
	if err := scan.CheckPatterns(exclude); err != nil {
		return nil, usageError(command, "--exclude: %v", err)
	}
	return scan.Walk(command.Context(), safefile.FS{}, paths, exclude), nil
}

// refuseEmpty keeps a variable that a script left unset from switching a check off.
func refuseEmpty(command *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := command.Flag(name); flag.Changed && flag.Value.String() == "" {
			return usageError(command, "--%s is empty", name)
		}
	}
	return nil
}

// trustFlags adds the flags that say whose word to take, and returns a function that reads them.
func trustFlags(command *cobra.Command) func() (check.TrustSettings, error) {
	var settings check.TrustSettings
	var keys []string
	flags := command.Flags()
	flags.StringVar(&settings.Signers, "signers", "", "require a signature by a key in the OpenSSH allowed_signers `FILE`")
	flags.StringVar(&settings.Revoked, "revoked-keys", "", "with --signers, reject the public keys listed in `FILE`")
	flags.BoolVar(&settings.Registry, "registry", false, "require that the registry at "+trust.URLVariable+" vouches for each file; only hashes are sent")
	addTrustKeyFlag(command, &keys)
	return func() (_ check.TrustSettings, err error) {
		if err = refuseEmpty(command, "signers", "revoked-keys"); err == nil {
			settings.Keys, err = trust.ConfiguredKeys(keys)
		}
		return settings, err
	}
}

// checkFile reads one file and checks its integrity.
func (a *app) checkFile(command *cobra.Command, path string) ([]byte, *check.File, error) {
	data, err := a.read(path, knobe.MaxSize)
	if err != nil {
		return nil, nil, err
	}
	return data, new(check.Options).Bytes(command.Context(), path, data), nil
}

// refuse says why a command left a file alone, and sets the exit code.
func (a *app) refuse(report *check.File, why string) {
	a.note("%s: %s", report.Path, why)
	(&render.Text{Out: a.stderr, Colour: takesColour(os.Stderr)}).Findings("  ", report.Findings)
	if a.exitCode = max(a.exitCode, exitDoesNotHold); report.Gate == check.Unchecked {
		a.exitCode = exitUnchecked
	}
}
