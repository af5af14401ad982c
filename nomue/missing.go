package nomue

import "github.com/assay/assay/internal/stats/welch"

// CompleteCases is the test of the observations that a Record with missing outcomes does hold.
// It is no part of the protocol, which fails such a Record without looking at its figures.
type CompleteCases struct {
	Record *Record
	// Faults is empty if the declared result is what those observations give.
	Faults []Fault
}

// checkCompleteCases runs the last two checks outside the report. It returns nil unless missing
// outcomes are all that makes the Record inadmissible: for a paired design, say, the test is the wrong one.
func (v *verification) checkCompleteCases(unsupported []Unsupported) *CompleteCases {
	hasMissingOutcomes := false
	for _, entry := range unsupported {
		switch entry.Declaration {
		case missingOutcomesPath:
			hasMissingOutcomes = true
		case populationPath: // an author may declare the same units as exclusions too
		default:
			return nil
		}
	}
	if !hasMissingOutcomes {
		return nil
	}

	aside := *v
	aside.faults = faultLog{}
	record := aside.extractRecord()
	test, failure := runTest(record.Groups)
	aside.checkComputability(test, failure)
	if failure == welch.None {
		aside.checkDeclaredResult(record, test)
	}
	return &CompleteCases{Record: record, Faults: aside.faults.locate(v.src)}
}
