package vouch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/scan/scope"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/verify"
)

// A Signer writes a signature beside each file.
type Signer struct {
	Key ssh.Signer
	// Answers checks a saved answer before it is signed.
	Answers verify.AnswerChecker
	// Overwrite allows replacing a signature that another key made. One by this key is always replaced.
	Overwrite bool
	// OnProgress, if set, hears how far a long file has been read.
	OnProgress func(scan.Progress)
}

// The reasons why a file is not signed, besides a [*RefusedError] and trouble with the disk.
var (
	ErrIsSignature    = errors.New("is a signature, which needs none of its own")
	ErrOtherSignature = errors.New("exists and is not a signature by this key")
)

// Signed describes a signature that was written.
type Signed struct {
	SignaturePath string
	// Resaved means that the file has transport damage, and was signed as it is.
	Resaved bool
}

// Sign checks the file at path, and writes its signature.
func (s Signer) Sign(ctx context.Context, path string) (Signed, error) {
	// A file that cannot be read like this is too large to be a signature, or is reported below.
	if data, err := safefile.Read(path, sshsig.MaxSignatureSize); err == nil && scan.IsSignature(path, data) {
		return Signed{}, safefile.Describe(path, ErrIsSignature)
	}
	file, size, err := safefile.FS{}.Open(path)
	if err != nil {
		return Signed{}, err
	}
	defer file.Close()
	content := scan.NewContent(ctx, path, file, size, s.OnProgress)

	result := verify.Reader(ctx, path, content, verify.Policy{Answers: s.Answers})
	if result.Gate != verify.Pass && !scope.IsUnrecognized(result) {
		return Signed{}, &RefusedError{result, doesNotPass}
	}
	target := path + sshsig.Suffix
	mayReplace, err := s.mayReplace(target)
	if err != nil {
		return Signed{}, err
	}
	signature, err := s.signAsChecked(content, result)
	if err != nil {
		return Signed{}, safefile.Describe(path, err)
	}
	err = safefile.Write(target, signature, safefile.WriteOptions{Overwrite: mayReplace})
	return Signed{SignaturePath: target, Resaved: result.Damage != nil}, err
}

func (s Signer) mayReplace(target string) (bool, error) {
	old, err := safefile.Read(target, sshsig.MaxSignatureSize)
	switch {
	case s.Overwrite, err == nil && sshsig.IsBy(old, s.Key.PublicKey()):
		return true, nil
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	}
	return false, fmt.Errorf("%s %w", target, ErrOtherSignature)
}

// signAsChecked reads the content a second time. If the first reading hashed it, the two must
// agree, so that an edit which is saved in between cannot be signed unchecked.
func (s Signer) signAsChecked(content io.ReadSeeker, checked *verify.Result) ([]byte, error) {
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	if checked.SHA256 == "" {
		return sshsig.Sign(content, s.Key)
	}
	hash := sha256.New()
	signature, err := sshsig.Sign(io.TeeReader(content, hash), s.Key)
	if err == nil && hex.EncodeToString(hash.Sum(nil)) != checked.SHA256 {
		return nil, errors.New("it changed while it was being signed; sign it again")
	}
	return signature, err
}
