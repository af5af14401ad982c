// Package vouch prepares files for someone to stand behind: it signs them, and gives the
// claim under which a registry attests them.
//
// A file of any kind will do, in little memory whatever its size. The exception is a Record,
// a KNOBE or a saved answer that fails its checks. Vouching for one would make it look sound.
package vouch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/assay/assay/internal/scan/scope"
	"github.com/assay/assay/verify"
)

// A RefusedError means that a file is of a known format, and is not sound enough to vouch for.
type RefusedError struct {
	// Result has the findings that say why.
	Result *verify.Result
	Reason string
}

func (e *RefusedError) Error() string { return e.Result.Path + ": " + e.Reason }

const doesNotPass = "it does not pass its checks"

// A Purpose is why a file's claim is wanted.
type Purpose int

const (
	// ToAttest needs a file that passes its checks.
	ToAttest Purpose = iota
	// ToRevoke also takes a file that fails them, as long as a hash covers its content.
	ToRevoke
)

// Claim returns the text of the registry claim about some content, or a [*RefusedError].
func Claim(ctx context.Context, name string, content io.ReadSeeker, purpose Purpose) (string, error) {
	// Content that cannot be read twice is hashed while it is checked.
	hash := sha256.New()
	start, seekErr := content.Seek(0, io.SeekCurrent)
	var toCheck io.Reader = content
	if seekErr != nil {
		toCheck = io.TeeReader(content, hash)
	}

	result := verify.Reader(ctx, name, toCheck, verify.Policy{OmitSHA256: true})
	if !scope.IsUnrecognized(result) {
		return sealedClaim(result, purpose)
	}

	if seekErr == nil {
		if _, err := content.Seek(start, io.SeekStart); err != nil {
			return "", err
		}
	}
	if _, err := io.Copy(hash, content); err != nil {
		return "", err
	}
	asBytes := verify.Result{Format: verify.RawBytes, SHA256: hex.EncodeToString(hash.Sum(nil))}
	return asBytes.Claim(), nil
}

func sealedClaim(result *verify.Result, purpose Purpose) (string, error) {
	if result.Format == verify.Answer {
		// Its findings are left out, since they would only say that no key was given for it.
		refused := &verify.Result{Path: result.Path, Format: result.Format, Gate: verify.Fail}
		return "", &RefusedError{refused, "it is a saved answer, which its own registry has signed"}
	}
	if purpose == ToAttest && result.Gate != verify.Pass {
		return "", &RefusedError{result, doesNotPass}
	}
	if result.Claim() == "" {
		return "", &RefusedError{result, "no seal or digest covers its content, so no claim can be about it"}
	}
	return result.Claim(), nil
}
