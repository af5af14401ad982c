package inspect

import (
	"io"
	"io/fs"
	"strings"

	"github.com/assay/assay/internal/trust/sshsig"
)

// signatureFiles are the signatures among a request's files that came with the file that they are for.
type signatureFiles struct {
	// names are those of the signatures themselves.
	names map[string]bool
	// bySigned holds each signature under the name of the file that it is for.
	bySigned map[string][]byte
}

func findSignatures(files []File) signatureFiles {
	given := map[string]bool{}
	for _, file := range files {
		given[file.Name] = true
	}
	found := signatureFiles{names: map[string]bool{}, bySigned: map[string][]byte{}}
	for i, file := range files {
		signedName, hasSuffix := strings.CutSuffix(file.Name, sshsig.Suffix)
		// Saving an attachment may rename it, as to "report (1).pdf". Of two files, there is no doubt which is meant.
		if len(files) == 2 && !file.InFolder && !strings.HasSuffix(files[1-i].Name, sshsig.Suffix) {
			signedName = files[1-i].Name
		}
		if !hasSuffix || !given[signedName] || file.Size > sshsig.MaxSignatureSize {
			continue
		}
		// Anything else under such a name is checked like any other file, so that nothing can hide there.
		if data, err := io.ReadAll(file.content()); err == nil && sshsig.IsSignature(data) {
			found.names[file.Name] = true
			found.bySigned[signedName] = data
		}
	}
	return found
}

func (s signatureFiles) isSignatureOfAnother(file File) bool { return s.names[file.Name] }
func (s signatureFiles) hasOneFor(file File) bool            { return s.bySigned[file.Name] != nil }

// read takes the name that a signature would have beside its file.
func (s signatureFiles) read(name string) ([]byte, error) {
	if data, ok := s.bySigned[strings.TrimSuffix(name, sshsig.Suffix)]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}
