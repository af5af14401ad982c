// Package clients adds assay to an MCP client's settings, and takes it out again.
//
// It edits the text, so that comments and layout stay. It then parses the result,
// and writes nothing unless every other setting is as it was.
package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/assay/assay/internal/sys/safefile"
)

const maxSettingsSize = 64 << 20

// A Change is what [Client.Install] or [Client.Uninstall] did.
type Change struct {
	Changed bool
	// Backup is the path of a copy of the old file, if there was one to change.
	Backup string
	// Args are those of the installed entry. They include the flags that it kept.
	Args []string
}

// An EditError says why the content of a file could not be edited. The file is unchanged.
type EditError struct {
	Path string
	Err  error
}

func (e *EditError) Error() string { return fmt.Sprintf("%s was left alone: %v", e.Path, e.Err) }
func (e *EditError) Unwrap() error { return e.Err }

// Install puts the entry in the settings at path.
func (c Client) Install(path string, entry Entry) (Change, error) {
	file, err := readSettings(path)
	if err != nil {
		return Change{}, err
	}
	updated, args, err := c.withEntry(file.text(), entry)
	if err != nil {
		return Change{}, &EditError{Path: file.path, Err: err}
	}
	// A file that differs only by its byte order mark is rewritten too, because some clients cannot read one.
	if bytes.Equal(updated, file.content) {
		return Change{Args: args}, nil
	}
	backup, err := file.replace(updated)
	return Change{Changed: err == nil, Backup: backup, Args: args}, err
}

// Uninstall removes assay's entry from the settings at path.
func (c Client) Uninstall(path string) (Change, error) {
	file, err := readSettings(path)
	if err != nil {
		return Change{}, err
	}
	updated, err := c.withoutEntry(file.text())
	if err != nil {
		return Change{}, &EditError{Path: file.path, Err: err}
	}
	if bytes.Equal(updated, file.text()) {
		return Change{}, nil
	}
	backup, err := file.replace(updated)
	return Change{Changed: err == nil, Backup: backup}, err
}

// A settingsFile is a file as it was read. One that does not exist is empty.
type settingsFile struct {
	path    string
	exists  bool
	content []byte
}

func readSettings(path string) (settingsFile, error) {
	path, err := followLinks(path)
	if err != nil {
		return settingsFile{}, err
	}
	content, err := safefile.Read(path, maxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return settingsFile{path: path}, nil
	}
	return settingsFile{path: path, exists: true, content: content}, err
}

// followLinks finds the file to replace. Settings are often a link into a repository of
// dotfiles, and that link must stay.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved, nil
	}
	if target, linkErr := os.Readlink(path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s is a link to %s, which does not exist; create that file, or remove the link",
			path, target)
	}
	return path, nil // the file is new, or reading it will say what is wrong
}

// text returns the content without a byte order mark.
func (f settingsFile) text() []byte { return bytes.TrimPrefix(f.content, []byte("\uFEFF")) }

// replace writes new content, and returns the path of the backup if it made one.
func (f settingsFile) replace(content []byte) (backup string, err error) {
	if !f.exists {
		return "", safefile.Write(f.path, content, safefile.WriteOptions{})
	}
	if backup, err = f.backUp(); err != nil {
		return "", err
	}
	// A running client may save its settings at any time. Replace fails instead of undoing that.
	return backup, safefile.FS{}.Replace(f.path, f.content, content)
}

// backUp never replaces an earlier backup. Settings can hold secrets, so only the user may read the copy.
func (f settingsFile) backUp() (string, error) {
	name := f.path + ".bak"
	for number := 2; ; number++ {
		err := safefile.Write(name, f.content, safefile.WriteOptions{Private: true})
		if !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = fmt.Sprintf("%s.%d.bak", f.path, number)
	}
}
