//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner keeps root from taking over a user's file by replacing it. Others may not
// give a file away, so a failure is no error.
func keepOwner(file *os.File, replaces fs.FileInfo) {
	if old, ok := replaces.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(old.Uid), int(old.Gid))
	}
}
