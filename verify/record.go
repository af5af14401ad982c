package verify

import (
	"bytes"
	"context"
	"strings"

	"github.com/assay/assay/nomue"
)

var recordKind = kind{
	format: Nomue,
	title:  "Record",
	detect: detectRecord,
	check: func(ctx context.Context, e *examination) {
		e.examineRecord(nomue.Verify(e.data))
		e.checkOrigin(ctx)
	},
	overLimit: func(e *examination, head []byte, size int64) {
		// The protocol counts a Record's size without its byte order mark.
		const mark = "\uFEFF"
		if bytes.HasPrefix(head, []byte(mark)) {
			size -= int64(len(mark))
		}
		result := nomue.TooLarge(size)
		e.Protocol.Refusal = result.Refusal
		e.reportRecord(result)
	},
}

// examineRecord takes the protocol's result for e.data.
func (e *examination) examineRecord(asGiven *nomue.Result) {
	e.Protocol = Protocol{Report: asGiven.Report, Refusal: asGiven.Refusal}

	result, undone := restoreRecord(e.data, asGiven)
	e.reportRecord(result)
	if result.Refusal != nil && Code(result.Faults[0].Kind) == CodeSyntaxError {
		e.reportUnprovenDamage(e.data, remainingRecordFault)
	}
	e.reportDamage(undone, "the content matches its digest",
		"Save the JSON alone, as UTF-8, or get it again as an attachment or a download.")
	if e.policy.Permits != "" {
		e.leaveOut(CheckPermits, "what may be done with a Record, which carries no terms of use")
	}

	e.Content.Record = result.Record
	if result.Report != nil {
		e.computedHash = strings.TrimPrefix(result.Report.RecordReference.ContentDigest, "sha256:")
	}
	if matchesDigest(result) {
		e.SealedHash = e.computedHash
	}
}

func matchesDigest(result *nomue.Result) bool {
	return result.Report != nil && result.Report.Integrity().Passed()
}

// protocolChecks words the nomue protocol's five checks, in the order of its report.
var protocolChecks = [5]struct {
	name           CheckName
	passed, failed string
}{
	{CheckConformance, "the structure follows the Record schema", "the structure is not that of a Record"},
	{CheckIntegrity, "the content matches its digest", "the content does not match its digest"},
	{
		CheckAdmissibility,
		"the declared design is one that the profile covers",
		"the declared design is outside the profile",
	},
	{CheckComputability, "the Welch test can be computed", "the Welch test cannot be computed"},
	{
		CheckRecomputation,
		"the declared result is what the observations give",
		"the declared result is not what the observations give",
	},
}

// reportRecord turns the protocol's result into checks and findings.
func (e *examination) reportRecord(result *nomue.Result) {
	e.Headline = "intact; the result matches its data"
	e.reportProtocolChecks(result.Report)
	e.examineArithmetic(result)
	e.leaveOut(CheckTruth,
		"whether a Record's data are real, its design is as declared, or its test suits the question")
	for _, fault := range result.Faults {
		e.reportFault(fault)
	}
}

// reportProtocolChecks takes nil for a Record that was refused.
func (e *examination) reportProtocolChecks(report *nomue.Report) {
	if report == nil {
		for _, check := range protocolChecks {
			e.addCheck(check.name, NotChecked, "the Record was refused before any check")
		}
		return
	}
	outcomes := report.Checks()
	for i, check := range protocolChecks {
		switch {
		case outcomes[i].Passed():
			e.addCheck(check.name, Passed, check.passed)
		case outcomes[i].Outcome == "":
			e.addCheck(check.name, NotChecked, "an earlier check failed")
		default:
			e.addCheck(check.name, Failed, check.failed)
		}
	}
}

func (e *examination) reportFault(fault nomue.Fault) {
	tooManyAlike := fault.Alike > maxListedAlike
	if tooManyAlike && fault.Nth > 1 {
		return
	}
	code := Code(fault.Kind)
	finding := e.addFindingAt(fault.Line, code, fault.Message, fault.Fix)
	finding.Column = fault.Column
	// An empty pointer means the root, but only where the JSON could be parsed.
	isAtRoot := fault.Line > 0 && code != CodeSyntaxError
	if fault.Pointer != "" || isAtRoot {
		finding.Pointer = &fault.Pointer
	}
	if tooManyAlike {
		finding.standFor(fault.Alike)
	}
}
