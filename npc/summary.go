package npc

import (
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
)

// Summary says in one line what the answer amounts to and how far it is proven.
// The line is safe to print.
func (a *Answer) Summary() string {
	summary := a.describeStanding()
	switch {
	case a.RecordSignature == RecordInvalid:
		summary += "; the issuer's signature inside the record is invalid"
	case a.lacksWholeSignature():
		summary += "; no published issuer key signs the whole record, so ask the operator to audit the registry"
	}
	switch {
	case !a.Bound && a.Standing == Unknown:
		summary += "; the answer is not bound to this question"
	case !a.Bound:
		summary += "; the answer's freshness is unproven"
	}
	if a.Trust == FirstUse {
		summary += "; the registry's key was pinned on first use, unconfirmed"
	}
	return summary
}

// Summary is [Answer.Summary], and also says what is known about a credential's holder.
func (a *AnswerWithProof) Summary() string {
	summary := a.Answer.Summary()
	switch {
	case a.Holder == HolderMatches:
		return summary + "; the name matches the holder's"
	case a.Holder == HolderDiffers && a.Standing != WrongHolder:
		return summary + "; the name is not the holder's"
	case a.Question.Kind == Credential && a.isYes():
		return summary + "; the holder was not checked"
	}
	return summary
}

func (a *Answer) describeStanding() string {
	switch a.Standing {
	case InForce:
		verdict := a.Verdict
		if len(a.Scope) > len("{}") {
			verdict += " within its stated scope"
		}
		return verdict + dateClause(", until ", a.Until)
	case WithCaveats:
		return "verified only with caveats: read the scope and findings"
	case Negative:
		return "the registry's verdict is " + a.Verdict
	case Withdrawn:
		return "withdrawn by its issuer" + dateClause(" on ", a.RevokedAt)
	case Lapsed:
		return "lapsed" + dateClause(", with the end date ", a.Until)
	case NotYetValid:
		return "not in force" + dateClause(" before ", a.Since)
	case WrongHolder:
		return "the name is not the holder's, although the credential itself is valid; accents, " +
			"middle names and the order of names count"
	case Unknown:
		return a.Question.describeUnknown()
	}
	// Only here can the verdict be any text that the registry chose.
	const longestVerdict = 60
	verdict := printable.Escape(printable.Cut(a.Verdict, longestVerdict))
	return fmt.Sprintf(`inconclusive: the record says "%s", but does not establish a verdict in force`, verdict)
}

func (q Question) describeUnknown() string {
	if q.Kind == Link {
		return "unknown: the registry has no such link, which may be cut short, mistyped or replaced; ask for it again"
	}
	text := "unknown: the registry holds no record of this " + string(q.Kind) +
		", which does not show that it is false"
	if q.Kind == Claim {
		return text
	}
	return text + npcwire.CaseReminder(q.Subject)
}

// dateClause returns the words followed by the date, or "" if the date is not stated.
func dateClause(words string, date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return words + npcwire.FormatTime(date)
}
