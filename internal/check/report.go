// Package check decides what a file is, what holds for it and what is wrong with it.
//
// It keeps two layers apart. The protocol's verdict on the bytes as they are is
// passed on untouched. assay's own findings sit beside it, and decide the gate.
package check

import (
	"cmp"
	"slices"

	"github.com/assay/assay/nomue"
)

// Schema names the JSON form of a report.
const Schema = "assay.report/1"

// A Format is a kind of file.
type Format string

// The formats.
const (
	Unknown Format = "unknown"
	Nomue   Format = "nomue"
	Knobe   Format = "knobe"
	Answer  Format = "answer"
)

// A Gate is the policy result for a file. It is not a claim of truth.
type Gate string

// The gates.
const (
	Pass      Gate = "pass"
	Fail      Gate = "fail"
	Unchecked Gate = "unchecked"
)

// A Status is the result of one [Check].
type Status string

// The statuses.
const (
	Passed     Status = "pass"
	Failed     Status = "fail"
	NotChecked Status = "not_checked"
)

// A File is the report on one file.
type File struct {
	Path   string `json:"path"`
	Format Format `json:"format"`
	SHA256 string `json:"sha256,omitempty"`
	// SealedHash is the computed payload hash or content digest, if the file's content matches it.
	SealedHash string    `json:"sealed_hash,omitempty"`
	Gate       Gate      `json:"gate"`
	Checks     []Check   `json:"checks"`
	Findings   []Finding `json:"findings"`
	// Protocol is the protocol's own artifact or verdict, if there is one.
	Protocol any `json:"protocol,omitempty"`

	// Headline says in a few words what held, or what did not.
	Headline string `json:"-"`
	// Restored is set if there was proven transport damage.
	Restored *Restoration `json:"-"`
	// Study and Terms are set under [Options.Detail], if the file has them.
	Study *nomue.Record `json:"-"`
	Terms *Terms        `json:"-"`
}

// A Check is one scoped answer.
type Check struct {
	Name    string `json:"name"`
	Status  Status `json:"status"`
	Summary string `json:"summary"`
	// OutOfScope marks what was never going to be checked, as against what a failure blocked.
	OutOfScope bool `json:"-"`
}

// A Finding is one thing worth telling. Its text may quote the file, unescaped.
type Finding struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	// Pointer is set for a finding in JSON content. The root's is empty.
	Pointer *string `json:"pointer,omitempty"`
	// Count is set if the finding stands for many like faults. Its place is the first one's.
	Count int `json:"count,omitempty"`
}

// A Summary counts the files of a run.
type Summary struct {
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Unchecked int `json:"unchecked"`
	Skipped   int `json:"skipped"`
}

// ExitCode is 0 if every file passed, 1 if one failed, and 2 if one could not be
// checked or there were none.
func (s Summary) ExitCode() int {
	switch {
	case s.Unchecked > 0 || s.Passed+s.Failed == 0:
		return 2
	case s.Failed > 0:
		return 1
	}
	return 0
}

func (s *Summary) count(gate Gate) {
	switch gate {
	case Pass:
		s.Passed++
	case Fail:
		s.Failed++
	default:
		s.Unchecked++
	}
}

func newFile(path string, format Format) *File {
	return &File{Path: path, Format: format, Checks: make([]Check, 0, 10), Findings: []Finding{}}
}

func (f *File) check(name string, status Status, summary string) {
	f.Checks = append(f.Checks, Check{Name: name, Status: status, Summary: summary})
}

// leaveOut records a question that the report does not answer.
func (f *File) leaveOut(name, question string) {
	f.Checks = append(f.Checks, Check{name, NotChecked, question, true})
}

// find adds a finding, and returns it so that the caller can say more about its place.
func (f *File) find(code *Code, line int, message, fix string) *Finding {
	f.Findings = append(f.Findings, Finding{Code: code.Name, Severity: code.Severity, Message: message, Fix: fix, Line: line})
	if code.LeavesUnchecked {
		f.Gate = Unchecked
	}
	return &f.Findings[len(f.Findings)-1]
}

// settle orders the findings and decides the gate.
func (f *File) settle(strict bool) *File {
	rank := func(finding Finding) int { return slices.Index([]Severity{Error, Warning, Note}, finding.Severity) }
	slices.SortStableFunc(f.Findings, func(a, b Finding) int { return cmp.Compare(rank(a), rank(b)) })
	fails := len(f.Findings) > 0 && (f.Findings[0].Severity == Error || strict && f.Findings[0].Severity == Warning)
	if fails {
		f.Headline = codeNamed(f.Findings[0].Code).Title
	}
	switch {
	case f.Gate == Unchecked:
	case fails:
		f.Gate = Fail
	default:
		f.Gate = Pass
	}
	return f
}
