package importer_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

var claimHash = npcwire.ClaimHash(rt.Claim)

// imports imports text, and checks that it causes one warning with each of wantWarnings, and no other.
func imports(t *testing.T, r *registry.Registry, text string, wantWarnings ...string) rt.Outcome {
	t.Helper()
	got := rt.Import(t, r, text)
	if got.Err != nil || !slices.EqualFunc(got.Warnings, wantWarnings, strings.Contains) {
		t.Fatalf("got %+v; want the warnings %q", got, wantWarnings)
	}
	return got
}

// settled checks that importing text or an export again changes nothing. It returns
// the registry and a copy made from its export, which must give the same answers.
func settled(t *testing.T, r *registry.Registry, text string) []*registry.Registry {
	t.Helper()
	exported := rt.Export(t, r)
	for _, again := range []string{text, exported} {
		got := rt.Import(t, r, again)
		if got.Err != nil || got.Added+got.Updated+got.SignedAnew > 0 || rt.Export(t, r) != exported {
			t.Errorf("importing again: %+v", got)
		}
	}
	copied := rt.Open(t, rt.SQLite(t), exported)
	if got := rt.Export(t, copied); got != exported {
		t.Errorf("got:\n%s\nwant:\n%s", got, exported)
	}
	return []*registry.Registry{r, copied}
}

// claimIsSettled is [settled] for a test of what the answer about [rt.Claim] holds.
func claimIsSettled(t *testing.T, r *registry.Registry, text, want string) {
	t.Helper()
	for _, each := range settled(t, r, text) {
		rt.SaysOfClaim(t, each, want)
	}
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
	claimAsJSON = `{"kind":"attestation","claim_text":"` + rt.Claim + `","findings_summary":"Drops.",` +
		`"verdict":"verified","tested_at":"2020-01-05"}`
	saysYes = `"verdict":"verified"`
	saysNo  = `"verdict":"not_verified"`
)

func TestImportIsAllOrNothing(t *testing.T) {
	const product = `{"kind":"product","tag_id":"new","status":"authentic","name":"N","creator":"C"}` + "\n"
	contradiction := strings.Replace(product, "authentic", "counterfeit", 1)
	changedAttestation := strings.Replace(rt.Records, "Sorted all", "Lost all", 1)
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		before := rt.Export(t, r)
		got := rt.Import(t, r, product+"{\n"+contradiction+product+changedAttestation)
		want := []string{"line 2: not valid JSON", "line 3: an earlier line gives", "line 7: the attestation att_1 exists"}
		if got.Err == nil || !slices.EqualFunc(got.Problems, want, strings.HasPrefix) || rt.Export(t, r) != before {
			t.Errorf("got %+v", got)
		}
		if _, err := r.Import(t.Context(), strings.NewReader("{"), importer.Options{}); err == nil {
			t.Error("a bad file was imported when nobody listened for problems")
		}
	})
}

func TestTheStatusRevokedIsFinal(t *testing.T) {
	sheet := func(status string) string {
		return "kind,id,status,title,issuer,issued_at\ncredential,c-1," + status + ",T,I,2020-01-05\n"
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, sheet("expired"))
		imports(t, r, sheet("valid"), "was expired and is now valid")
		rt.Says(t, r, record.KindCredential, "c-1", `"status":"valid"`)
		imports(t, r, sheet("revoked"))
		for _, status := range []string{"expired", "valid"} {
			if result := imports(t, r, sheet(status)); result.StillRevoked != 1 {
				t.Errorf("got %+v", result)
			}
		}
		for _, each := range settled(t, r, sheet("valid")) {
			rt.Says(t, each, record.KindCredential, "c-1", `"status":"revoked"`)
		}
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
		stored, imported, want string
		warnings               []string
	}{
		"newest first": {
			imported: claimSheet("not_verified,2020-06-05", "verified,2019-01-05"),
			want:     saysNo,
			warnings: []string{"has a newer test"},
		},
		"oldest first": {
			imported: claimSheet("not_verified,2019-01-05", "verified,2020-06-05"),
			want:     saysYes,
		},
		"an older failure": {
			stored:   claimAsJSON,
			imported: claimSheet("not_verified,2020-01-04"),
			want:     saysYes,
			warnings: []string{"has a newer test"},
		},
		"a failure that day": {
			stored:   claimSheet("verified,2020-01-05 15:00"),
			imported: claimSheet("not_verified,2020-01-05"),
			want:     saysNo,
		},
		"an overruled test, rewritten": {
			stored:   claimSheet("verified,2020-01-05", "not_verified,2020-01-05"),
			imported: claimAsJSON,
			want:     saysNo,
			warnings: []string{"it repeats"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
				r := rt.Open(t, place, c.stored)
				imports(t, r, c.imported, c.warnings...)
				claimIsSettled(t, r, c.imported, c.want)
			})
		})
	}
}

func TestARevokedClaimRevivesNothingOlder(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		revoked := strings.Replace(claimAsJSON, "{", `{"created_at":"2020-01-06","revoked_at":"2020-03-01",`, 1)
		r := rt.Open(t, place, revoked)
		for _, members := range []string{`{"created_at":"2020-01-07",`, `{"id":"att_2","created_at":"2020-01-07",`} {
			problems := rt.Import(t, r, strings.Replace(claimAsJSON, "{", members, 1)).Problems
			if len(problems) != 1 || !strings.Contains(problems[0], "revocation") {
				t.Errorf("%s: got %q", members, problems)
			}
		}
		stale := claimSheet("verified,2020-01-05", "verified,2020-02-01")
		imports(t, r, stale, "revocation", "revocation")
		claimIsSettled(t, r, stale, `"revoked_at"`)

		imports(t, r, claimSheet("verified,2020-03-02"))
		rt.SaysOfClaim(t, r, saysYes)
		rt.Must(r.RevokeClaim(t.Context(), claimHash, ""))
		claimIsSettled(t, r, stale, rt.Attest(t, r, "verified"))
	})
}

func TestDoubtfulRowsWarn(t *testing.T) {
	agent := func(id, members string) string {
		return `{"kind":"agent","agent_id":"` + id + `","verdict":"verified","valid_from":"2020-02-01",` + members + "}\n"
	}
	attestation := func(id, verdict string) string {
		return `{"kind":"attestation","id":"att_` + id + `","subject_type":"agent","subject_id":"` + id +
			`","verdict":"` + verdict + `","tested_at":"2020-02-01","findings_summary":"F"}` + "\n"
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, "")
		imports(t, r, rt.Export(t, r), "holds no records")
		imports(t, r, agent("a", `"attestation_id":"att_a","valid_until":"2020-02-02"`)+attestation("a", "verified"))
		imports(t, r, agent("e", `"valid_until":"2020-01-01"`), "line 1: the agent e ends before it starts")
		wants := []string{"typo is not in the registry", "says not_verified", `is about the agent "a"`}
		imports(t, r, agent("b", `"attestation_id":"typo"`)+agent("c", `"attestation_id":"att_c"`)+
			agent("d", `"attestation_id":"att_a"`)+attestation("c", "not_verified"),
			append(wants, "line 4: the agent c is still verified")...)
		var warnings []string
		err := r.DoubtfulLinks(t.Context(), func(warning string) { warnings = append(warnings, warning) })
		if err != nil || !slices.EqualFunc(warnings, wants, strings.Contains) {
			t.Errorf("got %q, %v", warnings, err)
		}
	})
}

func TestImportSignsAnewAfterAnIssuerKeyIsDisowned(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		failedTest := strings.NewReplacer("2020", "2021", "verified", "not_verified").Replace(claimAsJSON)
		r := rt.Open(t, place, rt.Records+failedTest)
		rt.Must(r.Revoke(t.Context(), record.KindCredential, "c-1", ""))
		exported := rt.Export(t, r)
		r.Now = func() time.Time { return time.Now().Add(time.Hour) } // signing anew must not date a record anew
		rt.Must(r.Rotate(t.Context(), npcwire.Records, true))
		if problems := rt.Audit(t, r); len(problems) != 8 || !strings.Contains(problems[0], "import it again") {
			t.Errorf("got %q", problems)
		}

		// This file lacks the failed test, which must go on deciding the claim.
		if got := rt.Import(t, r, rt.Records); got.Err != nil || got.SignedAnew != 6 {
			t.Errorf("got %+v", got)
		}
		if answer := string(rt.Must(r.LookupClaim(t.Context(), claimHash))); !strings.Contains(answer, saysNo) {
			t.Errorf("got %s", answer)
		}
		if got := rt.Import(t, r, exported); got.Err != nil || got.SignedAnew != 1 || rt.Audit(t, r) != nil {
			t.Errorf("got %+v, %q", got, rt.Audit(t, r))
		}
		rt.Says(t, r, record.KindCredential, "c-1", `"status":"revoked"`)
		claimIsSettled(t, r, exported, saysNo)
		if result := rt.Must(r.RevokeClaim(t.Context(), claimHash, "")); len(result.Revoked) != 2 {
			t.Errorf("got %+v", result)
		}
	})
}

// Each yes of this file has the date of the no before it, so the import looks for an earlier yes that it repeats.
func TestALongHistoryOfOneClaimTakesLinearWork(t *testing.T) {
	sheetOf := func(days int) string {
		var tests []string
		for day := range days {
			date := time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			tests = append(tests, "not_verified,"+date, "verified,"+date)
		}
		return claimSheet(tests...)
	}
	var r *registry.Registry
	allocations := func(sheet string) float64 {
		return testing.AllocsPerRun(1, func() { r = rt.Open(t, rt.SQLite(t), sheet) })
	}
	// The last yes comes again in other words, after a no has overruled it.
	again := strings.ReplaceAll(claimSheet("not_verified,2020-07-18", "verified,2020-07-18"), "Drops.", "Falls.")
	_, againRows, _ := strings.Cut(again, "\n")

	short := allocations(sheetOf(40))
	long := allocations(sheetOf(200) + againRows)
	if long > 7*short {
		t.Errorf("5 times the rows took %.1f times the allocations", long/short)
	}
	rt.SaysOfClaim(t, r, saysNo)
}
