package pages

import (
	"math"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
)

// A NameCheck is what became of a name that the reader typed. It is zero if they typed none.
type NameCheck struct {
	Outcome NameOutcome
	// Wait is how long it is until names are checked again, after [TooManyNames].
	Wait time.Duration
}

// A NameOutcome is the result of a [NameCheck].
type NameOutcome int

// The outcomes.
const (
	NoNameTyped NameOutcome = iota
	NameMatches
	NameDiffers
	// NoNameHeld means that the registry has no name to compare.
	NoNameHeld
	TooManyNames
	// NameCheckFailed means that the database could not count the guess.
	NameCheckFailed
	// NotFromTheForm means that another site sent the name, or that it is unreadable.
	NotFromTheForm
)

// verdict joins the record's standing and the check of a name. Once a name is typed, only a match leaves a yes.
func (r Record) verdict() verdict {
	standing := r.standing()
	name := r.NameCheck.verdict()
	switch {
	case r.NameCheck.Outcome == NoNameTyped:
		if standing.Tone == yes && r.Answer.Question.Kind == npc.Credential {
			standing.Sentences = append(standing.Sentences, r.holderReminder())
		}
		return standing
	case standing.Tone != yes:
		standing.Sentences = append(standing.Sentences, name.Sentences...)
		return standing
	case name.Tone == yes:
		return newVerdict(yes, "Valid now, and the name matches", append(standing.Sentences, name.Sentences...)...)
	}
	name.Sentences = append(name.Sentences, "The credential itself is in force, but it may be someone else's.")
	return name
}

func (r Record) holderReminder() string {
	switch {
	case r.hasPrivateHolder():
		return "The holder has not been checked."
	case r.HasHolder:
		return "Compare the holder's name with the person's own papers."
	}
	return "The holder cannot be checked here, because the registry has no name for it."
}

func (c NameCheck) verdict() verdict {
	const unchecked = "The name could not be checked"
	switch c.Outcome {
	case NameMatches:
		return newVerdict(yes, "The name matches", "The name that you typed is the holder's.")
	case NameDiffers:
		return newVerdict(no, "The name does not match",
			"The name that you typed is not the holder's. Accents, middle names and the order of names count.")
	case NoNameHeld:
		return newVerdict(unsure, unchecked, "The registry has no name to compare with the one that you typed.")
	case NotFromTheForm:
		return newVerdict(unsure, unchecked, "A name is checked only if you type it on this page.")
	case TooManyNames:
		hours := printable.Count(int(math.Ceil(c.Wait.Hours())), "hour")
		return newVerdict(unsure, unchecked,
			"Too many wrong names were tried, so yours was not checked. Try again in "+hours+", or ask the issuer.")
	}
	return newVerdict(unsure, unchecked, "The registry is too busy to check a name. Try again in a few minutes.")
}

// standing puts the answer's standing into words. It is the one that every client finds.
func (r Record) standing() verdict {
	answer := r.Answer
	noun := map[npc.Kind]string{
		npc.Credential: "credential", npc.Product: "product's record", npc.Agent: "agent's assessment",
	}[answer.Question.Kind]
	const doNotRely = "Do not rely on it."

	switch answer.Standing {
	case npc.InForce:
		return newVerdict(yes, "Valid now", inForce(answer.Question.Kind))
	case npc.WithCaveats:
		return newVerdict(unsure, "Only with caveats", "This agent passed only in part. Read the scope and the notes.")
	case npc.Withdrawn:
		return newVerdict(no, "Revoked", "The issuer revoked this "+noun+on(answer.RevokedAt)+".", doNotRely)
	case npc.Lapsed:
		// An issuer may mark a record as expired before its end date.
		end := answer.Until
		if end.After(answer.Time) {
			end = time.Time{}
		}
		return newVerdict(no, "Expired", "This "+noun+" expired"+on(end)+".")
	case npc.NotYetValid:
		return newVerdict(no, "Not in force yet", "This "+noun+" starts only"+on(answer.Since)+".")
	case npc.Negative:
		if answer.Verdict == npcwire.Counterfeit {
			return newVerdict(no, "Counterfeit", "The registry lists the product with this tag as counterfeit.")
		}
		return newVerdict(no, "Not verified", "This agent did not pass its assessment.", doNotRely)
	}
	return newVerdict(unsure, "Not confirmed", "The registry has this "+noun+", but does not vouch for it.", doNotRely)
}

func inForce(kind npc.Kind) string {
	switch kind {
	case npc.Product:
		return "The registry lists the product with this tag as genuine."
	case npc.Agent:
		return "This agent is verified, for its stated scope alone."
	}
	return "The registry lists this credential as valid."
}

// on returns " on" and a date, or "" for the zero time.
func on(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return " on " + formatDate(date)
}
