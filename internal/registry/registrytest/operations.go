package registrytest

import (
	"bytes"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// An Outcome is all that an import returned and reported.
type Outcome struct {
	importer.Counts
	Problems, Warnings []string
	Err                error
}

// Import imports text.
func Import(t testing.TB, r *registry.Registry, text string) Outcome {
	var outcome Outcome
	result, err := r.Import(t.Context(), strings.NewReader(text), outcome.Options())
	outcome.Counts = result.Counts
	outcome.Err = err
	return outcome
}

// Options returns options under which an import reports into o.
func (o *Outcome) Options() importer.Options {
	return importer.Options{
		OnProblem: func(problem importer.Notice) { o.Problems = append(o.Problems, problem.Error()) },
		OnWarning: func(warning importer.Notice) { o.Warnings = append(o.Warnings, warning.Error()) },
	}
}

// Export returns a registry's export.
func Export(t testing.TB, r *registry.Registry) string {
	t.Helper()
	var out strings.Builder
	if err := r.Export(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// Audit returns the problems that an audit finds.
func Audit(t testing.TB, r *registry.Registry) (problems []string) {
	Must(r.Audit(t.Context(), func(problem error) { problems = append(problems, problem.Error()) }))
	return problems
}

// Attest records a verdict on [Claim] that lapses in 2040, and returns its id.
func Attest(t testing.TB, r *registry.Registry, verdict string) string {
	draft := record.Draft{
		SubjectType: "claim", ClaimHash: npcwire.ClaimHash(Claim), Verdict: verdict, Scope: []byte("{}"),
		TestedAt: "2020-01-01", ExpiresAt: "2040-01-01", Findings: "Again.",
	}
	match := Must(draft.Check(r.Now()))
	Must(r.Attest(t.Context(), match, registry.Idempotency{}))
	return match.Attestation.ID
}

// Says checks that the answer about a record is validly signed, and holds each of wants.
func Says(t testing.TB, r *registry.Registry, kind record.Kind, id string, wants ...string) {
	t.Helper()
	checkAnswer(t, r, Must(r.Lookup(t.Context(), kind, id)), wants)
}

// SaysOfClaim is [Says] for [Claim].
func SaysOfClaim(t testing.TB, r *registry.Registry, wants ...string) {
	t.Helper()
	checkAnswer(t, r, Must(r.LookupClaim(t.Context(), npcwire.ClaimHash(Claim))), wants)
}

func checkAnswer(t testing.TB, r *registry.Registry, answer []byte, wants []string) {
	t.Helper()
	keys, _, err := r.KeyList(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	decoded := Must(strictjson.Decode(answer, npcwire.MaxDepth))
	if check := npcwire.CheckRecord(decoded, keys.Issuers); check != npcwire.SignatureValid {
		t.Errorf("the record signature is %s in %s", check, answer)
	}
	for _, want := range wants {
		if !bytes.Contains(answer, []byte(want)) {
			t.Errorf("%s is not in %s", want, answer)
		}
	}
}

// Link returns a record's link, and makes one if it has none.
func Link(t testing.TB, r *registry.Registry, kind record.Kind, id, baseURL string) npcwire.Link {
	t.Helper()
	return Links(t, r, registry.LinkRequest{Kind: kind, IDs: []string{id}, BaseURL: baseURL})[0].Link
}

// Links returns the links that a request gives.
func Links(t testing.TB, r *registry.Registry, request registry.LinkRequest) (links []store.Link) {
	t.Helper()
	err := r.Links(t.Context(), request, func(link store.Link) error {
		links = append(links, link)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return links
}
