package nomue_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
)

// outcome sums a result up in a few words, for comparing.
func outcome(result *nomue.Result) string {
	if r := result.Refusal; r != nil {
		return fmt.Sprint(r.Kind, " ", r.LimitCategory, " ", r.InputEvidence.InputSizeBytes)
	}
	return fmt.Sprint("exit ", result.ExitCode())
}

func TestLimitsThatAreTooLargeForFixtures(t *testing.T) {
	record := testkit.Example(t, "seedlings.json")
	padded := func(size int) string { return string(record) + strings.Repeat(" ", size-len(record)) }
	for _, test := range []struct{ input, want string }{
		{padded(nomue.MaxSize), "exit 0"},
		{"\uFEFF" + padded(nomue.MaxSize), "exit 0"},
		{"\uFEFF" + padded(nomue.MaxSize+1), "resource_limit file_size 5242881"},
		{strings.Repeat("\xFF", nomue.MaxSize+1), "resource_limit file_size 5242881"},
		{strings.Repeat("[", 2_600_000) + strings.Repeat("]", 2_600_000), "resource_limit nesting_depth 5200000"},
		{strings.Repeat("[", 5_000_000), "parse_error  5000000"},
	} {
		if got := outcome(nomue.Verify([]byte(test.input))); got != test.want {
			t.Errorf("%.20q: got %q, want %q", test.input, got, test.want)
		}
	}
}

func TestFaultsNameThePlaceAndTheFix(t *testing.T) {
	record := testkit.Example(t, "seedlings.json")
	const (
		secondValue = "/payload/dataset/observations/1/outcome_value"
		secondUnit  = "/payload/dataset/observations/1/experimental_unit_id"
		eighthGroup = "/payload/dataset/observations/7/group_id"
		weighting   = "/payload/design/data_handling/Weighting"
		pairing     = "/payload/design/declarations/pairing"
		secondSize  = "/payload/result/group_summaries/1/n"
	)
	// The kinds are spelled out, so that a change to a released constant fails here.
	for _, test := range []struct{ old, replacement, kind, pointer, advice string }{
		{`15.8`, `"15,8"`, "schema_violation", secondValue, "without quotes"},
		{`15.8`, `null`, "schema_violation", secondValue, "missing"},
		{`"weighting"`, `"Weighting"`, "schema_violation", weighting, `Spell it "weighting"`},
		{`Z",`, `+01:00",`, "schema_violation", "/created_at", "ends in Z"},
		{`"p02"`, `"p01"`, "semantic_violation", secondUnit, "observations/0"},
		{`"group_id": "sand"`, `"group_id": "Sand"`, "semantic_violation", eighthGroup, `"compost" and "sand"`},
		{`"pairing": "none"`, `"pairing": "present"`, "inadmissible", pairing, "does not cover"},
		{`"n": 8`, `"n": 9`, "result_mismatch", secondSize, "declared 9, recomputed 8"},
		{`15.8`, `-0.0`, "syntax_error", secondValue, "Write it as 0"},
		{`15.8`, `1e999`, "syntax_error", secondValue, "too large"},
		{`15.8`, `15,8`, "syntax_error", "", "expected a member name"},
		{`guarantee:0.2.1`, `guarantee:0.2.0`, "unsupported_bundle", "/interpretation_bundle_id", nomue.Bundle},
	} {
		before, _, _ := bytes.Cut(record, []byte(test.old))
		line := 1 + bytes.Count(before, []byte("\n"))
		isWanted := func(f nomue.Fault) bool {
			return f.Kind == test.kind && f.Pointer == test.pointer && f.Line == line &&
				strings.Contains(f.Message+f.Fix, test.advice)
		}
		faults := nomue.Verify(testkit.Replace(t, record, test.old, test.replacement)).Faults
		if !slices.ContainsFunc(faults, isWanted) {
			t.Errorf("%s: want %s at line %d, %s; got %+v", test.replacement, test.kind, line, test.pointer, faults)
		}
	}
}

func TestLikeFaultsAreCounted(t *testing.T) {
	large := newStudy()
	large.Groups[0].Values = append(make([]float64, 9996), 1)
	record, err := nomue.Create(large)
	if err != nil {
		t.Fatal(err)
	}
	quoted := bytes.ReplaceAll(record, []byte(`"outcome_value": 0`), []byte(`"outcome_value": "0"`))
	faults := nomue.Verify(quoted).Faults
	if len(faults) != 100 || faults[99].Alike != 9996 || faults[99].Nth != 100 {
		t.Errorf("got %d faults, the last %+v", len(faults), faults[len(faults)-1])
	}

	large.Groups[0].Values = append(large.Groups[0].Values, 2)
	if _, err := nomue.Create(large); err == nil || !strings.Contains(err.Error(), "10001 observations") {
		t.Errorf("one more observation gave %v", err)
	}
}

func TestCanonicalizeAndDigest(t *testing.T) {
	const text = `{"b": 1.0, "integrity": 1e999, "a": {"integrity": "\u00e9"}}`
	if got, err := nomue.Canonicalize([]byte(text)); err != nil || string(got) != `{"a":{"integrity":"é"},"b":1}` {
		t.Errorf("got %s, %v", got, err)
	}
	longString := `{"a":"` + strings.Repeat("x", 16385) + `"}`
	for input, want := range map[string]int{`[]`: 2, `{"a":1e999}`: 2, `{"a":-0}`: 2, longString: 4} {
		_, err := nomue.Digest([]byte(input))
		if refusal, ok := errors.AsType[*nomue.Refusal](err); !ok || refusal.ExitCode() != want {
			t.Errorf("%.20s: got %v, want exit %d", input, err, want)
		}
	}
}

func newStudy() nomue.Study {
	return nomue.Study{Independent: true, UnitType: "pot", Outcome: "height", Groups: [2]nomue.Group{
		{ID: "a", Label: "Compost", Values: []float64{14.2, 15.8, 13.9}},
		{ID: "b", Label: "Sand", Values: []float64{12.6, 14.1, 11.2}},
	}}
}

func TestCreateRefuses(t *testing.T) {
	for want, change := range map[string]func(*nomue.Study){
		"design must be stated": func(s *nomue.Study) { s.Independent = false },
		"1 to 1024 characters":  func(s *nomue.Study) { s.UnitType = "" },
		"needs at least 2":      func(s *nomue.Study) { s.Groups[1].Values = []float64{1} },
		"not a finite number":   func(s *nomue.Study) { s.Groups[1].Values[0] = math.NaN() },
		"3 values and 1 unit":   func(s *nomue.Study) { s.Units[0] = []string{"u"} },
		"already used":          func(s *nomue.Study) { s.Units[0] = []string{"u", "v", "u"} },
		"expected an id":        func(s *nomue.Study) { s.Groups[0].ID = `a"` },
		"the standard error is 0": func(s *nomue.Study) {
			s.Groups[0].Values = []float64{1, 1}
			s.Groups[1].Values = []float64{2, 2}
		},
	} {
		s := newStudy()
		change(&s)
		if _, err := nomue.Create(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSpellingNeverMattersAndContentAlwaysDoes(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s := newStudy()
		s.Outcome = rapid.StringN(1, 20, -1).Draw(t, "outcome")
		s.Groups[0].Values = rapid.SliceOfN(rapid.Float64Range(-1e6, 1e6), 2, 30).Draw(t, "values")
		record, err := nomue.Create(s)
		if err != nil {
			t.Fatal(err)
		}
		// encoding/json sorts members, respells numbers and escapes other characters.
		var tree map[string]any
		if err := json.Unmarshal(record, &tree); err != nil {
			t.Fatal(err)
		}
		respelled, _ := json.Marshal(tree)
		if result := nomue.Verify(respelled); result.ExitCode() != 0 {
			t.Fatalf("respelling failed it: %v", result.Faults)
		}

		payload := tree["payload"].(map[string]any)
		dataset := payload["dataset"].(map[string]any)
		observations := dataset["observations"].([]any)
		observation := rapid.SampledFrom(observations).Draw(t, "observation").(map[string]any)
		observation["outcome_value"] = math.Nextafter(observation["outcome_value"].(float64), math.Inf(1))
		tampered, _ := json.Marshal(tree)
		if nomue.Verify(tampered).ExitCode() != 2 {
			t.Fatal("a change in the last bit passed")
		}
	})
}

func FuzzVerify(f *testing.F) {
	record := testkit.Example(f, "seedlings.json")
	digest, _ := nomue.Digest(record)
	f.Add(record)
	f.Add([]byte(`{"interpretation_bundle_id":"` + nomue.Bundle + `","payload":{"design":{"groups":[]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		result := nomue.Verify(data)
		if result.Refusal != nil && strings.Contains(result.Refusal.Message, "the verifier failed") {
			t.Fatal("the verifier panicked")
		}
		passed := result.ExitCode() == 0
		if !json.Valid(result.Artifact()) || passed != (len(result.Faults) == 0) {
			t.Fatalf("exit %d, faults %v, artifact %s", result.ExitCode(), result.Faults, result.Artifact())
		}
		if passed && result.Report.RecordReference.ContentDigest != digest {
			t.Fatal("changed content passed")
		}
	})
}
