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
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
)

// MaxSize is the size limit in bytes.
const MaxSize = 64 << 20

const (
	specVersion = "1.0"
	// maxDepth counts the payload as 1. The protocol counts its members as 1, and allows 498.
	maxDepth = 499
)

// A File is a KNOBE that has been checked, whatever the outcome.
type File struct {
	Verdict Verdict

	data    []byte
	layout  envelope.Layout
	payload strictjson.Value // missing unless it can be hashed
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

func (f *File) verify() *issue {
	if len(f.data) > MaxSize {
		return &issue{IssueFileReadError, fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)}
	}
	if at := strictjson.InvalidUTF8(f.data); at >= 0 {
		return &issue{IssueFileNotUTF8, fmt.Sprintf("the file is not UTF-8: line %d has the byte 0x%02X", envelope.Line(f.data, at), f.data[at])}
	}
	if f.layout = envelope.Scan(f.data); f.layout.Blocks == 0 {
		return &issue{IssueNoPayloadBlock, "the file has no seal: no line " + envelope.Begin + " is followed by a line " + envelope.End}
	}
	payload, failure := decodePayload(f.layout.Content.In(f.data))
	if failure != nil {
		if failure.code == IssueNestingTooDeep {
			f.layout.Blocks = 0 // as the reference reports it
		}
		return failure
	}
	stored := payload.Get("payload_hash")
	computed, err := hashPayload(payload)
	if err == nil && stored.Kind() >= strictjson.Array {
		err = strictjson.Canonical{Normalize: nfc.Bytes}.Write(io.Discard, stored)
	}
	if err != nil {
		return &issue{IssueNFCKeyCollision, "two keys in the payload are the same in NFC: " + err.Error()}
	}
	f.payload = payload
	if version := payload.Get("spec_version"); version.IsSet() && !version.Is(specVersion) {
		return &issue{IssueUnsupportedSpecVersion, "the sealed spec_version is " + quote(version, valueLimit) + `, and only "1.0" is supported`}
	}

	v := &f.Verdict
	v.State, v.BodyVerified, v.Computed, v.Stored = Verified, BodyOmitted, Optional(computed), json.RawMessage(`""`)
	if stored.Exists() {
		v.Stored, _ = strictjson.Canonical{}.Append(nil, stored) // its faults were ruled out above
	}
	if sealed := payload.Get("body_hash"); !stored.Is(computed) {
		v.State = Failed
	} else if sealed.Exists() && f.layout.Blocks == 1 {
		body, found := f.layout.Body(f.data)
		if !found {
			return &issue{IssueBodyNotLocatable, "the body cannot be found: the file needs two --- lines, the first on line 1, before its seal"}
		}
		if v.BodyVerified = BodyMatches; !sealed.Is(envelope.HashBody(body.In(f.data))) {
			v.State, v.BodyVerified = VerifiedBodyModified, BodyModified
		}
	}
	v.setBlocks(f.layout.Blocks)
	v.setIssues(f.conformanceErrors(), f.conformanceWarnings())
	return nil
}

func decodePayload(content []byte) (payload strictjson.Value, _ *issue) {
	// The decoder skips line ends by itself.
	for _, blank := range []string{" ", "\t"} {
		if bytes.Contains(content, []byte(blank)) {
			content = bytes.ReplaceAll(content, []byte(blank), nil)
		}
	}
	text, err := base64.StdEncoding.AppendDecode(nil, content)
	if err != nil {
		return payload, &issue{IssuePayloadUndecodable, "the seal is not valid Base64: it was cut short, or other text got into it"}
	}

	doc := strictjson.Parse(text, strictjson.Limits{Depth: maxDepth, GiveUpDepth: 10_000, IntegerDigits: 4300})
	fault := doc.Fault(strictjson.BadEncoding)
	if fault == nil {
		fault = doc.Fault(strictjson.BadSyntax, strictjson.LongInteger, strictjson.Duplicate, strictjson.NonFinite, strictjson.Overflow)
	}
	if root := doc.Root(); fault == nil && root.Exists() && root.Kind() != strictjson.Object {
		return payload, &issue{IssuePayloadNotObject, "the payload is " + root.Kind().String() + ", not an object"}
	}
	if fault == nil {
		fault = doc.Fault(strictjson.LoneSurrogate, strictjson.TooDeep)
	}
	if fault == nil {
		return doc.Root(), nil
	}
	code := IssuePayloadUndecodable
	switch fault.Problem {
	case strictjson.Duplicate:
		code = IssueDuplicateKey
	case strictjson.NonFinite, strictjson.Overflow:
		code = IssueNonFiniteNumber
	case strictjson.LoneSurrogate:
		code = IssueLoneSurrogate
	case strictjson.TooDeep:
		code = IssueNestingTooDeep
	}
	return payload, &issue{code, fmt.Sprintf("the payload is not acceptable JSON: %s, at its byte %d", fault.Detail, fault.Offset)}
}

func hashPayload(payload strictjson.Value) (string, error) {
	hash := sha256.New()
	err := strictjson.Canonical{Omit: "payload_hash", Normalize: nfc.Bytes}.Write(hash, payload)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Bytes returns the whole file.
func (f *File) Bytes() []byte { return f.data }

// Flaw says why the file is not simply as its author sealed it, or is empty. It is
// stricter than the protocol's exit code. A body that was never sealed is not a flaw.
func (f *File) Flaw() string {
	switch v, trailer := f.Verdict, f.layout.Trailer(f.data); {
	case v.State == Unreadable:
		return "it has no readable seal"
	case v.State == Failed:
		return "its seal is broken"
	case v.State == VerifiedBodyModified:
		return "its text was changed after sealing"
	case v.MultipleBlocks:
		return "it has several seals"
	case trailer.End > trailer.Start:
		return "unsealed text follows its seal"
	case v.Conformance == Invalid:
		return "it does not conform to the protocol"
	}
	return ""
}

// Field returns a top-level string of the payload, in NFC. It is only sealed if
// [Verdict.PayloadMatches].
func (f *File) Field(name string) (string, bool) {
	value := f.payload.Get(name)
	return normalText(value), value.Kind() == strictjson.String
}

// normalText is a string as the hash sees it: other spellings of it are not sealed.
func normalText(value strictjson.Value) string { return string(nfc.Bytes(value.Bytes())) }
