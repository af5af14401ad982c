package verify

import (
	"context"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/internal/format/savedanswer"
)

var answerKind = kind{
	format: Answer,
	title:  "Answer",
	detect: func(file *sample, strength clue) bool {
		return strength == byShape && savedanswer.Resembles(file.start)
	},
	check: func(ctx context.Context, e *examination) {
		e.examineAnswer(ctx)
		e.checkExpectedHash()
		// A registry has signed the answer already, but it must not slip past a policy that asks for a signer.
		if e.policy.Signatures != nil {
			e.checkSignature()
		}
	},
	overLimit: func(e *examination, _ []byte, _ int64) {
		e.addFinding(CodeLimitExceeded, overTheLimit(), "Get an unchanged copy: no saved answer is this large.")
	},
}

// examineAnswer checks what a registry once said, against the keys that [Policy.Answers] trusts.
func (e *examination) examineAnswer(ctx context.Context) {
	if e.policy.Answers == nil {
		e.withholdAnswer(NotChecked, "no key is trusted for saved answers")
		e.addFinding(CodeAnswerUnchecked,
			"a saved answer proves nothing without the registry's key, and none was given",
			"Get the registry's key from its operator, never from this file, and verify the file with it.")
		return
	}
	saved, undone, err := e.checkAnswerOrRestored(ctx)
	if err != nil {
		e.reportUnprovenAnswer(err)
		return
	}
	if undone.Damage != nil {
		e.reportAnswer(ctx, saved, undone.Data)
	} else {
		e.reportAnswer(ctx, saved, e.data)
	}
	e.reportDamage(undone, "it matches its signature",
		"Save the JSON alone, or get it again as an attachment or a download.")
}

func (e *examination) checkAnswerOrRestored(ctx context.Context) (SavedAnswer, restore.Candidate, error) {
	saved, err := e.policy.Answers.CheckAnswer(ctx, e.data)
	if !hasCode(err, CodeAnswerInvalid) {
		return saved, restore.Candidate{}, err
	}
	if undone, damaged := restore.Plainest(e.data); damaged {
		restored, err := e.policy.Answers.CheckAnswer(ctx, undone.Data)
		if err == nil || hasCode(err, CodeAnswerNotWitnessed) {
			return restored, undone, err
		}
	}
	return SavedAnswer{}, restore.Candidate{}, err
}

// reportAnswer takes what a saved answer says, and the data in which its signatures held.
func (e *examination) reportAnswer(ctx context.Context, saved SavedAnswer, data []byte) {
	e.Protocol.Answer = saved.JSON
	e.Headline = saved.Verdict + " when saved: " + saved.Subject
	signed := "signed by " + saved.SignedBy
	e.addCheck(CheckSignature, Passed, signed)

	when := "at " + saved.Time.UTC().Format(time.RFC3339)
	if saved.TimeProven {
		e.addCheck(CheckTime, Passed, "a second signature ties the answer to its question, "+when)
	} else {
		e.leaveOut(CheckTime, "when a saved answer without a second signature was given")
		when += " by the asker's own word, which is unproven"
	}
	e.reportLog(saved.Statement)
	e.checkCurrent(ctx, data)

	said := fmt.Sprintf("about %s, the registry said, %s: %s", saved.Subject, when, saved.Summary)
	if saved.Standing != StandingInForce {
		e.addCheck(CheckAnswer, Failed, said)
		e.addFinding(CodeAnswerNotPositive, said,
			"Do not rely on this as a yes. For the present answer, run: assay ask")
		return
	}
	e.addCheck(CheckAnswer, Passed, said)
	if e.policy.Registry == nil {
		e.addFinding(CodeAnswerMayHaveChanged, said+"; "+signed,
			"It may have changed since. For the present answer, run: assay ask")
	}
}

func (e *examination) reportUnprovenAnswer(err error) {
	switch code := codeOf(err); {
	case code == CodeAnswerUntrusted && e.policy.Registry != nil:
		e.withholdAnswer(NotChecked, "no trusted key of the configured registry signed the answer")
		e.reportOtherRegistry(err)
	case code == CodeAnswerUntrusted:
		e.withholdAnswer(Failed, "no key that you trust signed the answer")
		e.addFinding(CodeAnswerUntrusted, err.Error(),
			"Get the key that the registry had at the time from its operator, never from this file, "+
				"and pass it with --trust-key. If you have pinned a later key, one assay ask learns the earlier ones.")
	case code == CodeAnswerNotWitnessed:
		e.withholdAnswer(Passed, "a key that you trust signed the answer")
		e.addCheck(CheckWitnessed, Failed, "the answer does not satisfy your witness policy")
		e.addFinding(CodeAnswerNotWitnessed, err.Error(),
			"Ask again with: assay ask --witness-policy POLICY --save FILE")
	case code == CodeAnswerInvalid:
		e.withholdAnswer(Failed, "its signatures do not hold")
		e.addFinding(CodeAnswerInvalid, err.Error(), "Do not rely on it. Ask again with: assay ask --save FILE")
	default:
		e.withholdAnswer(NotChecked, "the answer could not be checked")
		e.addFinding(CodeCannotRead, err.Error(),
			"This says nothing about the answer. Verify it again once that is resolved.")
	}
}

// withholdAnswer records the state of the signature. Nothing vouches for what the file says, so none of it is repeated.
func (e *examination) withholdAnswer(signature Status, summary string) {
	e.addCheck(CheckSignature, signature, summary)
	e.addCheck(CheckAnswer, NotChecked, "what it says is withheld")
}
