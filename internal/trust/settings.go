package trust

import (
	"crypto/ed25519"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

// Settings say whose word a user takes. Integrity needs none of them.
type Settings struct {
	// Signers is the path of an allowed_signers file. Revoked is the path of a list of keys, and needs Signers.
	Signers, Revoked string
	// Encoding is that of those two files.
	Encoding charset.Encoding
	// Registry asks the registry that the environment names about each file.
	Registry bool
	// Keys are the registry's. Without any, the user's pins apply.
	Keys []ed25519.PublicKey
	// Witnesses, if set, must have cosigned the log behind each yes from a registry, saved or not.
	Witnesses *npc.WitnessPolicy
	// Logs, if set, remembers registries' logs for every client that these settings make.
	Logs *LogMemory

	// Each of these, if set, hears of one kind of event.
	OnWait        func(time.Duration)
	OnGuess       func(path string, guess charset.Guess)
	OnSkippedLine func(path string, line sshsig.SkippedLine)
	OnNoneRevoked func(path string)
}

// Apply gives a policy the trust checks for one run. Signatures are read from files.
// It reads the lists that the settings name, and uses no network.
func (s Settings) Apply(policy *verify.Policy, files safefile.FS) error {
	policy.Answers = s.Answers()
	if s.Signers != "" {
		signers, err := s.LoadSigners()
		if err != nil {
			return err
		}
		policy.Signatures = sshsig.Checker{Signers: signers, Read: func(path string) ([]byte, error) {
			return files.Read(path, sshsig.MaxSignatureSize)
		}}
	}
	if s.Registry {
		options := s.ClientOptions()
		options.Patient = true
		client, err := NewClient(options)
		if err != nil {
			return err
		}
		policy.Registry = Registry{Asker: &run{Client: client}}
		ofThisRegistry := s.Answers()
		ofThisRegistry.OnlyFrom = client.URL()
		policy.Answers = ofThisRegistry
	}
	return nil
}

// ClientOptions returns the options of a client that trusts what the settings do.
func (s Settings) ClientOptions() ClientOptions {
	return ClientOptions{Keys: s.Keys, Witnesses: s.Witnesses, Logs: s.Logs, OnWait: s.OnWait}
}

// Answers returns the check of saved answers, against the keys or else the user's pins.
func (s Settings) Answers() answers.Checker {
	return answers.Checker{Keys: s.Keys, PinOf: defaultPinOf, Witnesses: s.Witnesses}
}

// LoadSigners reads the signers file, and takes the revoked keys out.
func (s Settings) LoadSigners() (*sshsig.Signers, error) {
	signers, err := s.readSigners()
	if err != nil {
		return nil, fmt.Errorf("the signers file: %w", err)
	}
	if s.Revoked != "" {
		if err := s.readRevoked(signers); err != nil {
			return nil, fmt.Errorf("the list of revoked keys: %w", err)
		}
		// A failed download leaves an empty list, and so does having nothing to revoke.
		if !signers.HasRevoked() && s.OnNoneRevoked != nil {
			s.OnNoneRevoked(s.Revoked)
		}
	}
	return signers, nil
}

func (s Settings) readSigners() (*sshsig.Signers, error) {
	data, err := safefile.Read(s.Signers, sshsig.MaxListSize)
	if err != nil {
		return nil, err
	}
	signers, err := sshsig.ParseSigners(data, s.decoding(s.Signers))
	if err != nil {
		return nil, safefile.Describe(s.Signers, err)
	}
	if s.OnSkippedLine != nil {
		for _, line := range signers.Skipped {
			s.OnSkippedLine(s.Signers, line)
		}
	}
	return signers, nil
}

func (s Settings) readRevoked(signers *sshsig.Signers) error {
	data, err := safefile.Read(s.Revoked, sshsig.MaxListSize)
	if err != nil {
		return err
	}
	return safefile.Describe(s.Revoked, signers.Revoke(data, s.decoding(s.Revoked)))
}

func (s Settings) decoding(path string) charset.Options {
	options := charset.Options{Encoding: s.Encoding}
	if s.OnGuess != nil {
		options.OnGuess = func(guess charset.Guess) { s.OnGuess(path, guess) }
	}
	return options
}
