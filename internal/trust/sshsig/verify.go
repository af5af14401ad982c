package sshsig

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	openssh "github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/verify"
)

// A Checker checks the signature that lies beside a file. It is a [verify.SignatureChecker].
type Checker struct {
	Signers *Signers
	// Read returns the signature file at a path. If there is none, its error wraps [fs.ErrNotExist].
	Read func(path string) ([]byte, error)
}

// CheckSignature implements [verify.SignatureChecker].
func (c Checker) CheckSignature(name string, content io.Reader) (verify.Signer, error) {
	if name == "-" {
		return verify.Signer{}, refuse(verify.CodeUnsigned,
			"a signature is a file beside the signed one, so streamed or pasted text has none")
	}
	signature, err := c.Read(name + Suffix)
	if errors.Is(err, fs.ErrNotExist) {
		return verify.Signer{}, refuse(verify.CodeUnsigned, "there is no signature at %s", name+Suffix)
	}
	if err != nil {
		return verify.Signer{}, err
	}
	return c.Signers.Verify(content, signature, time.Now())
}

func refuse(code verify.Code, format string, args ...any) error {
	return &verify.TrustError{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// Verify returns who signed the content. Its error is a [*verify.TrustError].
// A signature has no date of its own, so the key must be valid now.
func (s *Signers) Verify(content io.Reader, signatureFile []byte, now time.Time) (verify.Signer, error) {
	signature := parseSignature(signatureFile)
	if signature == nil {
		return verify.Signer{}, refuse(verify.CodeSignatureMismatch,
			"the signature does not match: its file is not one whole OpenSSH signature")
	}
	if signature.Namespace != Namespace {
		return verify.Signer{}, refuse(verify.CodeSignatureMismatch,
			"the signature does not match: it was made for the namespace %.40q, not %q", signature.Namespace, Namespace)
	}

	id := keyID(signature.PublicKey)
	fingerprint := ssh.FingerprintSHA256(signature.PublicKey)
	entries := s.allowed[id]
	if s.revoked[id] {
		return verify.Signer{}, refuse(verify.CodeSignerRevoked, "the signing key is revoked (%s)", fingerprint)
	}
	if entries == nil {
		return verify.Signer{}, refuse(verify.CodeUnknownSigner,
			"the signing key is not an allowed signer (%s)", fingerprint)
	}
	if openssh.Verify(content, signature, entries[0].key, signature.HashAlgorithm, Namespace) != nil {
		return verify.Signer{}, refuse(verify.CodeSignatureMismatch, "the signature does not match these bytes: "+
			"the file was changed after signing, if only in its spacing, or the signature is another file's")
	}

	names, err := allowedNow(entries, fingerprint, now)
	if err != nil {
		return verify.Signer{}, err
	}
	return verify.Signer{Name: strings.Join(names, ", "), Key: fingerprint}, nil
}

// allowedNow returns the principals of the lines that let a key sign for assay at this time.
// If no line does, it says why. A line with the wrong dates is the better reason.
func allowedNow(entries []signer, fingerprint string, now time.Time) (names []string, err error) {
	var wrongNamespace, wrongDates error
	for _, entry := range entries {
		who := strings.Join(entry.principals, ", ")
		switch {
		case !matchesList(Namespace, strings.Split(entry.namespaces, ",")):
			wrongNamespace = refuse(verify.CodeUnknownSigner,
				"the signing key (%s) is listed for %s on line %d, but only for the namespaces %.100q; "+
					"add %q to them if this signer may vouch for files",
				fingerprint, who, entry.line, entry.namespaces, Namespace)
		case now.Before(entry.validAfter):
			wrongDates = refuse(verify.CodeSignerLapsed,
				"the signing key is outside its dates: that of %s is valid only from %s",
				who, entry.validAfter.Format(time.RFC3339))
		case !entry.validBefore.IsZero() && now.After(entry.validBefore):
			wrongDates = refuse(verify.CodeSignerLapsed,
				"the signing key is outside its dates: that of %s lapsed at %s",
				who, entry.validBefore.Format(time.RFC3339))
		default:
			names = append(names, who)
		}
	}
	switch {
	case names != nil:
		return names, nil
	case wrongDates != nil:
		return nil, wrongDates
	}
	return nil, wrongNamespace
}
