package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// A Result is the report on one file.
type Result struct {
	Path   string `json:"path"`
	Format Format `json:"format"`
	// SHA256 is the hash of the whole file, as it was given. It is empty if the file was not read to its end.
	SHA256 string `json:"sha256,omitempty"`
	// SealedHash is a KNOBE's payload hash or a Record's content digest. It is set only
	// if the file's content matches it.
	SealedHash string  `json:"sealed_hash,omitempty"`
	Gate       Gate    `json:"gate"`
	Checks     []Check `json:"checks"`
	// Findings has the errors first, then the warnings, then the notes.
	Findings []Finding `json:"findings"`
	// Printed has each place where [Policy.Paper] prints a Record's result.
	// Up to ten wrong ones come first, and then up to ten right ones.
	Printed  []Printing `json:"printed,omitempty"`
	Protocol Protocol   `json:"protocol,omitzero"`

	// Headline says in a few words what held, or what did not.
	Headline string `json:"-"`
	// Damage names the harmless re-saves, such as CRLF line ends, that were undone before
	// the checks. A hash or a signature has proven that undoing them gives the original.
	Damage  []string `json:"-"`
	Content Content  `json:"-"`
}

// Claim returns the text of the registry claim that vouches for the file, or "" if no
// hash covers its content. Registries store this text, so its form never changes.
func (r *Result) Claim() string {
	hash := r.SealedHash
	if r.Format == RawBytes {
		hash = r.SHA256
	}
	if hash == "" {
		return ""
	}
	return claimText(r.Format, hash)
}

func claimText(format Format, hash string) string {
	return fmt.Sprintf("assay-file/1 %s sha256:%s", format, hash)
}

// A Gate says whether a file meets the policy. It does not say that the file is true.
type Gate string

// The gates.
const (
	Pass Gate = "pass"
	Fail Gate = "fail"
	// Unchecked is neither a yes nor a no: something stood in the way of a check.
	Unchecked Gate = "unchecked"
)

// A Check is the answer to one question about a file.
type Check struct {
	Name    CheckName `json:"name"`
	Status  Status    `json:"status"`
	Summary string    `json:"summary"`
	// OutOfScope marks a question that was never going to be answered, as opposed to
	// one that a failure got in the way of. Summary is then the question.
	OutOfScope bool `json:"-"`
}

// A Status is the result of one [Check].
type Status string

// The statuses.
const (
	Passed     Status = "pass"
	Failed     Status = "fail"
	NotChecked Status = "not_checked"
)

// A Finding is one thing that is worth telling about a file.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	// Line and Column count from 1, and are 0 if there is no such place.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Pointer is the JSON Pointer of a place in JSON content. The root's is the empty string.
	Pointer *string `json:"pointer,omitempty"`
	// Count is set if the finding stands for many like faults. Its place is the first one's.
	Count int `json:"count,omitempty"`
}

// Place says in words where the finding is, or returns "".
func (f Finding) Place() string {
	var parts []string
	if f.Line > 0 {
		parts = append(parts, "line "+strconv.Itoa(f.Line))
	}
	if f.Pointer != nil && *f.Pointer != "" {
		parts = append(parts, *f.Pointer)
	} else if f.Column > 0 {
		parts = append(parts, "column "+strconv.Itoa(f.Column))
	}
	return strings.Join(parts, ", ")
}

// Protocol is the protocol's own output for the bytes as they were given.
// At most one field is set, and the Protocol marshals as that field.
type Protocol struct {
	// A Record has a Report, unless it was refused before any check.
	Report  *nomue.Report  `json:"-"`
	Refusal *nomue.Refusal `json:"-"`
	// Verdict is a KNOBE's.
	Verdict *knobe.Verdict `json:"-"`
	// Answer is a saved answer whose signatures hold.
	Answer json.RawMessage `json:"-"`
}

// MarshalJSON implements [json.Marshaler].
func (p Protocol) MarshalJSON() ([]byte, error) {
	var output any = p.Answer
	switch {
	case p.Report != nil:
		output = p.Report
	case p.Refusal != nil:
		output = p.Refusal
	case p.Verdict != nil:
		output = p.Verdict
	}
	return strictjson.Marshal(output, strictjson.Compact), nil
}

// Content is what the checks ran on, for a program that shows a file beside its verdict.
// It is there whether or not the file passed.
type Content struct {
	// Bytes is the file with any [Result.Damage] undone.
	Bytes []byte
	// Knobe is set for a KNOBE.
	Knobe *knobe.File
	// Record is set for a Record whose test could be recomputed.
	Record *nomue.Record
	// InexactFigures are the indexes in Record.Declared of the figures that exact arithmetic does not give.
	InexactFigures []int

	// completeCases is set in place of Record if only its missing outcomes make it inadmissible.
	completeCases *nomue.Record
}

// Observations returns the Record to compare a printed result with, or nil if there is none.
// Unlike [Content.Record], it may be one that fails because it declares missing outcomes.
func (c Content) Observations() *nomue.Record { return cmp.Or(c.Record, c.completeCases) }
