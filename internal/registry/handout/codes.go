package handout

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/qrcode"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/safefile"
)

// A CodeFolder takes a PNG file for each link. A later file for the same record replaces the earlier one.
type CodeFolder struct {
	path string
	// spellings holds each file's name, by that name in lower case.
	spellings map[string]string
	// OnRenamed, if set, hears of a record whose file could not have the usual name.
	OnRenamed func(link store.Link, name string)
}

// OpenCodeFolder makes the folder if it is missing. It is private, since each code opens a record.
func OpenCodeFolder(path string) (*CodeFolder, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, safefile.Describe(path, err)
	}
	files, err := os.ReadDir(path)
	if err != nil {
		return nil, safefile.Describe(path, err)
	}
	folder := &CodeFolder{path: path, spellings: map[string]string{}}
	for _, file := range files {
		folder.spellings[strings.ToLower(file.Name())] = file.Name()
	}
	return folder, nil
}

// Add writes a link's code.
func (f *CodeFolder) Add(link store.Link) error {
	code, err := qrcode.Encode(link.String())
	if err != nil {
		return err
	}
	return safefile.Write(filepath.Join(f.path, f.nameFor(link)), code.PNG(), safefile.WriteOptions{Overwrite: true})
}

// nameFor keeps ids that differ only in case apart. Windows and macOS would take their files
// for one, and someone's certificate would get another's code.
func (f *CodeFolder) nameFor(link store.Link) string {
	name := FileStem(link) + ".png"
	if taken, ok := f.spellings[strings.ToLower(name)]; ok && taken != name {
		name = FileStem(link) + "~" + shortDigest(link.ID) + ".png"
		if f.OnRenamed != nil {
			f.OnRenamed(link, name)
		}
	}
	f.spellings[strings.ToLower(name)] = name
	return name
}

// FileStem returns a record's own name for a file, without an extension. Every system allows it.
// A slash becomes +, and other unusual characters become ~ and their code.
func FileStem(link store.Link) string {
	// With a digest and an extension, this stays within the 255 bytes that a name may have.
	const longest = 200
	const usual = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._"
	stem := []byte(link.Kind + "-")
	for _, character := range []byte(link.ID) {
		switch {
		case character == '/':
			stem = append(stem, '+')
		case strings.IndexByte(usual, character) >= 0:
			stem = append(stem, character)
		default:
			stem = fmt.Appendf(stem, "~%02X", character)
		}
	}
	if len(stem) > longest {
		return string(stem[:longest]) + "~" + shortDigest(link.ID)
	}
	return string(stem)
}

func shortDigest(id string) string { return npcwire.Digest([]byte(id))[:12] }
