package knobe

import (
	"encoding/json"
	"fmt"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// A State says whether a file matches its seal.
type State string

// The states.
const (
	// Verified means that the payload matches, and the body matches or was not checked.
	Verified State = "verified"
	// VerifiedBodyModified means that the payload matches, and the body does not.
	VerifiedBodyModified State = "verified-body-modified"
	// Failed means that the payload does not match its hash.
	Failed State = "failed"
	// Unreadable means that the file has no seal that can be checked.
	Unreadable State = "unreadable"
)

// The values of [Verdict.BodyVerified] for a readable file.
const (
	BodyMatches  = "yes"
	BodyModified = "modified"
	BodyOmitted  = "omitted"
)

// A Conformance says whether a file has the required shape. It is independent of its [State].
type Conformance string

// The levels of conformance.
const (
	Valid    Conformance = "valid"
	Warnings Conformance = "warnings"
	Invalid  Conformance = "invalid"
)

// Optional is a string that is null in JSON when it is empty.
type Optional string

// MarshalJSON implements [json.Marshaler].
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return strictjson.AppendQuote(nil, []byte(o)), nil
}

// A Verdict is the protocol's answer on one file.
type Verdict struct {
	State State `json:"state"`
	// Computed is the payload's hash, and Stored is whatever its payload_hash holds.
	Computed     Optional        `json:"computed"`
	Stored       json.RawMessage `json:"stored"`
	BodyVerified Optional        `json:"body_verified"`
	Conformance  Conformance     `json:"conformance"`
	// Issues holds the errors, then the warnings, in words.
	Issues         []string `json:"conformance_issues"`
	MultipleBlocks bool     `json:"multiple_blocks"`
	BlockCount     int      `json:"block_count"`
	BlockUsed      int      `json:"block_used"`
	// Reason says why a file is unreadable.
	Reason Optional `json:"reason"`
	// IssueCodes holds a stable code for each of Issues. It is assay's addition.
	IssueCodes []string `json:"issue_codes"`
}

// PayloadMatches reports whether the payload is the one that was sealed.
func (v Verdict) PayloadMatches() bool {
	return v.State == Verified || v.State == VerifiedBodyModified
}

// ExitCode returns the protocol's exit code. It is 0 for a modified body too, so
// 0 does not mean that the text is intact.
func (v Verdict) ExitCode() int {
	switch {
	case v.State == Unreadable:
		return 2
	case v.State == Failed || v.Conformance == Invalid:
		return 1
	}
	return 0
}

// String returns the verdict in one line.
func (v Verdict) String() string {
	line := fmt.Sprintf("state: %s; conformance: %s; ", v.State, v.Conformance)
	switch {
	case v.State == Unreadable:
		return line + printable.Value(string(v.Reason))
	case v.State == Failed:
		return line + "the payload was changed after sealing"
	case v.BodyVerified == BodyModified:
		return line + "the body was changed after sealing"
	case v.MultipleBlocks:
		return line + fmt.Sprintf("the body was not checked, as there are %d blocks", v.BlockCount)
	case v.BodyVerified == BodyOmitted:
		return line + "the body is not sealed"
	}
	return line + "the body matches its seal"
}

// An issue is one entry of a verdict's Issues and IssueCodes.
type issue struct{ code, message string }

func newIssue(code, format string, args ...any) *issue {
	return &issue{code, fmt.Sprintf(format, args...)}
}

// unreadable returns the verdict on a file whose check stopped at cause.
func unreadable(cause issue, blocks int) Verdict {
	cause.message = printable.Escape(cause.message)
	v := Verdict{State: Unreadable, Reason: Optional(cause.message)}
	v.setBlocks(blocks)
	v.setIssues([]issue{cause}, nil)
	return v
}

func (v *Verdict) setBlocks(count int) {
	v.MultipleBlocks = count > 1
	v.BlockCount = count
	v.BlockUsed = count // the last block is always the one that is read
}

func (v *Verdict) setIssues(errs, warnings []issue) {
	switch {
	case len(errs) > 0:
		v.Conformance = Invalid
	case len(warnings) > 0:
		v.Conformance = Warnings
	default:
		v.Conformance = Valid
	}
	all := append(errs, warnings...)
	v.Issues = make([]string, len(all))
	v.IssueCodes = make([]string, len(all))
	for i, found := range all {
		v.Issues[i] = found.message
		v.IssueCodes[i] = found.code
	}
}
