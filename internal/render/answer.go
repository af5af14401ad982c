package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
)

// Answer writes a registry's answer for a person. subject is as they gave it.
func Answer(w io.Writer, subject string, answer *npc.Answer) {
	mark := "NO"
	switch answer.Standing {
	case npc.InForce:
		mark = "YES"
	case npc.WithCaveats:
		mark = "CAVEATS"
	case npc.Unknown, npc.Inconclusive:
		mark = "UNKNOWN"
	}
	fmt.Fprintf(w, "%s  %s %s: %s\n", mark, answer.Question.Kind, printable.Value(subject), answer.Summary())
	line := func(label, text string) { fmt.Fprintf(w, "  %-12s %s\n", label, text) }

	record := strictjson.Parse(answer.Body, strictjson.Limits{}).Root()
	if answer.Question.Kind == npc.Claim {
		record = record.Get("attestation")
	}
	// Each is a member, then after a colon its label if that differs.
	for _, shown := range []string{
		"title", "name", "issuer", "creator", "holder_name:holder", "assessed_skills:skills", "description", "scope",
		"findings_summary:findings", "notes", "provenance", "issued_at:issued", "tested_at:tested", "valid_from:valid from",
	} {
		member, label, _ := strings.Cut(shown, ":")
		value := record.Get(member)
		text := value.Text()
		if value.Len() > 0 {
			text = string(value.Raw())
		}
		if text != "" {
			line(cmp.Or(label, member), printable.Escape(printable.Cut(text, 4000)))
		}
	}

	proof := fmt.Sprintf("%s (%s)", answer.KeyID, strings.ReplaceAll(string(answer.Trust), "_", " "))
	if answer.Bound {
		proof += ", for this question at " + npcwire.FormatTime(answer.Time)
	}
	line("signed by", proof)
	if answer.Standing != npc.Unknown {
		line("record", "issuer's signature "+strings.ReplaceAll(string(answer.RecordSignature), "_", " "))
	}
}
