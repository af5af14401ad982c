package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/diagnose"
	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
)

func (f *File) findAtFigure(code *Code, figure nomue.Figure, message, fix string) {
	f.find(code, figure.Line, message, fix).Pointer = &figure.Pointer
}

// examineArithmetic gives the exact second opinion, and the likely cause of a mismatch.
func (f *File) examineArithmetic(result *nomue.Result) {
	record := result.Record
	if record == nil {
		f.check("exact", NotChecked, "there is no test to recompute")
		return
	}
	opinion, recomputation := diagnose.Exactly(record), result.Report.Recomputation()
	switch {
	case !opinion.Available:
		f.check("exact", NotChecked, "the exact figures are beyond binary64")
	case len(opinion.Differing) == 0:
		f.check("exact", Passed, "exact arithmetic gives the declared figures")
	default:
		f.check("exact", Failed, "exact arithmetic does not give the declared figures")
	}
	if recomputation.Passed() {
		f.reportInexact(record, opinion)
		return
	}

	if !slices.ContainsFunc(recomputation.Evidence.Mismatches, isFigure) {
		return
	}
	if opinion.Right {
		f.findAtFigure(exactResultAgrees, record.Declared[welch.T],
			"the declared figures are exactly right; it is the protocol's binary64 arithmetic that is off, as it is when values share a large offset",
			"Subtract a constant from every observation, so that the two arithmetics agree, and make the Record again.")
	} else {
		f.reportCause(record, diagnose.Explain(record), result.Faults)
	}
	if declared, p := record.Declared[welch.P], recomputation.Evidence.Recomputed.Test.PValue; diagnose.OppositeSides(declared.Value, p) {
		f.findAtFigure(significanceChanges, declared, fmt.Sprintf("the declared p, %.6g, and the recomputed p, %.6g, lie on opposite sides of 0.05", declared.Value, p),
			"Review any conclusion that rests on significance.")
	}
}

func isFigure(mismatch nomue.Mismatch) bool {
	return slices.ContainsFunc(welch.Quantities[:], func(q welch.Quantity) bool { return q.Name == mismatch.Quantity })
}

// reportInexact covers a Record that the protocol passes.
func (f *File) reportInexact(record *nomue.Record, opinion diagnose.SecondOpinion) {
	if len(opinion.Differing) == 0 {
		return
	}
	if opinion.NoVariation {
		f.findAtFigure(exactResultContradicts, record.Declared[welch.StandardError],
			"the values do not vary within either group, so the exact standard error is 0; the declared test is rounding noise",
			"Do not rely on this result. A t-test needs some variation.")
		return
	}
	var differences []string
	for _, i := range opinion.Differing {
		name := welch.Quantities[i].Name
		if group := welch.Quantities[i].Group; group >= 0 {
			name += fmt.Sprintf(" of group %q", record.Groups[group].ID)
		}
		declared, exact, digits := record.Declared[i].Value, opinion.Exact[i], 4
		for digits < 17 && fmt.Sprintf("%.*g", digits-1, declared) == fmt.Sprintf("%.*g", digits-1, exact) {
			digits++
		}
		differences = append(differences, fmt.Sprintf("%s is declared %.*g and should be %.*g", name, digits, declared, digits, exact))
	}
	code, at, lead := exactResultDiffers, opinion.Differing[0], "the protocol passes figures that exact arithmetic does not give"
	if opinion.SignDiffers {
		code, at, lead = exactResultContradicts, welch.Estimate, "the protocol passes an effect whose sign is wrong"
	} else if opinion.SignificanceDiffers {
		code, at, lead = exactResultContradicts, welch.P, "the protocol passes a p-value on the wrong side of 0.05"
	}
	f.findAtFigure(code, record.Declared[at], lead+": "+strings.Join(differences, "; "),
		"Go by the exact figures. Subtract any large offset from the observations, or use a smaller unit for tiny ones, and make the Record again.")
}

func (f *File) reportCause(record *nomue.Record, cause diagnose.Cause, faults []nomue.Fault) {
	if cause.Has(diagnose.Swapped) {
		f.findAtFigure(groupsSwapped, record.Declared[welch.Estimate],
			fmt.Sprintf("the declared figures are those of %q minus %q, but group_order asks for the reverse", record.Groups[1].ID, record.Groups[0].ID),
			"Subtract in the order of group_order, or reverse it together with the summaries.")
	}
	if cause.Has(diagnose.Student) {
		f.findAtFigure(likelyStudentT, record.Declared[welch.DF], "the declared figures are those of Student's equal-variance t-test, not Welch's",
			"Run Welch's test: var.equal = FALSE in R, or equal_var=False in SciPy.")
	}
	if cause.Has(diagnose.OneSided) {
		f.findAtFigure(likelyOneSided, record.Declared[welch.P], "the declared p is one-sided, and the Record declares a two-sided test", "Declare the two-sided p.")
	}
	if cause.Has(diagnose.Rounded) {
		message := "the declared figures are right to the digits given, but a Record needs all of them"
		if cause != diagnose.Rounded {
			message = "the declared figures are rounded as well"
		}
		first := slices.IndexFunc(record.Declared, func(figure nomue.Figure) bool {
			return slices.ContainsFunc(faults, func(fault nomue.Fault) bool { return fault.Pointer == figure.Pointer })
		})
		f.findAtFigure(roundedValues, record.Declared[first], message, "Export 17 significant digits, or make the Record with: assay nomue create")
	}
}
