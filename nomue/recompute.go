package nomue

import (
	"fmt"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/stats/welch"
)

func runTest(groups [2]Group) (welch.Result, welch.Failure) {
	return welch.Test([2][]float64{groups[0].Values, groups[1].Values})
}

func explainFailure(failure welch.Failure) (code, message, fix string) {
	const tooFarApart = "Look for a wrong value or unit. A difference this extreme is beyond what the protocol can check."
	switch failure {
	case welch.ZeroStandardError:
		return "ZERO-STANDARD-ERROR", "the standard error is 0, because the values do not vary within either group",
			"Check that these are the measured values. A t-test needs some variation."
	case welch.TSquaredOverflow:
		return "T-SQUARED-OVERFLOW", "the t statistic is too large to square in binary64", tooFarApart
	case welch.NoCriticalValue:
		return "CRITICAL-VALUE-CALCULATION-FAILED", "the critical value could not be computed", "Report this to assay's maintainers, with the file."
	case welch.PUnderflow:
		return "P-VALUE-UNDERFLOW", "the p-value is below 2.2e-308, the smallest that binary64 holds in full", tooFarApart
	}
	return "", "the values are so large or so small that the test leaves the range of binary64", "Express the outcome in another unit."
}

func (v *run) computability(record *Record) (test welch.Result, codes reasons, evidence *Evidence) {
	test, failure := runTest(record.Groups)
	if failure == welch.None || failure == welch.ZeroStandardError {
		evidence = &Evidence{StandardError: new(test.StandardError)}
	}
	if failure != welch.None {
		code, message, fix := explainFailure(failure)
		codes.add(code, "NUMERICAL-COMPUTABILITY-FAILED")
		v.fault(FaultNotComputable, v.observations(), message, fix)
	}
	return test, codes, evidence
}

// compare holds each declared result to the recomputed one.
func (v *run) compare(record *Record, test welch.Result) (codes reasons, _ *Evidence) {
	figures := test.Figures()
	evidence := &Evidence{Recomputed: newRecomputed(record.Groups, figures, test.Critical)}
	differs := func(at strictjson.Value, code string, mismatch Mismatch, message, fix string) {
		codes.add(code)
		evidence.Mismatches = append(evidence.Mismatches, mismatch)
		v.fault(FaultResult, at, message, fix)
	}
	number := strictjson.FormatNumber
	compareFigures := func(first, last int, code string) {
		for i := first; i <= last; i++ {
			quantity, declared := welch.Quantities[i], record.Declared[i].Value
			if quantity.Matches(declared, figures[i]) {
				continue
			}
			mismatch, name := Mismatch{Quantity: quantity.Name, Declared: declared, Recomputed: figures[i]}, quantity.Name
			if quantity.Group >= 0 {
				mismatch.GroupID = record.Groups[quantity.Group].ID
				name += fmt.Sprintf(" of group %q", mismatch.GroupID)
			}
			at, _ := v.figure(i)
			differs(at, code, mismatch, fmt.Sprintf("%s: declared %s, recomputed %s", name, number(declared), number(figures[i])),
				"Check the observations and the analysis, then declare the recomputed figures with all their digits.")
		}
	}

	compareFigures(welch.N1, welch.Variance2, "")
	interval := v.interval()
	if lower, upper := record.Declared[welch.Lower].Value, record.Declared[welch.Upper].Value; lower > upper {
		span := func(lower, upper float64) string { return "[" + number(lower) + ", " + number(upper) + "]" }
		differs(interval, "CONFIDENCE-INTERVAL-ORDER-INVALID",
			Mismatch{Quantity: "confidence_interval_order", Declared: span(lower, upper), Recomputed: span(figures[welch.Lower], figures[welch.Upper])},
			"the declared interval "+span(lower, upper)+" runs backwards", "Give the smaller endpoint as lower.")
	}
	const intervalFix = "Declare the 95% Welch-Satterthwaite interval."
	if method := interval.Get("method_id"); !method.Is(intervalMethodID) {
		differs(method, "CONFIDENCE-INTERVAL-MISMATCH", Mismatch{Quantity: "ci_method_id", Declared: method.Text(), Recomputed: intervalMethodID},
			"the interval's method is "+show(method)+", not "+intervalMethodID, intervalFix)
	}
	if level := interval.Get("confidence_level"); level.Float() != confidenceLevel {
		differs(level, "CONFIDENCE-LEVEL-MISMATCH", Mismatch{Quantity: "confidence_level", Declared: level.Float(), Recomputed: confidenceLevel},
			"the interval's level is "+show(level)+", not 0.95", intervalFix)
	}
	compareFigures(welch.Estimate, welch.Estimate, "")
	compareFigures(welch.StandardError, welch.StandardError, "STANDARD-ERROR-MISMATCH")
	compareFigures(welch.Lower, welch.Upper, "CONFIDENCE-INTERVAL-MISMATCH")
	compareFigures(welch.T, welch.P, "")
	if evidence.Mismatches != nil {
		codes.add("DECLARED-RESULT-MISMATCH")
	}
	return codes, evidence
}

func newRecomputed(groups [2]Group, f welch.Figures, critical float64) *Recomputed {
	r := &Recomputed{GroupSummaries: [2]GroupSummary{
		{groups[0].ID, int(f[welch.N1]), f[welch.Mean1], f[welch.Variance1]},
		{groups[1].ID, int(f[welch.N2]), f[welch.Mean2], f[welch.Variance2]},
	}}
	effect, interval := &r.EffectEstimate, &r.EffectEstimate.ConfidenceInterval
	effect.Estimate, effect.StandardError = f[welch.Estimate], f[welch.StandardError]
	interval.ConfidenceLevel, interval.CriticalValue, interval.Lower, interval.Upper = confidenceLevel, critical, f[welch.Lower], f[welch.Upper]
	r.Test.TestStatistic, r.Test.DegreesOfFreedom, r.Test.PValue = f[welch.T], f[welch.DF], f[welch.P]
	return r
}
