package verify

import (
	"fmt"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
)

// noteReferenceDisagreement says when the reference verifier's arithmetic gives other figures than assay's,
// so that a Record's author is not surprised by its verdict.
func (e *examination) noteReferenceDisagreement(record *nomue.Record) {
	var declared welch.Figures
	for i, figure := range record.Declared {
		declared[i] = figure.Value
	}
	groups := [2][]float64{record.Groups[0].Values, record.Groups[1].Values}
	disagreement, found := welch.FindDisagreement(groups, declared)
	if !found {
		return
	}
	verdict := "fail"
	if disagreement.Binary64Passes {
		verdict = "pass"
	}
	figure := record.Declared[disagreement.Quantity]
	message := fmt.Sprintf("an interval endpoint is near 0, so assay recomputes the test exactly, and gets %v for %s; "+
		"nomue-verifier 0.2.1-rc.0 stays in binary64 and gets %v, so expect it to %s the declared figures",
		disagreement.Tested, figure.Name, disagreement.Binary64, verdict)
	e.addFindingAtFigure(figure, CodeReferenceDisagrees, message,
		"If both verifiers must pass the Record, subtract any large offset from the observations, "+
			"or use a larger unit, and make it again.")
}
