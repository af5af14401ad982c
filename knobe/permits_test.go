package knobe_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func TestDecisionTable(t *testing.T) {
	type question struct {
		ID, File, Action string
		Allowed          knobe.Allowed
		Basis            []string `json:"basis_fields"`
	}
	testkit.EachCorpus(t, "knobe", func(t *testing.T, folder string) {
		for _, q := range testkit.Rows[question](t, filepath.Join(folder, "permits.jsonl")) {
			answer := knobe.Verify(testkit.Read(t, folder, q.File)).Permits(q.Action)
			var fields []string
			for _, basis := range answer.Basis {
				fields = append(fields, basis.Field)
			}
			if answer.Allowed != q.Allowed || !slices.Equal(fields, q.Basis) {
				t.Errorf("%s: got %v by %v, want %v by %v", q.ID, answer.Allowed, fields, q.Allowed, q.Basis)
			}
		}
	})
}

func TestWhatEachKindOfLicenceAllows(t *testing.T) {
	for license, want := range map[string]string{
		"CC0 1.0 Universal":   "share summarize train",
		"GPLv3":               "share summarize train",
		"CC BY-NC-SA 4.0":     "share summarize train if judged",
		"CC-BY-NC-ND-3.0-DE":  "share if judged",
		"CC BY-ND 4.0":        "share",
		"All rights reserved": "",
		"For MIT staff only":  "",
	} {
		file := mustCreate(t, trustedDraft(license))
		var got []string
		for _, action := range []string{knobe.ActionShare, knobe.ActionSummarize, knobe.ActionTrain} {
			if file.Permits(action).Allowed != knobe.Denied {
				got = append(got, action)
			}
		}
		if file.Permits(knobe.ActionShare).Basis[0].NeedsJudgement {
			got = append(got, "if judged")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", license, got, want)
		}
	}
}

func TestOnlyNoDerivativesObligesToShareUnmodified(t *testing.T) {
	for license, want := range map[string]bool{"CC BY-ND 4.0": true, "CC BY-NC-ND 4.0": true, "CC BY-SA 4.0": false} {
		obligations := mustCreate(t, trustedDraft(license)).Permits(knobe.ActionPublish).Obligations
		if strings.Contains(obligations[0], "unmodified") != want {
			t.Errorf("%s: got %q", license, obligations)
		}
	}
}

func TestDenialsSayWhy(t *testing.T) {
	for _, test := range []struct{ license, action, want string }{
		{"MIT", "sell", "The action is unknown"},
		{"MIT", "publİsh", "The action is unknown"},
		{"Club terms", " Publish ", `"Club terms" was not recognised`},
	} {
		answer := mustCreate(t, trustedDraft(test.license)).Permits(test.action)
		if answer.Allowed != knobe.Denied || !strings.Contains(answer.Basis[0].Effect, test.want) {
			t.Errorf("got %+v, want %q", answer, test.want)
		}
	}
}

// alterations are changes to a sealed file that leave its payload as it is.
var alterations = []func(text string) string{
	func(text string) string { return strings.Replace(text, "Hello", "Jello", 1) },
	func(text string) string { return text + text[strings.Index(text, envelope.Begin):] },
	func(text string) string { return strings.Replace(text, "spec_version", "version", 1) },
}

func TestARestrictionNeverLoosensAnAnswer(t *testing.T) {
	licenses := rapid.SampledFrom([]string{
		"CC0", "MIT", "CC BY-NC 4.0", "CC BY-ND 4.0", "GPL-2.0", "All rights reserved", "Ask me",
	})
	levels := rapid.SampledFrom([]string{"internal", "restricted", "Public", "lab:x"})
	statuses := rapid.SampledFrom([]string{"quarantine", "Trusted", "REJECTED"})
	testkit.Property(t, func(t *rapid.T) {
		d := trustedDraft(licenses.Draw(t, "license"))
		alter := func(text string) string { return text }
		conditions := fmt.Appendf(nil, `{"license":%q,"permitted":["anything"]}`, licenses.Draw(t, "second license"))
		restrictions := []func(){
			func() { d.PrivacyLevel = levels.Draw(t, "level") },
			func() { d.QuarantineStatus = statuses.Draw(t, "status") },
			func() { d.UseConditions = conditions },
			func() { d.FidelityLimits = json.RawMessage(`{"trust_as":"a draft"}`) },
			func() { d.ExtraFields = json.RawMessage(`{"ext-no-training":true}`) },
			func() { alter = rapid.SampledFrom(alterations).Draw(t, "alteration") },
		}
		before := mustCreate(t, d)
		for _, restrict := range rapid.Permutation(restrictions).Draw(t, "order") {
			restrict()
			sealed := string(mustCreate(t, d).Bytes())
			after := knobe.Verify([]byte(alter(sealed)))
			for _, action := range knobe.Actions() {
				if was, is := before.Permits(action), after.Permits(action); is.Allowed > was.Allowed {
					t.Fatalf("%s went from %+v to %+v", action, was, is)
				}
			}
			before = after
		}
	})
}

// withTextEverywhere seals a file that has text in every field that a preamble shows.
func withTextEverywhere(t rapid.TB, text string) *knobe.File {
	extra := map[string]any{
		"attribution":     map[string]any{"sources": []any{map[string]string{"author": text}, text}},
		"parents":         []map[string]string{{"title": text}},
		"use_conditions":  map[string]string{"license": text + "2", text: text},
		"fidelity_limits": []string{text},
	}
	for _, name := range []string{
		"title", "license", "privacy_level", "quarantine_status", "content_type", "identity_status", "ext-" + text,
	} {
		extra[name] = text
	}
	return createWith(t, extra)
}

func TestNoSealedValueForgesAPreambleLine(t *testing.T) {
	const unsafe = "\r\v\f\x1b\x1c\u0085\u2028\u2029\u202e\U000E0041"
	awkwardText := rapid.StringOf(rapid.SampledFrom([]rune("a\"\\\n" + unsafe)))
	lines := strings.Count(withTextEverywhere(t, "x").Preamble(), "\n")
	testkit.Property(t, func(t *rapid.T) {
		got := withTextEverywhere(t, "x"+awkwardText.Draw(t, "text")+"x").Preamble()
		if strings.Count(got, "\n") != lines || strings.ContainsAny(got, unsafe) {
			t.Fatalf("got %q", got)
		}
	})
}

func extensionTerms(count int, value string) map[string]any {
	terms := map[string]any{}
	for i := range count {
		terms[fmt.Sprint("ext-", i)] = value
	}
	return terms
}

func TestPreambleSaysWhatItLeavesOut(t *testing.T) {
	got := createWith(t, extensionTerms(50, strings.Repeat("x", 3000))).Preamble()
	if len(got) > 10_000 || !strings.Contains(got, "cut short") || !strings.Contains(got, "47 more terms are not shown") {
		t.Errorf("got %d bytes: %s", len(got), got[len(got)-500:])
	}
}

func TestTermsBeyondTheLimitAreCountedAndStillOblige(t *testing.T) {
	const count = 20 * knobe.MaxListedTerms
	terms := extensionTerms(count, "")
	file := createWith(t, terms)
	answer := file.Permits(knobe.ActionRead)
	last := answer.Basis[len(answer.Basis)-1]
	if len(answer.Obligations) != knobe.MaxListedTerms+1 || last.Count != count-knobe.MaxListedTerms {
		t.Errorf("got %d obligations, ending in %+v", len(answer.Obligations), last)
	}
	if answer.Allowed != knobe.Conditional || !last.NeedsJudgement {
		t.Errorf("got %v, ending in %+v", answer, last)
	}
	if allocations := testing.AllocsPerRun(1, func() { file.Permits(knobe.ActionRead) }); allocations > count {
		t.Errorf("%d terms took %.0f allocations", count, allocations)
	}

	preamble := file.Preamble()
	shown := strings.Count(preamble, "Honour the extension term")
	if want := fmt.Sprintf("%d more terms are not shown", count-shown); !strings.Contains(preamble, want) {
		t.Errorf("the preamble does not say %q", want)
	}
	terms["privacy_level"] = knobe.PrivacyInternal
	if answer := createWith(t, terms).Permits(knobe.ActionPublish); answer.Allowed != knobe.Denied {
		t.Errorf("an internal file with many terms: %v", answer)
	}
}
