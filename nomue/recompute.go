package nomue

import (
	"fmt"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/stats/welch"
)

func runTest(groups [2]Group) (welch.Result, welch.Failure) {
	return welch.Test([2][]float64{groups[0].Values, groups[1].Values})
}

// explainFailure says why a test could not be computed.
func explainFailure(failure welch.Failure) (code, message, fix string) {
	const tooFarApart = "Look for a wrong value or unit. " +
		"A difference this extreme is beyond what the protocol can check."
	switch failure {
	case welch.ZeroStandardError:
		return "ZERO-STANDARD-ERROR", "the standard error is 0, because the values do not vary within either group",
			"Check that these are the measured values. A t-test needs some variation."
	case welch.TSquaredOverflow:
		return "T-SQUARED-OVERFLOW", "the t statistic is too large to square in binary64", tooFarApart
	case welch.NoCriticalValue:
		return "CRITICAL-VALUE-CALCULATION-FAILED", "the critical value could not be computed", reportABug
	case welch.PUnderflow:
		return "P-VALUE-UNDERFLOW", "the p-value is below 2.2e-308, the smallest that binary64 holds in full",
			tooFarApart
	}
	return noReason, "the values are so large or so small that the test leaves the range of binary64",
		"Express the outcome in another unit."
}

func (v *verification) checkComputability(test welch.Result, failure welch.Failure) (reasons, *Evidence) {
	var evidence *Evidence
	if failure == welch.None || failure == welch.ZeroStandardError {
		evidence = &Evidence{StandardError: new(test.StandardError)}
	}
	var codes reasons
	if failure != welch.None {
		code, message, fix := explainFailure(failure)
		codes.add(code, "NUMERICAL-COMPUTABILITY-FAILED")
		v.addFault(FaultNotComputable, v.observations(), message, fix)
	}
	return codes, evidence
}

// A comparison gathers the differences between a Record's declared result and the recomputed one.
type comparison struct {
	*verification
	record     *Record
	recomputed welch.Figures
	codes      reasons
	mismatches []Mismatch
}

// checkDeclaredResult compares each declared result with the recomputed one, in the protocol's order.
func (v *verification) checkDeclaredResult(record *Record, test welch.Result) (reasons, *Evidence) {
	c := comparison{verification: v, record: record, recomputed: test.Figures()}
	c.compareFigures(noReason, welch.N1, welch.Mean1, welch.Variance1, welch.N2, welch.Mean2, welch.Variance2)
	c.checkIntervalOrder()
	c.checkIntervalMethod()
	c.compareFigures(noReason, welch.Estimate)
	c.compareFigures("STANDARD-ERROR-MISMATCH", welch.StandardError)
	c.compareFigures("CONFIDENCE-INTERVAL-MISMATCH", welch.Lower, welch.Upper)
	c.compareFigures(noReason, welch.T, welch.DF, welch.P)
	if c.mismatches != nil {
		c.codes.add("DECLARED-RESULT-MISMATCH")
	}
	return c.codes, &Evidence{
		Recomputed: newRecomputed(record.Groups, c.recomputed, test.Critical),
		Mismatches: c.mismatches,
	}
}

func (c *comparison) fail(at strictjson.Value, code string, mismatch Mismatch, message, fix string) {
	c.codes.add(code)
	c.mismatches = append(c.mismatches, mismatch)
	c.addFault(FaultResult, at, message, fix)
}

// compareFigures takes indexes of [welch.Quantities], and the reason code for a mismatch in any of them.
func (c *comparison) compareFigures(code string, indexes ...int) {
	for _, i := range indexes {
		quantity := welch.Quantities[i]
		declared, recomputed := c.record.Declared[i].Value, c.recomputed[i]
		if quantity.Matches(declared, recomputed) {
			continue
		}
		mismatch := Mismatch{Quantity: quantity.Name, Declared: declared, Recomputed: recomputed}
		name := quantity.Name
		if quantity.Group >= 0 {
			mismatch.GroupID = c.record.Groups[quantity.Group].ID
			name += fmt.Sprintf(" of group %q", mismatch.GroupID)
		}
		message := fmt.Sprintf("%s: declared %s, recomputed %s",
			name, strictjson.FormatNumber(declared), strictjson.FormatNumber(recomputed))
		at, _ := c.declaredFigure(i)
		c.fail(at, code, mismatch, message,
			"Check the observations and the analysis, then declare the recomputed figures with all their digits.")
	}
}

func (c *comparison) checkIntervalOrder() {
	lower, upper := c.record.Declared[welch.Lower].Value, c.record.Declared[welch.Upper].Value
	if lower <= upper {
		return
	}
	declared := formatInterval(lower, upper)
	mismatch := Mismatch{
		Quantity:   "confidence_interval_order",
		Declared:   declared,
		Recomputed: formatInterval(c.recomputed[welch.Lower], c.recomputed[welch.Upper]),
	}
	c.fail(c.interval(), "CONFIDENCE-INTERVAL-ORDER-INVALID", mismatch,
		"the declared interval "+declared+" runs backwards", "Give the smaller endpoint as lower.")
}

func formatInterval(lower, upper float64) string {
	return "[" + strictjson.FormatNumber(lower) + ", " + strictjson.FormatNumber(upper) + "]"
}

// checkIntervalMethod checks the interval's declared method and level.
func (c *comparison) checkIntervalMethod() {
	const fix = "Declare the 95% Welch-Satterthwaite interval."
	if method := c.interval().Get("method_id"); !method.Is(intervalMethodID) {
		mismatch := Mismatch{Quantity: "ci_method_id", Declared: method.Text(), Recomputed: intervalMethodID}
		message := "the interval's method is " + show(method) + ", not " + intervalMethodID
		c.fail(method, "CONFIDENCE-INTERVAL-MISMATCH", mismatch, message, fix)
	}
	if level := c.interval().Get("confidence_level"); level.Float() != confidenceLevel {
		mismatch := Mismatch{Quantity: "confidence_level", Declared: level.Float(), Recomputed: confidenceLevel}
		message := "the interval's level is " + show(level) + ", not 0.95"
		c.fail(level, "CONFIDENCE-LEVEL-MISMATCH", mismatch, message, fix)
	}
}

func newRecomputed(groups [2]Group, figures welch.Figures, critical float64) *Recomputed {
	r := &Recomputed{GroupSummaries: [2]GroupSummary{
		{groups[0].ID, int(figures[welch.N1]), figures[welch.Mean1], figures[welch.Variance1]},
		{groups[1].ID, int(figures[welch.N2]), figures[welch.Mean2], figures[welch.Variance2]},
	}}
	r.EffectEstimate.Estimate = figures[welch.Estimate]
	r.EffectEstimate.StandardError = figures[welch.StandardError]

	interval := &r.EffectEstimate.ConfidenceInterval
	interval.ConfidenceLevel = confidenceLevel
	interval.CriticalValue = critical
	interval.Lower = figures[welch.Lower]
	interval.Upper = figures[welch.Upper]

	r.Test.TestStatistic = figures[welch.T]
	r.Test.DegreesOfFreedom = figures[welch.DF]
	r.Test.PValue = figures[welch.P]
	return r
}
