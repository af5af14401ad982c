package verify

import (
	"fmt"

	"github.com/assay/assay/knobe"
)

// checkPermits requires that a KNOBE's terms allow the action in [Policy.Permits].
func (e *examination) checkPermits(file *knobe.File) {
	answer := file.Permits(e.policy.Permits)
	check := Check{Name: CheckPermits, Status: Passed, Summary: fmt.Sprintf("its terms allow %q", answer.Action)}
	fail := func(format string) {
		check.Status = Failed
		check.Summary = fmt.Sprintf(format, answer.Action)
	}

	var reasons findingPile
	for _, basis := range answer.Basis {
		switch {
		case basis.Denies && basis.Field == "action":
			fail("%q is not a known action")
			reasons.add(0, CodeNotPermitted, basis.Effect, "Give --permits one of those.")
		case basis.Denies:
			fail("its terms do not allow %q")
			reasons.add(0, CodeNotPermitted, basis.Effect, fixForDenial(answer))
		case !basis.Obliges || answer.Allowed == knobe.Denied:
			// An obligation is worth telling only if the action is allowed.
		case basis.NeedsJudgement && !e.policy.accepts(basis):
			fail("its terms allow %q only on conditions that a person must judge")
			reasons.add(0, CodeConditionsApply, basis.Effect,
				"Have a person confirm that your use meets this, then pass --accept-conditions. "+
					"To accept only this kind, pass --accept "+basis.Condition)
		default:
			reasons.add(0, CodeObligation, basis.Effect, "Keep to this when you use the file.")
		}
	}
	e.addPile(&reasons)
	e.Checks = append(e.Checks, check)
	e.Headline += "; permits " + answer.Action
}

func fixForDenial(answer knobe.Answer) string {
	fix := fmt.Sprintf("Leave this file out, or ask its author for a copy whose terms allow %q.", answer.Action)
	if answer.AwaitsReview() {
		fix += " If it is yours and you have reviewed it, run: assay knobe revise FILE --quarantine-status trusted"
	}
	return fix
}
