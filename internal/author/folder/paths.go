package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// The reasons why a path is not used.
var (
	ErrLink        = errors.New("is a symbolic link; name the file that it leads to")
	ErrLinkOutside = errors.New("is a symbolic link that leads out of the folder, or nowhere")
	// ErrOverlap means that a copy could land on one of the files that are being copied.
	ErrOverlap = errors.New("the output folder is, or holds, the folder of notes")
)

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// realPath returns an absolute path without links. Its last parts need not exist.
func realPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	parent := filepath.Dir(absolute)
	if parent == absolute {
		return absolute
	}
	return filepath.Join(realPath(parent), filepath.Base(absolute))
}

// pathWithin returns a path as seen from a folder, if it is that folder or lies inside it.
func pathWithin(folder, path string) (within string, isInside bool) {
	within, err := filepath.Rel(folder, path)
	return within, err == nil && filepath.IsLocal(within)
}

// leadsToFileIn reports whether a link leads to a regular file inside a folder, which is a [realPath].
func leadsToFileIn(folder, link string) bool {
	info, err := os.Stat(link)
	_, isInside := pathWithin(folder, realPath(link))
	return err == nil && info.Mode().IsRegular() && isInside
}
