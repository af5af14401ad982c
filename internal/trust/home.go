// Package trust keeps what a user has decided to believe: the key pinned for each
// registry, and answers saved to be checked again later.
package trust

import (
	"fmt"
	"os"
	"path/filepath"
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
