package check

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/sshsig"
)

// TrustSettings say whose word a user takes. Integrity needs none of them.
type TrustSettings struct {
	// Signers is the path of an allowed_signers file, and Revoked that of a list of keys.
	Signers, Revoked string
	// Registry asks the registry that the environment names about each file.
	Registry bool
	// Keys are the registry's. Without any, the user's pins apply.
	Keys []ed25519.PublicKey
	// OnWait, if set, hears of each wait for the registry's rate limit.
	OnWait func(time.Duration)
}

// Trust is [TrustSettings] made ready for one run. The zero Trust checks no one's word.
type Trust struct {
	signers  *sshsig.Signers
	keys     []ed25519.PublicKey
	registry *registryLink
}

type registryLink struct {
	*trust.Client
	// failure is an error that every later question would meet too, perhaps after a long wait.
	failure atomic.Pointer[error]
}

// Load reads the files that the settings name. It uses no network.
func (s TrustSettings) Load() (Trust, error) {
	t := Trust{keys: s.Keys}
	if s.Revoked != "" && s.Signers == "" {
		return t, errors.New("--revoked-keys needs --signers")
	}
	err := readList("--signers", s.Signers, func(data []byte) (err error) {
		t.signers, err = sshsig.ParseSigners(data)
		return err
	})
	if err == nil {
		err = readList("--revoked-keys", s.Revoked, t.signers.Revoke)
	}
	if err == nil && s.Registry {
		t.registry = &registryLink{}
		t.registry.Client, err = trust.NewClient(trust.ClientOptions{Keys: s.Keys, Patient: true, OnWait: s.OnWait})
	}
	return t, err
}

func readList(flag, path string, parse func([]byte) error) error {
	if path == "" {
		return nil
	}
	data, err := safefile.Read(path, sshsig.MaxListSize)
	if err == nil {
		err = safefile.Describe(path, parse(data))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}
