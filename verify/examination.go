package verify

import (
	"cmp"
	"slices"
)

// An examination is the work on one file: the result so far, and what the checks share.
type examination struct {
	*Result
	policy Policy
	// data is the file as it was given.
	data []byte
	// computedHash is the payload hash or content digest that the content gives, whether
	// or not the file carries it. It is empty if the file is too damaged to have one.
	computedHash string
	// sha256 keeps the hash of data once it has been needed.
	sha256 string
}

func newExamination(name string, policy Policy) *examination {
	// The lists are not nil, so that they marshal as [].
	result := &Result{Path: name, Format: Unknown, Checks: make([]Check, 0, 10), Findings: []Finding{}}
	return &examination{Result: result, policy: policy}
}

func (e *examination) addCheck(name CheckName, status Status, summary string) {
	e.Checks = append(e.Checks, Check{Name: name, Status: status, Summary: summary})
}

// leaveOut records a question that the report does not answer.
func (e *examination) leaveOut(name CheckName, question string) {
	e.Checks = append(e.Checks, Check{Name: name, Status: NotChecked, Summary: question, OutOfScope: true})
}

// addFinding adds a finding about the file as a whole.
func (e *examination) addFinding(code Code, message, fix string) {
	e.addFindingAt(0, code, message, fix)
}

// addFindingAt returns the new finding so that the caller can say more about its place.
// The pointer is good until the next finding is added.
func (e *examination) addFindingAt(line int, code Code, message, fix string) *Finding {
	finding := Finding{Code: code, Severity: code.Severity(), Message: message, Fix: fix, Line: line}
	e.Findings = append(e.Findings, finding)
	return &e.Findings[len(e.Findings)-1]
}

func (e *examination) hasFinding(code Code) bool {
	return slices.ContainsFunc(e.Findings, func(finding Finding) bool { return finding.Code == code })
}

// finish puts the findings in order, and decides the gate from them.
func (e *examination) finish() *Result {
	slices.SortStableFunc(e.Findings, func(a, b Finding) int {
		return cmp.Compare(a.Severity.rank(), b.Severity.rank())
	})
	e.Gate = Pass
	if len(e.Findings) > 0 && e.fails(e.Findings[0].Severity) {
		e.Gate = Fail
		e.Headline = e.Findings[0].Code.Title()
	}
	if slices.ContainsFunc(e.Findings, func(finding Finding) bool { return finding.Code.LeavesUnchecked() }) {
		e.Gate = Unchecked
	}
	return e.Result
}

func (e *examination) fails(severity Severity) bool {
	return severity == Error || severity == Warning && e.policy.Strict
}
