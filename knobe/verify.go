// Package knobe verifies, reads and seals KNOBE files: Markdown that ends in a
// Base64 record of its own terms, with a hash of that record and of the text.
//
// Start with [Verify], which gives a [File] for any input. Its [Verdict] is exactly
// what KNOBE Protocol v1 prescribes.
//
// [File.Permits] says what its terms allow. [Create] seals a text, [Transform] seals
// a derivative, and [Trace] links files to their parents.
//
// The seal has no key. Anyone can edit a file and seal it again, so a match shows
// integrity, not truth or authorship. The frontmatter, and anything after the
// block, is not sealed at all.
//
// The package does no I/O, and is safe for concurrent use.
package knobe

import (
	"encoding/json"
	"sync"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/strictjson"
)

// MaxSize is the size limit in bytes.
const MaxSize = 64 << 20

// specVersion is the one version of the protocol that is read and written.
const specVersion = "1.0"

// A File is a KNOBE that has been checked, whatever the outcome.
type File struct {
	Verdict Verdict

	data   []byte
	layout envelope.Layout
	// payload is the zero Value unless the last block could be decoded and hashed.
	payload strictjson.Value

	// resaves takes a search to find, so it is found on first use.
	resaves         []string
	findResavesOnce sync.Once
}

// Verify checks a file. The result keeps data, which must not change.
func Verify(data []byte) *File {
	f := &File{data: data}
	if failure := f.verify(); failure != nil {
		f.Verdict = unreadable(*failure, f.layout.Blocks)
	}
	return f
}

// ReadFailure returns the verdict on a file that could not be read.
func ReadFailure(err error) *File {
	return &File{Verdict: unreadable(issue{IssueFileReadError, err.Error()}, 0)}
}

// verify runs the protocol's checks in the protocol's order, and fills in the verdict.
// It stops at an issue that makes the file unreadable, and returns that issue.
func (f *File) verify() *issue {
	if failure := f.findBlocks(); failure != nil {
		return failure
	}
	computed, failure := f.readPayload()
	if failure != nil {
		return failure
	}
	if version := f.payload.Get("spec_version"); version.IsSet() && !version.Is(specVersion) {
		return newIssue(IssueUnsupportedSpecVersion,
			`the sealed spec_version is %s, and only "1.0" is supported`, quote(version, valueLimit))
	}

	stored := f.payload.Get("payload_hash")
	f.Verdict = Verdict{
		State:        Verified,
		Computed:     Optional(computed),
		Stored:       json.RawMessage(`""`),
		BodyVerified: BodyOmitted,
	}
	if stored.Exists() {
		f.Verdict.Stored = canonicalJSON(stored)
	}
	if !stored.Is(computed) {
		f.Verdict.State = Failed
	} else if failure := f.verifyBody(); failure != nil {
		return failure
	}
	f.Verdict.setBlocks(f.layout.Blocks)
	f.Verdict.setIssues(f.conformanceErrors(), f.conformanceWarnings())
	return nil
}

// findBlocks checks that the file is text with at least one block, and sets its layout.
func (f *File) findBlocks() *issue {
	if len(f.data) > MaxSize {
		return newIssue(IssueFileReadError, "the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	if at := strictjson.InvalidUTF8(f.data); at >= 0 {
		return newIssue(IssueFileNotUTF8,
			"the file is not UTF-8: line %d has the byte 0x%02X", envelope.Line(f.data, at), f.data[at])
	}
	f.layout = envelope.Scan(f.data)
	if f.layout.Blocks == 0 {
		return newIssue(IssueNoPayloadBlock,
			"the file has no seal: no line %s is followed by a line %s", envelope.Begin, envelope.End)
	}
	return nil
}

// readPayload decodes the last block, sets the file's payload and returns its hash.
func (f *File) readPayload() (hash string, failure *issue) {
	payload, failure := decodePayload(f.layout.Content.In(f.data))
	if failure != nil {
		if failure.code == IssueNestingTooDeep {
			f.layout.Blocks = 0 // the reference reports no blocks for this one issue
		}
		return "", failure
	}
	hash, err := hashPayload(payload)
	if err == nil {
		err = checkStoredHashKeys(payload.Get("payload_hash"))
	}
	if err != nil {
		return "", newIssue(IssueNFCKeyCollision, "two keys in the payload are the same in NFC: %v", err)
	}
	f.payload = payload
	return hash, nil
}

// verifyBody compares the body with body_hash, if there is one and the file has a single block.
func (f *File) verifyBody() *issue {
	sealed := f.payload.Get("body_hash")
	if !sealed.Exists() || f.layout.Blocks != 1 {
		return nil
	}
	body, found := f.layout.Body(f.data)
	if !found {
		return newIssue(IssueBodyNotLocatable,
			"the body cannot be found: the file needs two --- lines, the first on line 1, before its seal")
	}
	if sealed.Is(envelope.HashBody(body.In(f.data))) {
		f.Verdict.BodyVerified = BodyMatches
	} else {
		f.Verdict.State = VerifiedBodyModified
		f.Verdict.BodyVerified = BodyModified
	}
	return nil
}

// Bytes returns the whole file.
func (f *File) Bytes() []byte { return f.data }

// Flaw says why the file is not simply as its author sealed it, or is empty. It is
// stricter than the protocol's exit code. A body that was never sealed is not a flaw.
func (f *File) Flaw() string {
	switch v := f.Verdict; {
	case v.State == Unreadable:
		return "it has no readable seal"
	case v.State == Failed:
		return "its seal is broken"
	case v.State == VerifiedBodyModified:
		return "its text was changed after sealing"
	case v.MultipleBlocks:
		return "it has several seals"
	case f.hasTextAfterSeal():
		return "unsealed text follows its seal"
	case v.Conformance == Invalid:
		return "it does not conform to the protocol"
	}
	return ""
}

func (f *File) hasTextAfterSeal() bool {
	trailer := f.layout.Trailer(f.data)
	return trailer.End > trailer.Start
}

// Field returns a top-level string of the payload, in NFC. It is only sealed if
// [Verdict.PayloadMatches].
func (f *File) Field(name string) (string, bool) {
	value := f.payload.Get(name)
	return normalText(value), value.Kind() == strictjson.String
}
