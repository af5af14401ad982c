package check

import (
	"strconv"
	"strings"

	"github.com/assay/assay/nomue"
)

// recordChecks describes nomue's five checks, in their order.
var recordChecks = [5]struct{ name, passed, failed string }{
	{"conformance", "the structure follows the Record schema", "the structure is not that of a Record"},
	{"integrity", "the content matches its digest", "the content does not match its digest"},
	{"admissibility", "the declared design is one that the profile covers", "the declared design is outside the profile"},
	{"computability", "the Welch test can be computed", "the Welch test cannot be computed"},
	{"recomputation", "the declared result is what the observations give", "the declared result is not what the observations give"},
}

func (f *File) examineRecord(result *nomue.Result) {
	f.Headline = "intact; the result matches its data"
	var outcomes []nomue.Check
	if result.Report != nil {
		outcomes = result.Report.Checks()
	}
	for i, check := range recordChecks {
		switch {
		case outcomes == nil:
			f.check(check.name, NotChecked, "the Record was refused before any check")
		case outcomes[i].Passed():
			f.check(check.name, Passed, check.passed)
		case outcomes[i].Outcome == "":
			f.check(check.name, NotChecked, "an earlier check failed")
		default:
			f.check(check.name, Failed, check.failed)
		}
	}
	f.examineArithmetic(result)
	f.leaveOut("truth", "whether a Record's data are real, its design is as declared, or its test suits the question")

	for _, fault := range result.Faults {
		collapses := fault.Alike > maxListedAlike
		if collapses && fault.Nth > 1 {
			continue
		}
		finding := f.find(codeNamed(fault.Kind), fault.Line, fault.Message, fault.Fix)
		if finding.Column = fault.Column; fault.Pointer != "" || fault.Line > 0 && fault.Kind != "syntax_error" {
			finding.Pointer = &fault.Pointer
		}
		if collapses {
			finding.standFor(fault.Alike)
		}
	}
}

// Place says where a finding is, or is empty.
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
