// Package safefile reads files in bounded time and memory, writes them
// atomically, and can confine both to chosen folders.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// An FS is the part of the file system that may be used. The zero FS is all of it.
type FS struct {
	confined bool
	roots    []root
}

type root struct {
	*os.Root
	names []string // absolute paths, as given and with links resolved
}

// Confine returns an FS that reaches only what is inside the given folders,
// whatever links they hold. With no folders it reaches nothing.
func Confine(folders []string) (FS, error) {
	files := FS{confined: true}
	for _, folder := range folders {
		absolute, err := filepath.Abs(folder)
		if err != nil {
			return FS{}, Describe(folder, err)
		}
		resolved, err := filepath.EvalSymlinks(absolute)
		if err != nil {
			return FS{}, Describe(folder, err)
		}
		opened, err := os.OpenRoot(resolved)
		if err != nil {
			return FS{}, Describe(folder, err)
		}
		files.roots = append(files.roots, root{opened, []string{absolute, resolved}})
	}
	return files, nil
}

// Abs returns the absolute form of path. Under [Confine], a relative path starts
// at the first folder, since a server's working directory is arbitrary.
func (f FS) Abs(path string) string {
	if len(f.roots) > 0 && !filepath.IsAbs(path) {
		return filepath.Join(f.roots[0].names[0], path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// system is what [os.Root] and the whole file system have in common.
type system interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	MkdirAll(name string, perm fs.FileMode) error
	Link(oldname, newname string) error
	Rename(oldname, newname string) error
	Remove(name string) error
}

type unconfined struct{}

func (unconfined) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (unconfined) Stat(name string) (fs.FileInfo, error)        { return os.Stat(name) }
func (unconfined) Lstat(name string) (fs.FileInfo, error)       { return os.Lstat(name) }
func (unconfined) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(name, perm) }
func (unconfined) Link(oldname, newname string) error           { return os.Link(oldname, newname) }
func (unconfined) Rename(oldname, newname string) error         { return os.Rename(oldname, newname) }
func (unconfined) Remove(name string) error                     { return os.Remove(name) }

// ErrOutside means that a path is not inside the folders given to [Confine].
var ErrOutside = errors.New("outside the allowed folders")

// locate returns the system that holds path, and the path's name within it.
func (f FS) locate(path string) (system, string, error) {
	if !f.confined {
		return unconfined{}, path, nil
	}
	var allowed []string
	for _, r := range f.roots {
		for _, folder := range r.names {
			if name, err := filepath.Rel(folder, f.Abs(path)); err == nil && filepath.IsLocal(name) {
				return r.Root, name, nil
			}
		}
		allowed = append(allowed, r.names[0])
	}
	if allowed == nil {
		allowed = []string{"there are none"}
	}
	return nil, "", Describe(path, fmt.Errorf("%w (%s); start the server with --root to allow a folder",
		ErrOutside, strings.Join(allowed, ", ")))
}

// An Error says what is wrong with a path, in words for a user.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return e.Path + ": " + e.Reason() }
func (e *Error) Unwrap() error { return e.Err }

// Reason is the message without the path.
func (e *Error) Reason() string {
	switch {
	case errors.Is(e.Err, fs.ErrNotExist):
		return "no such file or folder"
	case errors.Is(e.Err, syscall.ELOOP):
		return "its symbolic links form a loop"
	case strings.Contains(e.Err.Error(), "path escapes from parent"): // os does not export this error
		return "a symbolic link is absolute, or leads " + ErrOutside.Error()
	}
	return e.Err.Error()
}

// Describe replaces the system call's name and path with the path that the user gave.
func Describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return &Error{path, err}
}
