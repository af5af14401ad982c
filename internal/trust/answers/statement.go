package answers

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

// Statement returns an answer from the registry at url as a report on a file gives it.
func Statement(url string, answer *npc.AnswerWithProof) verify.Statement {
	statement := verify.Statement{
		Registry:  url,
		Summary:   summarize(answer),
		Logged:    DescribeEntry(answer),
		Witnessed: DescribeCosignatures(answer.Cosignatures),
	}
	switch answer.Standing {
	case npc.InForce:
		statement.Standing = verify.StandingInForce
	case npc.Withdrawn:
		statement.Standing = verify.StandingWithdrawn
	case npc.Unknown:
		statement.Standing = verify.StandingUnknown
	default:
		statement.Standing = verify.StandingNotInForce
	}
	return statement
}

// summarize gives an answer in one line, with what it is about, its scope and its dates.
func summarize(answer *npc.AnswerWithProof) string {
	parts := []string{answer.Summary()}
	record := strictjson.Parse(answer.Body, strictjson.Limits{}).Root()
	for _, name := range []string{"title", "holder_name", "issuer", "name", "creator", "notes", "findings_summary"} {
		if text := cmp.Or(record.Get(name).Text(), record.Get("attestation").Get(name).Text()); text != "" {
			parts = append(parts, fmt.Sprintf("%s %q", name, printable.Cut(text, 200)))
		}
	}
	if len(answer.Scope) > 0 {
		parts = append(parts, "scope "+printable.Cut(string(answer.Scope), 1000))
	}
	if !answer.Since.IsZero() {
		parts = append(parts, "dated "+answer.Since.UTC().Format(time.RFC3339))
	}
	if answer.Standing == npc.InForce && answer.Until.IsZero() {
		parts = append(parts, "no end date")
	}
	return strings.Join(parts, "; ")
}
