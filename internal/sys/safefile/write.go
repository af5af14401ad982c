package safefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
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
	// Mode, if set, is that of a new file before the umask, as when the file is a copy of another.
	Mode fs.FileMode
}

// Write is [FS.Write] on the whole file system.
func Write(path string, data []byte, options WriteOptions) error {
	return FS{}.Write(path, data, options)
}

// Write stores data at path, creating folders as needed. Readers and crashes see the old
// content or the new, never a part. A call that fails or is interrupted leaves nothing behind.
func (f FS) Write(path string, data []byte, options WriteOptions) error {
	return f.Stream(path, contentOf(data), options)
}

// Content writes all that a file is to hold.
type Content func(io.Writer) error

func contentOf(data []byte) Content {
	return func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	}
}

// Stream is [FS.Write] for content that is too large to hold in memory. Signals wait until content has returned.
func (f FS) Stream(path string, content Content, options WriteOptions) error {
	sys, name, err := f.locate(path)
	if err != nil {
		return err
	}
	w := atomicWrite{sys: sys, name: name, content: content, WriteOptions: options}
	return Describe(path, w.run())
}

// The name of a temporary file is these two, with random letters between them.
const (
	temporaryPrefix = ".assay-"
	temporarySuffix = ".tmp"
)

// IsTemporary reports whether path names the temporary file of a write. One is left
// behind only if the process is killed outright, or the machine stops.
func IsTemporary(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, temporaryPrefix) && strings.HasSuffix(name, temporarySuffix)
}

// An atomicWrite puts data in a temporary file beside its target, and then gives that file the target's name.
type atomicWrite struct {
	WriteOptions
	sys     system
	name    string
	content Content
	// lastCheck, if set, runs once the data is on disk. Its error stops the write.
	lastCheck func() error
	// syncLater, if set, takes over the syncing of the target's folder.
	syncLater func(folder string)
}

func (w atomicWrite) run() error {
	replaced, err := w.fileToReplace()
	if err != nil {
		return err
	}
	writes.begin()
	defer writes.end()

	folder := filepath.Dir(w.name)
	newFolders := missingFolders(w.sys, folder)
	if err := w.store(folder, replaced); err != nil {
		for _, made := range newFolders {
			_ = w.sys.Remove(made) // fails, as it should, if another writer has used the folder
		}
		return err
	}
	if w.syncLater != nil {
		w.syncLater(folder)
	} else {
		syncFolder(w.sys, folder)
	}
	return nil
}

// fileToReplace describes the file that has the target's name, or returns nil if none has.
func (w atomicWrite) fileToReplace() (fs.FileInfo, error) {
	info, err := w.sys.Lstat(w.name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("is a folder, link or device, and only a regular file can be replaced")
	case !w.Overwrite:
		return nil, fs.ErrExist
	}
	return info, nil
}

func (w atomicWrite) store(folder string, replaced fs.FileInfo) error {
	if err := w.sys.MkdirAll(folder, w.folderMode()); err != nil {
		return err
	}
	if w.Private {
		replaced = nil // a private file does not take over the old mode or owner
	}
	temporary := filepath.Join(folder, temporaryPrefix+rand.Text()+temporarySuffix)
	if err := create(w.sys, temporary, w.content, w.fileMode(), replaced); err != nil {
		return err
	}
	defer func() { _ = w.sys.Remove(temporary) }() // it is already gone after a rename

	if w.lastCheck != nil {
		if err := w.lastCheck(); err != nil {
			return err
		}
	}
	err := w.publish(temporary)
	if errors.Is(err, fs.ErrExist) {
		return fs.ErrExist // the system's own error would name the temporary file
	}
	return err
}

// publish gives the temporary file the target's name.
func (w atomicWrite) publish(temporary string) error {
	if w.Overwrite {
		return rename(w.sys, temporary, w.name)
	}
	// Unlike a rename, a hard link fails if the name has been taken meanwhile.
	err := w.sys.Link(temporary, w.name)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and some network drives have no hard links. Claim the name with an empty file, then replace that.
	if err := create(w.sys, w.name, contentOf(nil), w.fileMode(), nil); err != nil {
		return err
	}
	return rename(w.sys, temporary, w.name)
}

func (o WriteOptions) fileMode() fs.FileMode {
	if o.Private {
		return 0o600
	}
	return cmp.Or(o.Mode, 0o666)
}

func (o WriteOptions) folderMode() fs.FileMode {
	if o.Private {
		return 0o700
	}
	return 0o777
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
func create(sys system, name string, content Content, mode fs.FileMode, replaces fs.FileInfo) error {
	file, err := sys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if replaces != nil {
		keepOwner(file, replaces)
		err = file.Chmod(replaces.Mode().Perm())
	}
	if err == nil {
		err = content(file)
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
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
