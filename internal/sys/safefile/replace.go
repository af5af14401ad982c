package safefile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
)

// ErrChanged means that another program changed a file after it was read, so it was not replaced.
var ErrChanged = errors.New("was changed by another program after it was read, so it was left as it is")

// Replace is [FS.Write] for a file that was read earlier. It fails with [ErrChanged] unless the
// file still holds old. That is checked last of all, after the slow work of putting data on disk.
func (f FS) Replace(path string, old, data []byte) error {
	sys, name, err := f.locate(path)
	if err != nil {
		return err
	}
	w := atomicWrite{sys: sys, name: name, content: contentOf(data), WriteOptions: WriteOptions{Overwrite: true}}
	w.lastCheck = func() error { return f.checkUnchanged(path, old) }
	return Describe(path, w.run())
}

func (f FS) checkUnchanged(path string, old []byte) error {
	before, err := f.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && before.Size() != int64(len(old))) {
		return ErrChanged
	}
	current, err := f.Read(path, int64(len(old)))
	if err != nil {
		return errors.Unwrap(err) // Replace adds the path
	}
	// Reading a large file takes time, in which it could be saved again.
	after, err := f.Stat(path)
	if err != nil || !os.SameFile(before, after) || !after.ModTime().Equal(before.ModTime()) {
		return ErrChanged
	}
	if !bytes.Equal(current, old) {
		return ErrChanged
	}
	return nil
}
