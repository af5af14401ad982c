package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify/internal/diagnose"
)

func (e *examination) addFindingAtFigure(figure nomue.Figure, code Code, message, fix string) {
	finding := e.addFindingAt(figure.Line, code, message, fix)
	finding.Pointer = &figure.Pointer
}

// examineArithmetic gets a second opinion from exact arithmetic, and names the likely cause of a mismatch.
func (e *examination) examineArithmetic(result *nomue.Result) {
	if result.Record == nil {
		e.addCheck(CheckExact, NotChecked, "there is no test to recompute")
		e.noteCompleteCases(result.CompleteCases)
		return
	}
	opinion := diagnose.Exactly(result.Record)
	e.Content.InexactFigures = opinion.Differing
	switch {
	case !opinion.Available:
		e.addCheck(CheckExact, NotChecked, "the exact figures are beyond binary64")
	case len(opinion.Differing) == 0:
		e.addCheck(CheckExact, Passed, "exact arithmetic gives the declared figures")
	default:
		e.addCheck(CheckExact, Failed, "exact arithmetic does not give the declared figures")
	}

	recomputation := result.Report.Recomputation()
	if recomputation.Passed() {
		e.reportInexact(result.Record, opinion)
	} else if slices.ContainsFunc(recomputation.Evidence.Mismatches, isFigure) {
		e.explainMismatch(result, opinion)
	}
	e.noteReferenceDisagreement(result.Record)
}

// isFigure tells a mismatch in a number from one in something else, such as a method's id.
func isFigure(mismatch nomue.Mismatch) bool {
	return slices.ContainsFunc(welch.Quantities[:], func(q welch.Quantity) bool { return q.Name == mismatch.Quantity })
}

// reportInexact is for a Record that the protocol passes, though exact arithmetic may not.
func (e *examination) reportInexact(record *nomue.Record, opinion diagnose.SecondOpinion) {
	if len(opinion.Differing) == 0 {
		return
	}
	if opinion.NoVariation {
		e.addFindingAtFigure(record.Declared[welch.StandardError], CodeExactResultContradicts,
			"the values do not vary within either group, so the exact standard error is 0; "+
				"the declared test is rounding noise",
			"Do not rely on this result. A t-test needs some variation.")
		return
	}

	const fix = "Go by the exact figures. Subtract any large offset from the observations, " +
		"or use a smaller unit for tiny ones, and make the Record again."
	differences := describeDifferences(record, opinion)
	switch {
	case opinion.SignDiffers:
		e.addFindingAtFigure(record.Declared[welch.Estimate], CodeExactResultContradicts,
			"the protocol passes an effect whose sign is wrong: "+differences, fix)
	case opinion.SignificanceDiffers:
		e.addFindingAtFigure(record.Declared[welch.P], CodeExactResultContradicts,
			"the protocol passes a p-value on the wrong side of 0.05: "+differences, fix)
	default:
		e.addFindingAtFigure(record.Declared[opinion.Differing[0]], CodeExactResultDiffers,
			"the protocol passes figures that exact arithmetic does not give: "+differences, fix)
	}
}

func describeDifferences(record *nomue.Record, opinion diagnose.SecondOpinion) string {
	var differences []string
	for _, i := range opinion.Differing {
		name := welch.Quantities[i].Name
		if group := welch.Quantities[i].Group; group >= 0 {
			name += fmt.Sprintf(" of group %q", record.Groups[group].ID)
		}
		declared := record.Declared[i].Value
		digits := digitsToTellApart(declared, opinion.Exact[i])
		differences = append(differences,
			fmt.Sprintf("%s is declared %.*g and should be %.*g", name, digits, declared, digits, opinion.Exact[i]))
	}
	return strings.Join(differences, "; ")
}

// digitsToTellApart returns one significant digit more than it takes to show a difference, and at least four.
func digitsToTellApart(a, b float64) int {
	digits := 4
	for digits < 17 && fmt.Sprintf("%.*g", digits-1, a) == fmt.Sprintf("%.*g", digits-1, b) {
		digits++
	}
	return digits
}

// explainMismatch is for a Record whose figures the protocol fails.
func (e *examination) explainMismatch(result *nomue.Result, opinion diagnose.SecondOpinion) {
	record := result.Record
	if opinion.Right {
		e.addFindingAtFigure(record.Declared[welch.T], CodeExactResultAgrees,
			"the declared figures are exactly right; it is the protocol's binary64 arithmetic that is off, "+
				"as it is when values share a large offset",
			"Subtract a constant from every observation, so that the two arithmetics agree, and make the Record again.")
	} else {
		e.reportCause(record, diagnose.Explain(record), result.Faults)
	}

	declared := record.Declared[welch.P]
	recomputed := result.Report.Recomputation().Evidence.Recomputed.Test.PValue
	if diagnose.OppositeSides(declared.Value, recomputed) {
		message := fmt.Sprintf("the declared p, %.6g, and the recomputed p, %.6g, lie on opposite sides of 0.05",
			declared.Value, recomputed)
		e.addFindingAtFigure(declared, CodeSignificanceChanges, message,
			"Review any conclusion that rests on significance.")
	}
}

func (e *examination) reportCause(record *nomue.Record, cause diagnose.Cause, faults []nomue.Fault) {
	if cause.Has(diagnose.Swapped) {
		message := fmt.Sprintf("the declared figures are those of %q minus %q, but group_order asks for the reverse",
			record.Groups[1].ID, record.Groups[0].ID)
		e.addFindingAtFigure(record.Declared[welch.Estimate], CodeGroupsSwapped, message,
			"Subtract in the order of group_order, or reverse it together with the summaries.")
	}
	if cause.Has(diagnose.Student) {
		e.addFindingAtFigure(record.Declared[welch.DF], CodeLikelyStudentT,
			"the declared figures are those of Student's equal-variance t-test, not Welch's",
			"Run Welch's test: var.equal = FALSE in R, or equal_var=False in SciPy.")
	}
	if cause.Has(diagnose.OneSided) {
		e.addFindingAtFigure(record.Declared[welch.P], CodeLikelyOneSided,
			"the declared p is one-sided, and the Record declares a two-sided test", "Declare the two-sided p.")
	}
	if cause.Has(diagnose.Rounded) {
		message := "the declared figures are rounded as well"
		if cause == diagnose.Rounded {
			message = "the declared figures are right to the digits given, but a Record needs all of them"
		}
		firstAtFault := slices.IndexFunc(record.Declared, func(figure nomue.Figure) bool {
			return slices.ContainsFunc(faults, func(fault nomue.Fault) bool { return fault.Pointer == figure.Pointer })
		})
		e.addFindingAtFigure(record.Declared[firstAtFault], CodeRoundedValues, message,
			"Export 17 significant digits, or make the Record with: assay nomue create")
	}
}
