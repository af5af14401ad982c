package knobe

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// A State says whether a file matches its seal.
type State string

// The states.
const (
	// Verified means that the payload matches, and the body matches or was not checked.
	Verified             State = "verified"
	VerifiedBodyModified State = "verified-body-modified"
	// Failed means that the payload does not match its hash.
	Failed     State = "failed"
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
func (v Verdict) PayloadMatches() bool { return v.State == Verified || v.State == VerifiedBodyModified }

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

type issue struct{ code, message string }

func unreadable(cause issue, blocks int) Verdict {
	v := Verdict{State: Unreadable, Reason: Optional(printable.Escape(cause.message))}
	v.setBlocks(blocks)
	v.setIssues([]issue{{cause.code, string(v.Reason)}}, nil)
	return v
}

func (v *Verdict) setBlocks(count int) {
	v.MultipleBlocks, v.BlockCount, v.BlockUsed = count > 1, count, count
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
	v.Issues, v.IssueCodes = make([]string, 0, len(errs)+len(warnings)), make([]string, 0, len(errs)+len(warnings))
	for _, issue := range append(errs, warnings...) {
		v.Issues, v.IssueCodes = append(v.Issues, issue.message), append(v.IssueCodes, issue.code)
	}
}

const valueLimit = 120

// quote renders a sealed value as JSON on one line, cut at limit characters, and
// safe to show: it can neither start a line nor close its own quotes.
func quote(value strictjson.Value, limit int) string {
	switch value.Kind() {
	case strictjson.Missing:
		return "absent"
	case strictjson.String:
		return quoteText(value.Text(), limit)
	}
	text, _ := strictjson.Canonical{}.Append(nil, value) // a payload that was hashed has a canonical form
	return printable.Escape(printable.Cut(string(text), limit))
}

func quoteText(text string, limit int) string {
	return `"` + printable.Escape(quoteMarks().Replace(printable.Cut(text, limit))) + `"`
}

var quoteMarks = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(`\`, `\\`, `"`, `\"`) })
