package verify

import (
	"context"
	"strings"
)

// checkCurrent asks [Policy.Registry], if that is set, whether a saved answer still holds.
// data is the saved answer, whose signatures have been checked.
func (e *examination) checkCurrent(ctx context.Context, data []byte) {
	if e.policy.Registry == nil {
		e.leaveOut(CheckCurrent, "what the registry of a saved answer says now: it may have changed since")
		return
	}
	current, err := e.policy.Registry.AskAgain(ctx, data)
	if hasCode(err, CodeAnswerUntrusted) {
		e.addCheck(CheckCurrent, NotChecked, "the answer is not the configured registry's")
		e.reportOtherRegistry(err)
		return
	}
	if err != nil {
		e.reportUnavailable(CheckCurrent, err)
		return
	}

	says := current.Registry + " says now: " + current.Summary + describeProof(current)
	const fix = "Do not rely on the saved answer. Go by what the registry says now."
	switch {
	case current.Standing == StandingWithdrawn:
		e.addCheck(CheckCurrent, Failed, says)
		e.addFinding(CodeWithdrawn, says, fix)
	case current.Standing != StandingInForce:
		e.addCheck(CheckCurrent, Failed, says)
		e.addFinding(CodeAnswerChanged, says, fix)
	case len(current.Changed) > 0:
		e.addCheck(CheckCurrent, Failed, says)
		e.addFinding(CodeAnswerChanged,
			"the record differs from the saved one in "+strings.Join(current.Changed, ", ")+"; "+says, fix)
	default:
		e.addCheck(CheckCurrent, Passed, says)
		e.addFinding(CodeVouchedFor, says, "Check that the scope covers your use.")
		e.Headline += "; still in force"
	}
}

// describeProof is for the present answer, because the checks of the log are about the saved one.
func describeProof(current Statement) string {
	switch {
	case current.Witnessed != "":
		return "; logged, and witnessed"
	case current.Logged != "":
		return "; logged"
	}
	return ""
}

// reportOtherRegistry leaves a saved answer unchecked, since only the registry that gave it can say if it still holds.
func (e *examination) reportOtherRegistry(cause error) {
	e.addFinding(CodeAnswerUnchecked,
		"no trusted key of the configured registry signed this answer, so that registry cannot confirm it: "+
			cause.Error(),
		"Set NPC_VERIFY_API_URL to the address that the answer's registry gave you, never to one from this file. "+
			"Or leave out --registry, to check only what was once said.")
}
