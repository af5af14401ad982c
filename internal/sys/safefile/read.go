package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
)

// ErrFolder and ErrSpecial are the reasons why something that exists is not read.
var (
	ErrFolder  = errors.New("is a folder, not a file")
	ErrSpecial = errors.New("is a pipe, socket or device, not a regular file; " +
		"pass its content instead, as standard input or as text")
)

// A TooLargeError means that the input is over the limit, and was not read whole.
type TooLargeError struct {
	Limit int64
	// Size is the input's size. For a stream it is only as much as was read.
	Size int64
	// Head is the start of the input, from which a caller can tell what kind of file it is.
	Head []byte
}

const headSize = 64 << 10

func (e *TooLargeError) Error() string {
	if e.Limit%(1<<20) == 0 {
		return fmt.Sprintf("is larger than the limit of %d MiB", e.Limit>>20)
	}
	return fmt.Sprintf("is larger than the limit of %d bytes", e.Limit)
}

// SizeWithoutBOM is Size less any leading UTF-8 byte order mark.
func (e *TooLargeError) SizeWithoutBOM() int64 {
	const byteOrderMark = "\uFEFF"
	if bytes.HasPrefix(e.Head, []byte(byteOrderMark)) {
		return e.Size - int64(len(byteOrderMark))
	}
	return e.Size
}

// Stat describes path, following links.
func (f FS) Stat(path string) (fs.FileInfo, error) {
	sys, name, err := f.locate(path)
	if err != nil {
		return nil, err
	}
	info, err := sys.Stat(name)
	return info, Describe(path, err)
}

// Open opens a regular file and returns its size. It never waits on a pipe or a device.
func (f FS) Open(path string) (*os.File, int64, error) {
	file, err := f.open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil {
		err = needRegular(info)
	}
	if err != nil {
		file.Close()
		return nil, 0, Describe(path, err)
	}
	return file, info.Size(), nil
}

func (f FS) open(path string) (*os.File, error) {
	sys, name, err := f.locate(path)
	if err != nil {
		return nil, err
	}
	// Without these flags, opening a pipe would wait for a writer, and a terminal could become the process's own.
	file, err := sys.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if errors.Is(err, syscall.ENXIO) {
		err = ErrSpecial
	}
	return file, Describe(path, err)
}

func needRegular(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return ErrFolder
	case !info.Mode().IsRegular():
		return ErrSpecial
	}
	return nil
}

// Read returns the content of a regular file of at most limit bytes.
func (f FS) Read(path string, limit int64) ([]byte, error) {
	file, size, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadSized(file, size, limit)
	return data, Describe(path, err)
}

// Read is [FS.Read] on the whole file system.
func Read(path string, limit int64) ([]byte, error) { return FS{}.Read(path, limit) }

// ReadAll reads a stream of at most limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) { return ReadSized(r, remainingSize(r), limit) }

// remainingSize returns how much is left to read if r is a regular file, and otherwise 0.
func remainingSize(r io.Reader) int64 {
	file, isFile := r.(*os.File)
	if !isFile {
		return 0
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	offset, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0
	}
	return max(info.Size()-offset, 0)
}

// ReadSized is [ReadAll] for input whose size is known, though it may still grow.
func ReadSized(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		head, err := io.ReadAll(io.LimitReader(r, headSize))
		if err != nil {
			return nil, err
		}
		return nil, &TooLargeError{Limit: limit, Size: size, Head: head}
	}
	data := make([]byte, size+1) // the spare byte shows whether more follows
	n, err := io.ReadFull(r, data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return data[:n], nil
	}
	if err != nil {
		return nil, err
	}
	// The input is longer than its size said.
	data, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(data), r), limit+1))
	if err == nil && int64(len(data)) > limit {
		head := slices.Clone(data[:min(len(data), headSize)])
		return nil, &TooLargeError{Limit: limit, Size: int64(len(data)), Head: head}
	}
	return data, err
}

// ReadDir returns a folder's entries, sorted by name.
func (f FS) ReadDir(path string) ([]fs.DirEntry, error) {
	folder, err := f.open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, Describe(path, err)
}
