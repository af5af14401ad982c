// Package nomue verifies nomue Records: JSON documents that hold two groups of
// observations, a declared Welch t-test and a content digest.
//
// Call [Verify] with a Record's bytes. It gives a [Report] of five scoped checks,
// or a [Refusal] when no report is possible. The nomue Protocol calls these two
// its artifacts, and fixes their content. They have no room for explanations, so
// the [Result] also lists each [Fault], with its place and its fix.
//
// [Create] makes a Record from two groups of values.
//
// A Record that passes is intact and agrees with its own data. That says nothing
// about whether the data are real, the design is as declared, or who wrote it.
//
// The package does no I/O, never fetches a URI, and is safe for concurrent use.
package nomue

import (
	"bytes"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
)

const (
	// Bundle is the only interpretation bundle that is supported.
	Bundle = "urn:nomue:bundle:itgc-guarantee:0.2.1-draft.1"
	// MaxSize is the size limit in bytes. A byte order mark does not count.
	MaxSize = 5 << 20
)

// A Result is the outcome of [Verify]. Exactly one of Report and Refusal is set.
type Result struct {
	Report  *Report
	Refusal *Refusal
	// Faults explains each failure. It is empty if all five checks pass.
	Faults []Fault
	// Record is set if the Record's test could be recomputed.
	Record *Record
	// CompleteCases is set in place of Record if the only thing that keeps the protocol from
	// recomputing the test is that the Record declares missing outcomes.
	CompleteCases *CompleteCases
}

// ExitCode returns the protocol's exit code: 0 if all five checks pass, 2 if one
// fails, and otherwise that of the refusal.
func (r *Result) ExitCode() int {
	if r.Refusal != nil {
		return r.Refusal.ExitCode()
	}
	for _, check := range r.Report.Checks() {
		if !check.Passed() {
			return 2
		}
	}
	return 0
}

// Artifact returns the report or the refusal as the protocol prints it: one line
// of JSON and a line feed.
func (r *Result) Artifact() []byte {
	if r.Refusal != nil {
		return strictjson.Marshal(r.Refusal, strictjson.Compact)
	}
	return strictjson.Marshal(r.Report, strictjson.Compact)
}

// Verify checks a Record. Any input, however malformed, gives a Result.
func Verify(data []byte) *Result {
	return newVerification(data).verify()
}

// TooLarge returns what [Verify] gives for an input of more than [MaxSize] bytes,
// so that the input need not be read.
func TooLarge(size int64) *Result {
	v := newVerification(nil)
	v.size = size
	return v.refused(v.tooLarge())
}

// A verification holds the state of one call to [Verify], [Digest] or [Canonicalize].
type verification struct {
	src    []byte // the input, without its byte order mark
	size   int64
	doc    *strictjson.Document
	root   strictjson.Value
	faults faultLog

	deadline  time.Time
	maxMemory int
}

func newVerification(data []byte) *verification {
	src := bytes.TrimPrefix(data, []byte("\uFEFF"))
	return &verification{
		src:       src,
		size:      int64(len(src)),
		deadline:  time.Now().Add(maxDuration),
		maxMemory: maxMemory,
	}
}

// verify runs the protocol's steps in order, and stops at the first refusal.
func (v *verification) verify() (result *Result) {
	// The protocol wants a refusal even when the verifier itself fails.
	defer func() {
		if recover() != nil {
			v.faults = faultLog{}
			result = v.refused(v.cannotReport(noValue, "the verifier failed on this input", reportABug))
		}
	}()
	for _, step := range []func() *Refusal{v.ingest, v.checkBudget, v.checkBundle, v.checkBudget} {
		if refusal := step(); refusal != nil {
			return v.refused(refusal)
		}
	}
	digest, refusal := v.digest()
	if refusal != nil {
		return v.refused(refusal)
	}
	result, refusal = v.runChecks(digest)
	if refusal == nil {
		refusal = v.checkBudget()
	}
	if refusal != nil {
		return v.refused(refusal)
	}
	result.Faults = v.faults.locate(v.src)
	return result
}

func (v *verification) refused(refusal *Refusal) *Result {
	return &Result{Refusal: refusal, Faults: v.faults.locate(v.src)}
}

// payload returns one of the payload's four parts: dataset, design, analysis or result.
func (v *verification) payload(part string) strictjson.Value {
	return v.root.Get("payload").Get(part)
}

func (v *verification) observations() strictjson.Value {
	return v.payload("dataset").Get("observations")
}

func (v *verification) interval() strictjson.Value {
	return v.payload("result").Get("effect_estimate").Get("confidence_interval")
}
