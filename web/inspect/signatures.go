package inspect

import (
	"io"
	"io/fs"
	"strings"

	"github.com/assay/assay/internal/trust/sshsig"
)

// signatureFiles are the signatures among a request's files, by their names.
// It has only those that came with the file that they are for.
type signatureFiles map[string][]byte

func findSignatures(files []File) signatureFiles {
	names := map[string]bool{}
	for _, file := range files {
		names[file.Name] = true
	}
	found := signatureFiles{}
	for _, file := range files {
		signedName, hasSuffix := strings.CutSuffix(file.Name, sshsig.Suffix)
		if !hasSuffix || !names[signedName] || file.Size > sshsig.MaxSignatureSize {
			continue
		}
		// Anything else under such a name is checked like any other file, so that nothing can hide there.
		if data, err := io.ReadAll(file.content()); err == nil && sshsig.IsSignature(data) {
			found[file.Name] = data
		}
	}
	return found
}

func (s signatureFiles) isSignatureOfAnother(file File) bool { return s[file.Name] != nil }
func (s signatureFiles) hasOneFor(file File) bool            { return s[file.Name+sshsig.Suffix] != nil }

func (s signatureFiles) read(name string) ([]byte, error) {
	if data, ok := s[name]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}
