package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// Answer writes a registry's answer for a person. subject is as they gave it.
func Answer(w io.Writer, subject string, reply answers.Reply) {
	answer := reply.AnswerWithProof
	// A claim is shown by its text, and an unknown link as it was given. Any other link is shown by its record's id.
	if kind := answer.Question.Kind; kind != npc.Claim && kind != npc.Link {
		subject = answer.Question.Subject
	}
	fmt.Fprintf(w, "%s  %s %s: %s\n",
		markOf(answer.Standing), answer.Question.Kind, printable.Value(subject), answer.Summary())
	line := func(label, text string) { fmt.Fprintf(w, "  %-12s %s\n", label, text) }
	for _, detail := range recordDetails(answer.Body) {
		line(detail.Name, printable.Escape(detail.Value))
	}

	line("registry", printable.Escape(reply.Registry))
	proof := fmt.Sprintf("%s (%s)", answer.KeyID, words(answer.Trust))
	if answer.Bound {
		proof += ", for this question at " + npcwire.FormatTime(answer.Time)
	}
	line("signed by", proof)
	if answer.Standing == npc.Unknown {
		return
	}
	line("record", "issuer's signature "+words(answer.RecordSignature))
	line("logged", yesWith(answers.DescribeEntry(answer), "no proof came with the answer"))
	if answer.Logged {
		line("witnessed", yesWith(answers.DescribeCosignatures(answer.Cosignatures), whyNotWitnessed(answer)))
	}
}

func whyNotWitnessed(answer *npc.AnswerWithProof) string {
	if answer.HadPolicy {
		return "the witness policy was not met"
	}
	return "no witness policy was given"
}

// yesWith says yes and gives the details, if there are any. Otherwise it says no, and why.
func yesWith(details, whyNot string) string {
	if details == "" {
		return "no, " + whyNot
	}
	return "yes, " + details
}

func markOf(standing npc.Standing) string {
	switch standing {
	case npc.InForce:
		return "YES"
	case npc.WithCaveats:
		return "CAVEATS"
	case npc.Unknown, npc.Inconclusive:
		return "UNKNOWN"
	}
	return "NO"
}

// recordDetails returns the members of an answer's record that a person wants to see, unescaped.
func recordDetails(body []byte) []field {
	record := answers.RecordIn(body)
	var details []field
	for _, shown := range []struct{ member, label string }{
		{"title", "title"},
		{"name", "name"},
		{"issuer", "issuer"},
		{"creator", "creator"},
		{"holder_name", "holder"},
		{"assessed_skills", "skills"},
		{"description", "description"},
		{"scope", "scope"},
		{"findings_summary", "findings"},
		{"notes", "notes"},
		{"provenance", "provenance"},
		{"issued_at", "issued"},
		{"tested_at", "tested"},
		{"valid_from", "valid from"},
	} {
		value := record.Get(shown.member)
		text := value.Text()
		if value.Len() > 0 {
			text = string(value.Raw()) // a list or an object is shown as JSON
		}
		if text != "" {
			details = append(details, field{shown.label, printable.Cut(text, 4000)})
		}
	}
	return details
}

// words turns a name such as first_use into words.
func words[Name ~string](name Name) string { return strings.ReplaceAll(string(name), "_", " ") }
