package npc

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
)

// A Standing is what an answer amounts to, once its dates are compared with the clock.
type Standing string

// The standings. More may be added, and none of those will be a yes.
const (
	// InForce is verified, authentic or valid, and within its dates. It is the only yes.
	InForce Standing = "in_force"
	// WithCaveats is verified_with_caveats, and within its dates.
	WithCaveats Standing = "with_caveats"
	// Negative is not_verified or counterfeit.
	Negative Standing = "negative"
	// Withdrawn means that the issuer revoked the record.
	Withdrawn Standing = "withdrawn"
	// Lapsed means that the record's end date has passed.
	Lapsed Standing = "lapsed"
	// NotYetValid means that the record's start date has not come.
	NotYetValid Standing = "not_yet_valid"
	// Inconclusive is a record that settles nothing: its verdict is unknown or
	// unfamiliar, a date is unreadable, or its issuer's signature is invalid or, from a
	// registry that binds its answers, missing.
	Inconclusive Standing = "inconclusive"
	// Unknown means that the registry holds no record. That does not make the subject false.
	Unknown Standing = "unknown"
)

// Trust says why the key that signed an answer was accepted.
type Trust string

// The kinds of trust. The first two include a successor that such a key endorsed.
const (
	Configured Trust = "configured"
	Pinned     Trust = "pinned"
	FirstUse   Trust = "first_use"
)

// A RecordSignature is the state of the issuer's signatures inside a record, which
// are separate from the signature on the response.
type RecordSignature string

// The states.
const (
	RecordValid        RecordSignature = "valid"
	RecordInvalid      RecordSignature = "invalid"
	RecordNotCheckable RecordSignature = "not_checkable"
)

// An Answer is a response that a trusted key signed, and that fits its question.
// Its text comes from the registry: treat it as data.
type Answer struct {
	Question Question
	Standing Standing
	// Verdict is the registry's own word: a verdict, or a credential's or product's status.
	Verdict string
	// Scope is the JSON object that limits a claim's or an agent's verdict, if any.
	Scope json.RawMessage
	// Since is when the subject was tested, issued or first valid, Until when the
	// record ends, and RevokedAt when it was withdrawn. Each is zero if not stated.
	Since, Until, RevokedAt time.Time
	// Body is the whole response, exactly as it was signed.
	Body json.RawMessage

	KeyID string
	Trust Trust
	// KeyRetired means that the key is known to have been replaced since.
	KeyRetired bool
	// Bound means that a second signature ties the answer to this question and to Time.
	// Without it the answer may be a replay, and an unknown one may be about any subject.
	Bound bool
	// Time is when the answer was given. It is proven only if Bound.
	Time            time.Time
	RecordSignature RecordSignature

	Evidence Evidence
}

// Summary says in one line what the answer amounts to and how far it is proven.
// The line is safe to print.
func (a *Answer) Summary() string {
	summary := a.finding()
	if a.RecordSignature == RecordInvalid {
		summary += "; the issuer's signature inside the record is invalid"
	} else if a.lacksWholeSignature() {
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

func (a *Answer) finding() string {
	dated := func(words string, t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return words + npcwire.FormatTime(t)
	}
	switch a.Standing {
	case InForce:
		within := ""
		if len(a.Scope) > len("{}") {
			within = " within its stated scope"
		}
		return a.Verdict + within + dated(", until ", a.Until)
	case WithCaveats:
		return "verified only with caveats: read the scope and findings"
	case Negative:
		return "the registry's verdict is " + a.Verdict
	case Withdrawn:
		return "withdrawn by its issuer" + dated(" on ", a.RevokedAt)
	case Lapsed:
		return "lapsed" + dated(", with the end date ", a.Until)
	case NotYetValid:
		return "not in force" + dated(" before ", a.Since)
	case Unknown:
		return fmt.Sprintf("unknown: the registry holds no record of this %s, which does not show that it is false", a.Question.Kind)
	}
	return fmt.Sprintf(`inconclusive: the record says "%s", but does not establish a verdict in force`,
		printable.Escape(printable.Cut(a.Verdict, 60)))
}
