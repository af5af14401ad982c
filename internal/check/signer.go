package check

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/trust/sshsig"
)

// signer holds a file to the signature beside it.
func (f *File) signer(data []byte, o *Options) {
	if o.Trust.signers == nil {
		f.leaveOut("signer", "who signed a file (see --signers): anyone can edit one and seal it again")
		return
	}
	signature, err := []byte(nil), fs.ErrNotExist
	if f.Path != scan.Stdin {
		signature, err = o.Files.Read(f.Path+sshsig.Suffix, sshsig.MaxSignatureSize)
	}
	if errors.Is(err, fs.ErrNotExist) {
		f.check("signer", Failed, "the file is unsigned")
		if f.Path == scan.Stdin {
			f.find(unsigned, 0, "a signature is a file beside the signed one, so streamed or pasted text has none", "Name the file by its path.")
		} else {
			f.find(unsigned, 0, "there is no signature at "+f.Path+sshsig.Suffix, "Get the signature from its author, who can make one with: assay sign FILE --key KEY")
		}
		return
	} else if err != nil {
		f.check("signer", NotChecked, "the signature cannot be read")
		f.find(cannotRead, 0, err.Error(), "Make the signature a small, regular file that this user can read.")
		return
	}

	verify := func(content []byte) (sshsig.Identity, error) {
		return o.Trust.signers.Verify(content, signature, time.Now())
	}
	who, err := verify(data)
	if errors.Is(err, sshsig.ErrChanged) {
		who, err = f.verifyRestored(data, verify, err)
	}
	code, fix := signatureMismatch, "Get the file and its signature again from its author. If the change is yours, sign it again."
	switch {
	case err == nil:
		f.check("signer", Passed, "signed by "+who.Principals+", with the key "+who.Fingerprint)
		f.Headline += "; signed by " + who.Principals
		return
	case errors.Is(err, sshsig.ErrUnknownKey):
		code, fix = unknownSigner, "Confirm the key's fingerprint with its owner by another channel before you add it to the signers file."
	case errors.Is(err, sshsig.ErrLapsed):
		code, fix = signerLapsed, "Ask for a signature by a key that is valid now. A signature has no date, so an older one cannot be told apart."
	case errors.Is(err, sshsig.ErrRevoked):
		code, fix = signerRevoked, "Do not rely on this signature. Ask for one by another key."
	}
	f.check("signer", Failed, code.Title)
	f.find(code, 0, err.Error(), fix)
}

// verifyRestored tries the bytes that the author may have signed before the file travelled.
func (f *File) verifyRestored(data []byte, verify func([]byte) (sshsig.Identity, error), asItIs error) (who sshsig.Identity, err error) {
	if f.Restored != nil {
		// Pasting also changes the blank lines at the end, which no seal covers.
		trimmed := bytes.TrimRight(f.Restored.Content, " \t\n")
		for _, content := range [][]byte{f.Restored.Content, slices.Concat(trimmed, []byte("\n")), trimmed} {
			if who, err = verify(content); !errors.Is(err, sshsig.ErrChanged) {
				return who, err
			}
		}
	} else if undone, damaged := restore.Plainest(data); damaged && f.SealedHash != "" {
		// A Record's digest does not notice CRLF line ends, so only its signature can prove them.
		if who, err = verify(undone.Data); !errors.Is(err, sshsig.ErrChanged) {
			undone.LinesDropped = 0 // the other findings are about the file as it is
			f.reportDamage(undone, "it matches its signature", "Get it again as an attachment or a download.")
			return who, err
		}
	}
	return sshsig.Identity{}, asItIs
}
