//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// keepOwner does nothing on Windows, where a new file takes its permissions from its folder.
func keepOwner(*os.File, fs.FileInfo) {}
