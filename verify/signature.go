package verify

import (
	"bytes"
	"errors"
	"slices"

	"github.com/assay/assay/internal/format/restore"
)

// checkSignature requires a signature that [Policy.Signatures] accepts, if that is set.
func (e *examination) checkSignature() {
	if e.policy.Signatures == nil {
		e.leaveOutSigner()
		return
	}
	signer, err := e.signerOf(e.data)
	if hasCode(err, CodeSignatureMismatch) {
		signer, err = e.signerBeforeDamage(err)
	}
	e.reportSignature(signer, err)
}

func (e *examination) leaveOutSigner() {
	e.leaveOut(CheckSigner, "who signed a file (see --signers): anyone can edit one and seal it again")
}

func (e *examination) signerOf(content []byte) (Signer, error) {
	return e.policy.Signatures.CheckSignature(e.Path, bytes.NewReader(content))
}

// codeOf returns the code of a [*TrustError], or "" for any other error.
func codeOf(err error) Code {
	if refusal, ok := errors.AsType[*TrustError](err); ok {
		return refusal.Code
	}
	return ""
}

func hasCode(err error, code Code) bool { return codeOf(err) == code }

// signerBeforeDamage tries the bytes that the author may have signed before the file was
// re-saved. If the signature matches none of them, it returns the mismatch that it was given.
func (e *examination) signerBeforeDamage(mismatch error) (Signer, error) {
	if e.Damage != nil {
		// Pasting also changes the blank lines at the end, which no seal covers.
		trimmed := bytes.TrimRight(e.Content.Bytes, " \t\n")
		for _, content := range [][]byte{e.Content.Bytes, slices.Concat(trimmed, []byte("\n")), trimmed} {
			if signer, err := e.signerOf(content); !hasCode(err, CodeSignatureMismatch) {
				return signer, err
			}
		}
		return Signer{}, mismatch
	}

	// A Record's digest does not notice CRLF line ends, so only its signature can prove them.
	undone, damaged := restore.Plainest(e.data)
	if !damaged || e.SealedHash == "" {
		return Signer{}, mismatch
	}
	signer, err := e.signerOf(undone.Data)
	if hasCode(err, CodeSignatureMismatch) {
		return Signer{}, mismatch
	}
	undone.LinesDropped = 0 // the other findings are already about the file as it was given
	e.reportDamage(undone, "it matches its signature", "Get it again as an attachment or a download.")
	return signer, err
}

func (e *examination) reportSignature(signer Signer, err error) {
	if err == nil {
		e.addCheck(CheckSigner, Passed, "signed by "+signer.Name+", with the key "+signer.Key)
		e.Headline += "; signed by " + signer.Name
		return
	}
	code := codeOf(err)
	summary := code.Title()
	var fix string
	switch code {
	case CodeUnsigned:
		summary = "the file is unsigned"
		fix = "Get the signature from its author, who can make one with: assay sign FILE --key KEY"
		if e.Path == "-" {
			fix = "Name the file by its path."
		}
	case CodeUnknownSigner:
		fix = "Confirm the key's fingerprint with its owner by another channel before you add it to the signers file."
	case CodeSignerLapsed:
		fix = "Ask for a signature by a key that is valid now. " +
			"A signature has no date, so an older one cannot be told apart."
	case CodeSignerRevoked:
		fix = "Do not rely on this signature. Ask for one by another key."
	case CodeSignatureMismatch:
		fix = "Get the file and its signature again from its author. If the change is yours, sign it again."
	default:
		e.addCheck(CheckSigner, NotChecked, "the signature cannot be read")
		e.addFinding(CodeCannotRead, err.Error(), "Make the signature a small, regular file that this user can read.")
		return
	}
	e.addCheck(CheckSigner, Failed, summary)
	e.addFinding(code, err.Error(), fix)
}
