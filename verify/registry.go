package verify

import "context"

// checkRegistry requires that [Policy.Registry] vouches for the file, if that is set. Only a hash is sent.
func (e *examination) checkRegistry(ctx context.Context) {
	switch {
	case e.policy.Registry == nil:
		e.leaveOutRegistry()
	case e.Claim() == "":
		e.addCheck(CheckRegistry, Failed, "no hash covers the content, so no registry can vouch for it")
		e.addFinding(CodeNotVouchedFor,
			"the registry was not asked: only an intact Record, or a KNOBE with one seal that matches its text, "+
				"has a hash to ask about",
			"Get a copy whose content is sealed and unchanged, or name this file with --exclude.")
	case e.hasFinding(CodeTextAfterSeal):
		e.addCheck(CheckRegistry, Failed, "the file holds text that no hash covers, so no registry can vouch for it")
		e.addFinding(CodeNotVouchedFor,
			"the registry was not asked, since its answer would not cover the text after the seal",
			"Remove that text, and verify the file again.")
	default:
		e.reportStatement(e.policy.Registry.AskClaim(ctx, e.Claim()))
	}
}

func (e *examination) leaveOutRegistry() {
	e.leaveOut(CheckRegistry, "whether a registry vouches for a file, or has withdrawn it (see --registry)")
}

func (e *examination) reportUnavailable(check CheckName, cause error) {
	e.addCheck(check, NotChecked, "the registry gave no answer that can be relied on")
	if hasCode(cause, CodeLogConflict) {
		e.addFinding(CodeLogConflict, cause.Error(),
			"This says nothing about the file. Do not rely on this registry until its operator has explained it.")
		return
	}
	e.addFinding(CodeRegistryUnavailable, cause.Error(),
		"This says nothing about the file. Verify it again once the registry answers under a key that you trust.")
}

func (e *examination) reportStatement(statement Statement, err error) {
	if err != nil {
		e.reportUnavailable(CheckRegistry, err)
		return
	}
	says := statement.Registry + " says: " + statement.Summary
	switch statement.Standing {
	case StandingInForce:
		e.addCheck(CheckRegistry, Passed, "vouched for; "+says)
		e.addFinding(CodeVouchedFor, says, "Check that the scope covers your use.")
		e.Headline += "; vouched for"
	case StandingWithdrawn:
		e.addCheck(CheckRegistry, Failed, "withdrawn; "+says)
		e.addFinding(CodeWithdrawn, says,
			"Its publisher has retracted this file. Stop relying on it, and ask for the current version.")
	case StandingUnknown:
		e.addCheck(CheckRegistry, Failed, "not known; "+says)
		e.addFinding(CodeNotVouchedFor,
			statement.Registry+" does not know this content, "+
				"which may be an edited copy or may never have been registered",
			"Get the published version, or ask its publisher to run: assay registry attest --file FILE")
	default:
		e.addCheck(CheckRegistry, Failed, "not vouched for; "+says)
		e.addFinding(CodeNotVouchedFor, says, "Ask its publisher for a version that the registry vouches for now.")
	}
	if statement.Standing != StandingUnknown {
		e.reportLog(statement)
	}
}

// reportLog records what a registry's log shows about a statement. It never fails a file:
// where a proof or a cosignature is required and missing, there is no statement.
func (e *examination) reportLog(statement Statement) {
	if statement.Logged == "" {
		e.leaveOut(CheckLogged, "whether an answer without a proof is in its registry's log")
		return
	}
	e.addCheck(CheckLogged, Passed, "logged "+statement.Logged)
	if statement.Witnessed == "" {
		e.leaveOut(CheckWitnessed, "whether witnesses have cosigned a registry's log (see --witness-policy)")
		return
	}
	e.addCheck(CheckWitnessed, Passed, "witnessed "+statement.Witnessed)
}
