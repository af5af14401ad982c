package verify

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
)

func redigest(t testing.TB, record []byte) []byte {
	t.Helper()
	digest, err := nomue.Digest(record)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`sha256:\w+`).ReplaceAllLiteral(record, []byte(digest))
}

// declaring makes a Record of the groups that declares other figures, each printed in the given format.
func declaring(t *testing.T, groups [2][]float64, result welch.Result, format string) []byte {
	t.Helper()
	record, err := nomue.Create(nomue.Study{Independent: true, UnitType: "unit", Outcome: "y",
		Groups: [2]nomue.Group{{ID: "a", Label: "A", Values: groups[0]}, {ID: "b", Label: "B", Values: groups[1]}}})
	if err != nil {
		t.Fatal(err)
	}
	figures, next := result.Figures(), 0
	member := regexp.MustCompile(`"(n|mean|sample_variance|estimate|standard_error|lower|upper|test_statistic|degrees_of_freedom|p_value)": [^,\n]+`)
	return redigest(t, member.ReplaceAllFunc(record, func(old []byte) []byte {
		next++
		return fmt.Appendf(nil, `"%s": `+format, member.FindSubmatch(old)[1], figures[next-1])
	}))
}

func TestACauseIsNamedOnlyIfItReproducesTheFigures(t *testing.T) {
	groups := [2][]float64{{20.1, 22.4, 19.3, 23.9, 21.7}, {18.2, 21.9, 14.1, 20.4, 17.7, 22.6, 15.3, 19.8}}
	right, _ := welch.Test(groups)
	swapped, _ := welch.Test([2][]float64{groups[1], groups[0]})
	student, _ := welch.Pooled(right.Groups)
	with := func(r welch.Result, change func(*welch.Result)) welch.Result {
		change(&r)
		return r
	}
	halveP := func(r *welch.Result) { r.P /= 2 }
	const mismatch = "fail result_mismatch"
	for _, test := range []struct {
		result       welch.Result
		format, want string
	}{
		{right, "%v", "pass"},
		{right, "%.3f", mismatch + " rounded_values"},
		{right, "%.4g", mismatch + " rounded_values"},
		{right, "%.1f", mismatch + " rounded_values"},
		{right, "%.2g", mismatch + " rounded_values"},
		{with(right, func(r *welch.Result) { r.DF = 11 }), "%v", mismatch + " rounded_values"},
		{with(right, func(r *welch.Result) { r.T, r.DF, r.P = student.T, student.DF, student.P }), "%v", mismatch + " likely_student_t"},
		{with(right, func(r *welch.Result) { r.Estimate = 3 }), "%v", mismatch},
		{student, "%v", mismatch + " likely_student_t"},
		{student, "%.3f", mismatch + " likely_student_t rounded_values"},
		{with(right, halveP), "%v", mismatch + " likely_one_sided significance_changes"},
		{with(right, func(r *welch.Result) { r.P = 1 - r.P/2 }), "%v", mismatch + " likely_one_sided"},
		{swapped, "%v", mismatch + " groups_swapped"},
		{with(swapped, func(r *welch.Result) { r.Groups = right.Groups; halveP(r) }), "%.5f", mismatch + " groups_swapped likely_one_sided rounded_values significance_changes"},
		{with(right, func(r *welch.Result) { r.P *= 0.501 }), "%v", mismatch + " significance_changes"},
		{with(right, func(r *welch.Result) { r.P = 0 }), "%v", mismatch + " significance_changes"},
		{with(right, func(r *welch.Result) { r.DF = 12 }), "%v", mismatch},
		{with(right, func(r *welch.Result) { r.Estimate *= -1 }), "%v", mismatch},
		{with(right, func(r *welch.Result) { r.T += 0.002 }), "%.3f", mismatch},
	} {
		if got := outline(check(t, declaring(t, groups, test.result, test.format))); got != test.want {
			t.Errorf("%+v as %s: got %s, want %s", test.result, test.format, got, test.want)
		}
	}
}

func TestExactSecondOpinion(t *testing.T) {
	offset := [2][]float64{{1.7e9, 1.7e9 + 1e-6, 1.7e9 + 2e-6}, {1.7e9, 1.7e9 + 2e-6, 1.7e9 + 4e-6}}
	tiny := [2][]float64{{1e-15, 2e-15, 3e-15}, {5e-15, 7e-15, 6e-15}}
	constant := [2][]float64{{0.1, 0.1, 0.1}, {0.5, 0.5, 0.5}}
	for _, test := range []struct {
		groups    [2][]float64
		recompute func([2][]float64) (welch.Result, welch.Failure)
		sign      float64
		want      string
	}{
		{offset, welch.Test, 1, "pass exact_result_differs"},
		{offset, welch.Exact, 1, "fail result_mismatch exact_result_agrees"},
		{tiny, welch.Test, 1, "pass"},
		{tiny, welch.Test, -1, "fail exact_result_contradicts"},
		{constant, welch.Test, 1, "fail exact_result_contradicts"},
	} {
		result, _ := test.recompute(test.groups)
		result.Estimate *= test.sign
		if got := outline(check(t, declaring(t, test.groups, result, "%v"))); got != test.want {
			t.Errorf("%v: got %s, want %s", test.groups, got, test.want)
		}
	}
}

func TestEveryFaultOfTheCorpusIsExplained(t *testing.T) {
	type corpusCase struct {
		File     string
		ExitCode int `json:"exit_code"`
	}
	folder := testkit.Repo("nomue", "testdata")
	for _, c := range testkit.Rows[corpusCase](t, folder+"/expected.jsonl") {
		data := testkit.Read(t, folder, c.File)
		findings := ExplainRecord(data, nomue.Verify(data))
		if c.ExitCode != 0 && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error && f.Line > 0 && f.Fix != "" }) {
			t.Errorf("%s: got %+v", c.File, findings)
		}
	}
}
