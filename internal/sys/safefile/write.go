package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// WriteOptions adjust [FS.Write]. The zero value makes a new, ordinary file.
type WriteOptions struct {
	// Overwrite allows replacing a regular file. Without it, an existing file
	// gives [fs.ErrExist], even if it appears during the call.
	Overwrite bool
	// Private gives the file mode 0600 and new folders 0700. Otherwise a replaced
	// file keeps its mode.
	Private bool
}

// Write is [FS.Write] on the whole file system.
func Write(path string, data []byte, options WriteOptions) error {
	return FS{}.Write(path, data, options)
}

// Write stores data at path, creating folders as needed. Readers and crashes see
// the old content or the new, never a part. A failed call leaves nothing behind.
func (f FS) Write(path string, data []byte, options WriteOptions) error {
	sys, name, err := f.locate(path)
	if err != nil {
		return err
	}
	return Describe(path, write(sys, name, data, options))
}

func write(sys system, name string, data []byte, options WriteOptions) (err error) {
	old, err := sys.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("is a folder, link or device, and only a regular file can be replaced")
	case !options.Overwrite:
		return fs.ErrExist
	}
	fileMode, folderMode := fs.FileMode(0o666), fs.FileMode(0o777)
	if options.Private {
		fileMode, folderMode, old = 0o600, 0o700, nil
	}

	folder := filepath.Dir(name)
	made := missingFolders(sys, folder)
	defer func() {
		for _, folder := range made {
			if err != nil {
				_ = sys.Remove(folder) // fails, rightly, if another writer has used it
			}
		}
	}()
	if err := sys.MkdirAll(folder, folderMode); err != nil {
		return err
	}
	temporary := filepath.Join(folder, ".assay-"+rand.Text()+".tmp")
	if err := create(sys, temporary, data, fileMode, old); err != nil {
		return err
	}
	defer func() { _ = sys.Remove(temporary) }() // already gone after a rename

	if options.Overwrite {
		err = rename(sys, temporary, name)
	} else if err = sys.Link(temporary, name); err != nil && !errors.Is(err, fs.ErrExist) {
		// FAT and some network drives have no hard links: claim the name, then fill it.
		if err = create(sys, name, nil, fileMode, nil); err == nil {
			err = rename(sys, temporary, name)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return fs.ErrExist
	}
	if err == nil {
		syncFolder(sys, folder)
	}
	return err
}

// missingFolders lists folder and those of its parents that do not exist, deepest first.
func missingFolders(sys system, folder string) (missing []string) {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := sys.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, folder)
	}
	return missing
}

// create writes a new file durably, with the owner and mode of the one that it replaces, if any.
func create(sys system, name string, data []byte, mode fs.FileMode, replaces fs.FileInfo) error {
	file, err := sys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if replaces != nil {
		keepOwner(file, replaces)
		err = file.Chmod(replaces.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = sys.Remove(name)
	}
	return err
}

// rename retries on Windows, where a scanner or an editor may hold the target for a moment.
func rename(sys system, from, to string) error {
	err := sys.Rename(from, to)
	for try := 0; err != nil && runtime.GOOS == "windows" && try < 20; try++ {
		time.Sleep(25 * time.Millisecond)
		err = sys.Rename(from, to)
	}
	return err
}

// syncFolder makes a new name durable where the system allows it; Windows does not.
func syncFolder(sys system, name string) {
	if folder, err := sys.OpenFile(name, os.O_RDONLY, 0); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
