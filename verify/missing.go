package verify

import (
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify/internal/diagnose"
)

// noteCompleteCases says whether the arithmetic holds in a Record that declares missing outcomes.
// The Record fails either way. cases is nil for any other Record.
func (e *examination) noteCompleteCases(cases *nomue.CompleteCases) {
	if cases == nil {
		return
	}
	e.Content.completeCases = cases.Record
	if len(cases.Faults) > 0 {
		e.noteFailedArithmetic(cases.Faults)
		return
	}
	groups := cases.Record.Groups
	observations := printable.Count(len(groups[0].Values)+len(groups[1].Values), "observation")
	e.addFinding(CodeArithmeticHolds,
		"outside the protocol, the arithmetic holds: the declared result is what the "+observations+
			" in the Record give; that says nothing about the outcomes that are missing",
		"Ask how many outcomes are missing and why, since leaving them out can bias the result.")
	e.reportInexact(cases.Record, diagnose.Exactly(cases.Record))
}

func (e *examination) noteFailedArithmetic(faults []nomue.Fault) {
	first := faults[0]
	message := "outside the protocol, the arithmetic does not hold either: " + first.Message
	if len(faults) > 1 {
		message += " (and " + printable.Count(len(faults)-1, "more difference") + ")"
	}
	finding := e.addFindingAt(first.Line, CodeArithmeticFails, message, first.Fix)
	finding.Pointer = &first.Pointer
}
