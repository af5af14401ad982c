// Package scan finds the files under some paths and works through them on all
// cores, in a stable order and in bounded memory.
package scan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust/sshsig"
)

// An Item is one step of a walk.
type Item struct {
	Path string
	Kind Kind
	// Err is why the item cannot be checked, such as that an Unlisted folder could not be read.
	Err error
	// HasSignature means that something lies beside the file under its name and ".sig".
	HasSignature bool
	// SignsAnother means that the item is named as the signature of another in the walk.
	SignsAnother bool
}

// A Kind says how a walk came by an [Item].
type Kind int

const (
	// Named is a path that was asked for, and is not a folder.
	Named Kind = iota
	// Found is anything but a folder, inside a folder that was asked for. Links to
	// folders are Found, not followed, so a walk can neither loop nor escape.
	Found
	// Excluded is a file or folder that matches a pattern, or the temporary file of a write
	// that never finished. That one may hold a whole KNOBE, but is nobody's file.
	Excluded
	// Unlisted is a folder that could not be read.
	Unlisted
	// EndOfFolder follows the last item of a folder that was asked for.
	EndOfFolder
	// Leftover is the temporary file of a write that was killed. It may hold a whole KNOBE, and never passes.
	Leftover
)

var errLeftover = errors.New("this is the temporary file of a write that was killed")

// Stdin is the path that stands for standard input.
const Stdin = "-"

// CheckPatterns reports the first malformed exclusion pattern.
func CheckPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
			return fmt.Errorf("%q is not a valid pattern: close each [ and {", pattern)
		}
	}
	return nil
}

// Walk lists the paths in the order given, and each folder by name. It leaves out
// .git. A pattern excludes by base name, by the path within the folder asked for,
// or by the whole path.
func Walk(ctx context.Context, files safefile.FS, paths, exclude []string) []Item {
	w := walker{ctx: ctx, files: files}
	for _, pattern := range exclude {
		w.exclude = append(w.exclude, filepath.ToSlash(filepath.Clean(pattern)))
	}
	named := map[string]bool{}
	for _, path := range paths {
		named[path] = true
	}
	for _, path := range paths {
		w.path(path, named)
	}
	return w.items
}

type walker struct {
	ctx     context.Context
	files   safefile.FS
	exclude []string
	items   []Item
}

// path adds one of the paths that were named.
func (w *walker) path(path string, named map[string]bool) {
	if path == Stdin {
		w.items = append(w.items, Item{Path: path})
		return
	}
	info, err := w.files.Stat(path)
	switch {
	case err == nil && info.IsDir():
		w.folder(path, "")
		w.items = append(w.items, Item{Path: path, Kind: EndOfFolder})
	case w.excludes(filepath.Clean(path), path):
		w.items = append(w.items, Item{Path: path, Kind: Excluded})
	case safefile.IsTemporary(path):
		w.items = append(w.items, Item{Path: path, Err: errLeftover})
	default:
		_, err := w.files.Stat(path + sshsig.Suffix)
		signedPath, isSig := strings.CutSuffix(path, sshsig.Suffix)
		w.items = append(w.items, Item{Path: path, HasSignature: err == nil, SignsAnother: isSig && named[signedPath]})
	}
}

// folder lists a folder. within is its path inside the folder that was asked for.
func (w *walker) folder(path, within string) {
	var entries []fs.DirEntry
	err := w.ctx.Err()
	if err == nil {
		entries, err = w.files.ReadDir(path)
	}
	if err != nil {
		w.items = append(w.items, Item{Path: path, Kind: Unlisted, Err: err})
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		childWithin := filepath.Join(within, entry.Name())
		switch {
		case entry.Name() == ".git":
		case w.excludes(child, childWithin):
			w.items = append(w.items, Item{Path: child, Kind: Excluded})
		case entry.IsDir():
			w.folder(child, childWithin)
		case safefile.IsTemporary(child):
			w.items = append(w.items, Item{Path: child, Kind: Leftover})
		case child == Stdin:
			// A file that is really named "-" must not be taken for standard input.
			w.items = append(w.items, Item{Path: "." + string(filepath.Separator) + child, Kind: Found})
		default:
			signedName, isSig := strings.CutSuffix(entry.Name(), sshsig.Suffix)
			w.items = append(w.items, Item{
				Path:         child,
				Kind:         Found,
				HasSignature: isListed(entry.Name()+sshsig.Suffix, entries),
				SignsAnother: isSig && isListed(signedName, entries),
			})
		}
	}
}

// isListed takes a folder's entries, which are sorted by name.
func isListed(name string, entries []fs.DirEntry) bool {
	byName := func(other fs.DirEntry, name string) int { return strings.Compare(other.Name(), name) }
	_, found := slices.BinarySearchFunc(entries, name, byName)
	return found
}

func (w *walker) excludes(path, within string) bool {
	return slices.ContainsFunc(w.exclude, func(pattern string) bool {
		return slices.ContainsFunc([]string{filepath.Base(path), within, path}, func(name string) bool {
			return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(name))
		})
	})
}
