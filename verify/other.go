package verify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// An otherFile is a file of no known format, such as a PDF. It has no seal of its own, so
// all that can be checked is whether someone vouches for its bytes.
type otherFile struct {
	// head is the start of the file, or all of a small one.
	head []byte
	// content gives the whole file, once.
	content io.Reader
	size    int64
}

// evidence is what the policy's trust checks found for an otherFile.
type evidence struct {
	signer       Signer
	signatureErr error
	statement    Statement
	registryErr  error
}

// examineOther returns an error only if the file could not be read.
func (e *examination) examineOther(ctx context.Context, file otherFile) error {
	p := e.policy
	if p.Signatures == nil && p.Registry == nil && p.ExpectHash == "" {
		e.reportUnrecognized(file)
		return nil
	}
	found, err := e.gatherEvidence(ctx, file.content)
	if err != nil {
		return err
	}
	hasSignature := p.Signatures != nil && !hasCode(found.signatureErr, CodeUnsigned)
	isUnknownToRegistry := found.registryErr == nil && found.statement.Standing == StandingUnknown
	hasRecord := p.Registry != nil && !isUnknownToRegistry
	if p.ExpectHash == "" && !hasSignature && !hasRecord {
		e.reportNobodyVouches(file, found)
		return nil
	}
	e.reportEvidence(found)
	return nil
}

// gatherEvidence reads the content at most once, for the signature and the hash together.
func (e *examination) gatherEvidence(ctx context.Context, content io.Reader) (found evidence, err error) {
	p := e.policy
	source := &watchedReader{source: content, ended: ctx.Err}
	content = source
	hash := sha256.New()
	needsHash := p.ExpectHash != "" || p.Registry != nil
	if needsHash || !p.OmitSHA256 {
		content = io.TeeReader(content, hash)
	}

	if p.Signatures != nil {
		found.signer, found.signatureErr = p.Signatures.CheckSignature(e.Path, content)
	}
	// An unsigned file is not read just so that the report can give its hash.
	if needsHash || !p.OmitSHA256 && !hasCode(found.signatureErr, CodeUnsigned) {
		_, _ = io.Copy(io.Discard, content) // source keeps the error
		e.sha256 = hex.EncodeToString(hash.Sum(nil))
		e.SHA256 = e.sha256
	}
	if source.err != nil {
		return found, source.err
	}
	if p.Registry != nil {
		found.statement, found.registryErr = p.Registry.AskClaim(ctx, claimText(RawBytes, e.sha256))
	}
	return found, nil
}

// A watchedReader keeps a read error, which a signature checker might report as a mismatch.
type watchedReader struct {
	source io.Reader
	// ended returns an error once the reading should stop.
	ended func() error
	err   error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if w.err = cmp.Or(w.err, w.ended()); w.err != nil {
		return 0, w.err
	}
	n, err := w.source.Read(p)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

// reportNobodyVouches leaves a file unchecked, as it is when no trust check is asked for.
func (e *examination) reportNobodyVouches(file otherFile, found evidence) {
	finding := e.reportUnrecognized(file)
	if e.policy.Signatures != nil {
		finding.Message += "; " + found.signatureErr.Error()
	}
	if e.policy.Registry != nil {
		finding.Message += "; " + found.statement.Registry + " does not know these bytes"
	}
}

func (e *examination) reportEvidence(found evidence) {
	p := e.policy
	e.Format = RawBytes
	e.Headline = "content not examined"
	e.leaveOut(CheckContent,
		"the content of a file that is checked only as bytes: it was not examined, and may be anything")
	if p.Permits != "" {
		e.addCheck(CheckPermits, Failed, "it has no sealed terms")
		e.addFinding(CodeNotPermitted, "only a KNOBE has sealed terms, so nothing in this file permits any action",
			"Name this file with --exclude if you know its terms, or ask its author for them.")
	}
	if p.ExpectHash != "" {
		e.checkExpectedFileHash()
	}
	if p.Signatures != nil {
		e.reportSignature(found.signer, found.signatureErr)
	} else {
		e.leaveOutSigner()
	}
	if p.Registry != nil {
		e.reportStatement(found.statement, found.registryErr)
	} else {
		e.leaveOutRegistry()
	}
}
