package registry_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/source"
)

// imports imports text, and checks that it causes one warning with each want, and no other.
func imports(t *testing.T, r *registry.Registry, text string, wants ...string) registry.ImportResult {
	t.Helper()
	var warnings []string
	result, err := r.Import(t.Context(), source.Rows(strings.NewReader(text), source.Options{}), registry.ImportOptions{
		OnProblem: func(problem string) { t.Error(problem) },
		OnWarning: func(warning string) { warnings = append(warnings, warning) },
	})
	if err != nil || !slices.EqualFunc(warnings, wants, strings.Contains) {
		t.Fatalf("got %q, %v; want %q", warnings, err, wants)
	}
	return result
}

// isSettled checks that importing text again changes nothing, and that an export keeps an answer.
func isSettled(t *testing.T, r *registry.Registry, text string, kind record.Kind, id, want string) {
	t.Helper()
	first := export(t, r)
	for _, again := range []string{text, first} {
		if result, problems, err := rt.Import(t, r, again); err != nil || result.Added+result.Updated+result.SignedAnew > 0 || export(t, r) != first {
			t.Errorf("importing again: %+v, %q, %v", result, problems, err)
		}
	}
	copied := rt.Open(t, rt.SQLite(t), first)
	if got := export(t, copied); got != first {
		t.Errorf("got:\n%s\nwant:\n%s", got, first)
	}
	says(t, r, kind, id, want)
	says(t, copied, kind, id, want)
}

// claimSheet returns a table of tests of [rt.Claim], each a verdict and a date.
func claimSheet(tests ...string) string {
	sheet := "kind,claim_text,findings_summary,verdict,tested_at\n"
	for _, test := range tests {
		sheet += "attestation," + rt.Claim + ",Drops.," + test + "\n"
	}
	return sheet
}

const (
	claimAsJSON = `{"kind":"attestation","claim_text":"` + rt.Claim + `","findings_summary":"Drops.","verdict":"verified","tested_at":"2020-01-05"}`
	saysYes     = `"verdict":"verified"`
	saysNo      = `"verdict":"not_verified"`
)

func TestTheStatusRevokedIsFinal(t *testing.T) {
	sheet := func(status string) string {
		return "kind,id,status,title,issuer,issued_at\ncredential,c-1," + status + ",T,I,2020-01-05\n"
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, sheet("expired"))
		imports(t, r, sheet("valid"), "was expired and is now valid")
		says(t, r, record.KindCredential, "c-1", `"status":"valid"`)
		imports(t, r, sheet("revoked"))
		for _, status := range []string{"expired", "valid"} {
			if result := imports(t, r, sheet(status)); result.StillRevoked != 1 {
				t.Errorf("got %+v", result)
			}
		}
		isSettled(t, r, sheet("valid"), record.KindCredential, "c-1", `"status":"revoked"`)
	})
}

func TestAnUnchangedRowThatDoesNotAnswerWarns(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, claimSheet("not_verified,2020-01-05"))
		imports(t, r, claimSheet("not_verified,2020-01-05"))
		imports(t, r, claimSheet("verified,2020-01-05"))
		imports(t, r, claimSheet("not_verified,2020-01-05"), "line 2: this attestation does not decide its claim")
	})
}

func TestAnOlderTestOverrulesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		first, second, want string
		warnings            []string
	}{
		"newest first":                 {"", claimSheet("not_verified,2020-06-05", "verified,2019-01-05"), saysNo, []string{"has a newer test"}},
		"oldest first":                 {"", claimSheet("not_verified,2019-01-05", "verified,2020-06-05"), saysYes, nil},
		"an older failure":             {claimAsJSON, claimSheet("not_verified,2020-01-04"), saysYes, []string{"has a newer test"}},
		"a failure that day":           {claimSheet("verified,2020-01-05 15:00"), claimSheet("not_verified,2020-01-05"), saysNo, nil},
		"an overruled test, rewritten": {claimSheet("verified,2020-01-05", "not_verified,2020-01-05"), claimAsJSON, saysNo, []string{"it repeats"}},
	} {
		t.Run(name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
				r := rt.Open(t, place, c.first)
				imports(t, r, c.second, c.warnings...)
				isSettled(t, r, c.second, record.KindAttestation, claimHash, c.want)
			})
		})
	}
}

func TestARevokedClaimRevivesNothingOlder(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, strings.Replace(claimAsJSON, "{", `{"created_at":"2020-01-06","revoked_at":"2020-03-01",`, 1))
		for _, members := range []string{`{"created_at":"2020-01-07",`, `{"id":"att_2","created_at":"2020-01-07",`} {
			if _, problems, _ := rt.Import(t, r, strings.Replace(claimAsJSON, "{", members, 1)); len(problems) != 1 || !strings.Contains(problems[0], "revocation") {
				t.Errorf("%s: got %q", members, problems)
			}
		}
		stale := claimSheet("verified,2020-01-05", "verified,2020-02-01")
		imports(t, r, stale, "revocation", "revocation")
		isSettled(t, r, stale, record.KindAttestation, claimHash, `"revoked_at"`)

		imports(t, r, claimSheet("verified,2020-03-02"))
		says(t, r, record.KindAttestation, claimHash, saysYes)
		rt.Must(r.RevokeClaim(t.Context(), claimHash, ""))
		isSettled(t, r, stale, record.KindAttestation, claimHash, attest(t, r, "verified"))
	})
}

func TestDoubtfulRowsWarn(t *testing.T) {
	agent := func(id, members string) string {
		return `{"kind":"agent","agent_id":"` + id + `","verdict":"verified","valid_from":"2020-02-01",` + members + "}\n"
	}
	attestation := func(id, verdict string) string {
		return `{"kind":"attestation","id":"att_` + id + `","subject_type":"agent","subject_id":"` + id + `","verdict":"` + verdict +
			`","tested_at":"2020-02-01","findings_summary":"F"}` + "\n"
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, "")
		imports(t, r, export(t, r), "holds no records")
		imports(t, r, agent("a", `"attestation_id":"att_a","valid_until":"2020-02-02"`)+attestation("a", "verified"))
		imports(t, r, agent("e", `"valid_until":"2020-01-01"`), "line 1: the agent e ends before it starts")
		wants := []string{"typo is not in the registry", "says not_verified", `is about the agent "a"`}
		imports(t, r, agent("b", `"attestation_id":"typo"`)+agent("c", `"attestation_id":"att_c"`)+
			agent("d", `"attestation_id":"att_a"`)+attestation("c", "not_verified"), wants...)
		var warnings []string
		if err := r.DoubtfulLinks(t.Context(), func(w string) { warnings = append(warnings, w) }); err != nil || !slices.EqualFunc(warnings, wants, strings.Contains) {
			t.Errorf("got %q, %v", warnings, err)
		}
	})
}

func TestImportSignsAnewAfterAnIssuerKeyIsDisowned(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records+strings.NewReplacer("2020", "2021", "verified", "not_verified").Replace(claimAsJSON))
		rt.Must(r.Revoke(t.Context(), record.KindCredential, "c-1", ""))
		exported := export(t, r)
		r.Now = func() time.Time { return time.Now().Add(time.Hour) } // signing anew must not date a record anew
		rt.Must(r.Rotate(t.Context(), npcwire.Records, true))
		if problems := audit(t, r); len(problems) != 8 || !strings.Contains(problems[0], "import it again") {
			t.Errorf("got %q", problems)
		}

		// This file lacks the failed test, which must go on deciding the claim.
		if result, _, err := rt.Import(t, r, rt.Records); err != nil || result.SignedAnew != 6 {
			t.Errorf("got %+v, %v", result, err)
		}
		if answer := string(rt.Must(r.LookupClaim(t.Context(), claimHash))); !strings.Contains(answer, saysNo) {
			t.Errorf("got %s", answer)
		}
		if result, _, err := rt.Import(t, r, exported); err != nil || result.SignedAnew != 1 || audit(t, r) != nil {
			t.Errorf("got %+v, %v, %q", result, err, audit(t, r))
		}
		says(t, r, record.KindCredential, "c-1", `"status":"revoked"`)
		isSettled(t, r, exported, record.KindAttestation, claimHash, saysNo)
		if result := rt.Must(r.RevokeClaim(t.Context(), claimHash, "")); len(result.Revoked) != 2 {
			t.Errorf("got %+v", result)
		}
	})
}
