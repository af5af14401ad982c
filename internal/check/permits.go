package check

import (
	"fmt"

	"github.com/assay/assay/knobe"
)

// permits holds a KNOBE to the action in [Options.Permits].
func (f *File) permits(verified *knobe.File, o *Options) {
	answer := verified.Permits(o.Permits)
	status, summary := Passed, fmt.Sprintf("its terms allow %q", answer.Action)
	findings := f.collapsing()
	for _, basis := range answer.Basis {
		switch {
		case basis.Denies && basis.Field == "action":
			status, summary = Failed, fmt.Sprintf("%q is not a known action", answer.Action)
			findings.find(notPermitted, 0, basis.Effect, "Give --permits one of those.")
		case basis.Denies:
			status, summary = Failed, fmt.Sprintf("its terms do not allow %q", answer.Action)
			findings.find(notPermitted, 0, basis.Effect, fmt.Sprintf("Leave this file out, or ask its author for a copy whose terms allow %q.", answer.Action))
		case !basis.Obliges || answer.Allowed == knobe.Denied:
		case basis.NeedsJudgement && !o.AcceptConditions:
			status, summary = Failed, fmt.Sprintf("its terms allow %q only on conditions that a person must judge", answer.Action)
			findings.find(conditionsApply, 0, basis.Effect, "Have a person confirm that your use meets this, then pass --accept-conditions.")
		default:
			findings.find(obligation, 0, basis.Effect, "Keep to this when you use the file.")
		}
	}
	findings.finish()
	f.check("permits", status, summary)
	f.Headline += "; permits " + answer.Action
}
