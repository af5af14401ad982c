//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a new file the owner of the one that it replaces, so that root does not take
// over a user's file. Only root may change an owner, so a failure is not an error.
func keepOwner(file *os.File, replaces fs.FileInfo) {
	if old, ok := replaces.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(old.Uid), int(old.Gid))
	}
}
