package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/vouch"
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/verify"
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
func trustFlags(command *cobra.Command) func() (trust.Settings, error) {
	flags := command.Flags()
	signers := flags.String("signers", "", "require a signature by a key in the OpenSSH allowed_signers `FILE`")
	revoked := flags.String("revoked-keys", "", "with --signers, reject the public keys listed in `FILE`")
	encoding := addEncodingFlag(command, "the text files that flags name")
	asksRegistry := flags.Bool("registry", false,
		"require that the registry at "+trust.URLVariable+" vouches for each file; only hashes are sent")
	readRegistryTrust := registryTrustFlags(command)

	return func() (trust.Settings, error) {
		if err := refuseEmpty(command, "signers", "revoked-keys"); err != nil {
			return trust.Settings{}, err
		}
		if *revoked != "" && *signers == "" {
			return trust.Settings{}, usageError(command, "--revoked-keys needs --signers")
		}
		settings, err := readRegistryTrust()
		settings.Signers = *signers
		settings.Revoked = *revoked
		settings.Encoding = encoding.named
		settings.Registry = *asksRegistry
		return settings, err
	}
}

// registryTrustFlags is [trustFlags] for a command that deals only with a registry's answers.
func registryTrustFlags(command *cobra.Command) func() (trust.Settings, error) {
	flags := command.Flags()
	givenKeys := flags.StringArray("trust-key", nil,
		"trust this public `KEY` of the registry, instead of a pin (repeatable)")
	policyPath := flags.String("witness-policy", "",
		"require that the witnesses named in `FILE` have cosigned the registry's log")

	return func() (trust.Settings, error) {
		if err := refuseEmpty(command, "witness-policy"); err != nil {
			return trust.Settings{}, err
		}
		keys, err := trust.ConfiguredKeys("--trust-key", *givenKeys)
		if err != nil {
			return trust.Settings{}, err
		}
		witnesses, err := trust.ConfiguredWitnesses(*policyPath)
		return trust.Settings{Keys: keys, Witnesses: witnesses}, err
	}
}

// withWarnings returns settings that tell the user of whatever is doubtful while they are applied.
func (a *app) withWarnings(settings trust.Settings) trust.Settings {
	settings.OnGuess = func(path string, guess charset.Guess) { a.warnOfGuess(path, guess) }
	settings.OnSkippedLine = func(path string, line sshsig.SkippedLine) { a.note("warning: %s: %s", path, line) }
	settings.OnNoneRevoked = func(path string) { a.note("warning: %s lists no key, so none counts as revoked", path) }

	// The next two may run on a worker, so they must not flush standard output as note does.
	tell := func(message string) { fmt.Fprintln(a.stderr, "assay: "+printable.Escape(message)) }
	settings.OnWait = func(wait time.Duration) {
		tell(fmt.Sprintf("the registry's rate limit is used up; waiting %v", wait))
	}
	settings.Logs = &trust.LogMemory{OnUnsaved: func(warning error) { tell("warning: " + warning.Error()) }}
	return settings
}

// newProgress returns the progress line of a run over some items. Standard output clears it before each write.
func (a *app) newProgress(verb string, items int) *render.Progress {
	progress := render.NewProgress(a.stderr, takesEscapes(os.Stderr), verb, items)
	a.stdout.Reset(progress.Around(os.Stdout))
	return progress
}

func showReading(progress *render.Progress) func(scan.Progress) {
	return func(file scan.Progress) { progress.Reading(time.Now(), file.Path, file.Done, file.Size) }
}

// claimAbout returns the registry claim about a file of any kind. If the file is
// refused, it says why, sets the exit code and returns "".
func (a *app) claimAbout(command *cobra.Command, path string, purpose vouch.Purpose) (string, error) {
	source, size := a.stdin, int64(0)
	if path != scan.Stdin {
		file, fileSize, err := safefile.FS{}.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source, size = file, fileSize
	}
	progress := a.newProgress("read", 1)
	content := scan.NewContent(command.Context(), path, source, size, showReading(progress))
	claim, err := vouch.Claim(command.Context(), path, content, purpose)
	progress.Clear()

	if refused, ok := errors.AsType[*vouch.RefusedError](err); ok {
		outcome := "not attested"
		if purpose == vouch.ToRevoke {
			outcome = "not revoked"
		}
		a.refuse(refused.Result, outcome+", as "+refused.Reason)
		return "", nil
	}
	return claim, safefile.Describe(path, err)
}

// refuse says why a command left a file alone, and sets the exit code.
func (a *app) refuse(result *verify.Result, why string) {
	a.note("%s: %s", result.Path, why)
	text := render.Text{Out: a.stderr, Colour: takesColour(os.Stderr)}
	text.Findings("  ", result.Findings)
	a.exitCode = max(a.exitCode, exitDoesNotHold, result.Gate.ExitCode())
}
