// Package trust keeps what a user has decided to believe: whose signatures count, which
// registry to ask, the key that is pinned for each, and how far its log had come. It reads those
// from files and from the environment, and gives them to the package verify as its trust checks.
package trust

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Home returns the folder of assay's stored state. It may not exist yet.
func Home() (string, error) {
	if home := os.Getenv("ASSAY_HOME"); home != "" {
		return home, nil
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for assay's state (%w); set ASSAY_HOME", err)
	}
	return filepath.Join(config, "assay"), nil
}

// Lock waits until no other process is changing the stored file at path. It makes the file's folder if need be.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(path + ".lock").Lock()
}
