package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/npc"
)

// savedAnswer checks what a registry once said, offline, against the keys that the user already trusts.
func (f *File) savedAnswer(data []byte, o *Options) {
	saved, err := trust.CheckSavedAnswer(data, o.Trust.keys, time.Now())
	if errors.Is(err, trust.ErrDamagedAnswer) {
		if undone, damaged := restore.Plainest(data); damaged {
			if restored, again := trust.CheckSavedAnswer(undone.Data, o.Trust.keys, time.Now()); again == nil {
				saved, err = restored, nil
				defer f.reportDamage(undone, "it matches its signature", "Save the JSON alone, or get it again as an attachment or a download.")
			}
		}
	}
	if err != nil {
		f.unprovenAnswer(err)
		return
	}
	subject := fmt.Sprintf("the %s %q", saved.Question.Kind, saved.Question.Subject)
	if saved.ClaimText != "" {
		subject = fmt.Sprintf("the claim %.300q", saved.ClaimText)
	}
	f.Protocol = json.RawMessage(trust.ResultJSON(saved.Answer, saved.Question.Subject, strictjson.Compact))
	f.Headline = saved.Verdict + " when saved: " + subject

	signer := fmt.Sprintf("signed by the key %s, which is pinned for %s", saved.KeyID, saved.Registry)
	if saved.Trust == npc.Configured {
		signer = fmt.Sprintf("signed by the configured key %s", saved.KeyID)
	}
	if saved.KeyRetired {
		signer += ", and has been retired since"
	}
	f.check("signature", Passed, signer)

	when := "at " + saved.Time.UTC().Format(time.RFC3339)
	if saved.Bound {
		f.check("time", Passed, "a second signature ties the answer to its question, "+when)
	} else {
		f.leaveOut("time", "when a saved answer without a second signature was given")
		when += " by the asker's own word, which is unproven"
	}
	said := fmt.Sprintf("about %s, the registry said, %s: %s", subject, when, describe(saved.Answer))
	f.leaveOut("current", "what the registry of a saved answer says now: it may have changed since")
	if saved.Standing != npc.InForce {
		f.check("answer", Failed, said)
		f.find(answerNotPositive, 0, said, "Do not rely on this as a yes. For the present answer, run: assay ask")
		return
	}
	f.check("answer", Passed, said)
	f.find(answerMayHaveChanged, 0, said+"; "+signer, "It may have changed since. For the present answer, run: assay ask")
}

// unprovenAnswer repeats nothing that the file says, since nothing vouches for it.
func (f *File) unprovenAnswer(err error) {
	_, untrusted := errors.AsType[*npc.UntrustedKeyError](err)
	switch {
	case untrusted:
		f.check("signature", Failed, "no key that you trust signed the answer")
		f.find(answerUntrusted, 0, err.Error(),
			"Get the key that the registry had at the time from its operator, never from this file, and pass it with --trust-key. "+
				"If you have pinned a later key, one assay ask learns the earlier ones.")
	case errors.Is(err, trust.ErrDamagedAnswer), errors.Is(err, npc.ErrWithheld):
		f.check("signature", Failed, "its signatures do not hold")
		f.find(answerInvalid, 0, err.Error(), "Do not rely on it. Ask again with: assay ask --save FILE")
	default:
		f.check("signature", NotChecked, "the answer could not be checked")
		f.find(cannotRead, 0, err.Error(), "This says nothing about the answer. Verify it again once that is resolved.")
	}
	f.check("answer", NotChecked, "what it says is withheld")
}
