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

func mustCreate(t rapid.TB, d knobe.Draft) *knobe.File {
	t.Helper()
	file, err := knobe.Create(d)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func open(license string) knobe.Draft {
	return knobe.Draft{Title: "Note", License: license, Body: "Hello.", QuarantineStatus: "trusted"}
}

func TestLicenses(t *testing.T) {
	for want, licenses := range map[string][]string{
		"share summarize train": {
			"CC0 1.0 Universal", "Public domain (U.S. Government work)", "The Unlicense", "BSD-3-Clause", "Apache License, Version 2.0",
			"GPL-3.0-or-later", "GNU GPL v3 OR LATER", "cc-by-sa-4.0", "(MIT OR Apache-2.0)", "CC BY-NC 4.0 OR MIT", "Custom terms OR MIT",
			"MIT OR No license", "(MIT OR ISC) OR Custom terms",
			"https://creativecommons.org/publicdomain/zero/1.0/", "http://www.creativecommons.org/licenses/by/4.0/legalcode.en",
		},
		"share summarize train if judged": {"CC BY-NC-SA 4.0", "Creative Commons Attribution-NonCommercial 4.0 International", "CC BY-ND OR CC BY-NC"},
		"share":                           {"CC BY-ND 4.0", "Creative Commons Attribution No Derivatives", "https://creativecommons.org/licenses/by-nd/4.0/"},
		"": {
			"All rights reserved", "For MIT staff only", "CC BY 4.0, no AI training", "CC", "CC BY-SA-ND", "UNLICENSED", "MIT or Apache-2.0", "MİT",
			"(MIT OR Apache-2.0) AND Custom terms", "Not under GPL OR MIT", "Don't use under GPL OR MIT", "(MIT OR ISC) AND (A OR B)",
			"CC BY 4.0 OR LATER",
			"https://example.org/creativecommons.org/licenses/by/4.0/", "https://creativecommons.org/licenses/by/4.0/ but ask first",
		},
	} {
		for _, license := range licenses {
			file := mustCreate(t, open(license))
			got := slices.DeleteFunc([]string{"share", "summarize", "train"}, func(action string) bool { return file.Permits(action).Allowed == knobe.Denied })
			if file.Permits("share").Basis[0].NeedsJudgement {
				got = append(got, "if judged")
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %q, want %q", license, got, want)
			}
		}
	}
}

func TestDenialsSayWhy(t *testing.T) {
	for _, test := range []struct{ license, action, want string }{
		{"MIT", "sell", "The action is unknown"},
		{"MIT", "publİsh", "The action is unknown"},
		{"GPLv3", " Publish ", `"GPLv3" was not recognised`},
	} {
		answer := mustCreate(t, open(test.license)).Permits(test.action)
		if answer.Allowed != knobe.Denied || !strings.Contains(answer.Basis[0].Effect, test.want) {
			t.Errorf("got %+v, want %q", answer, test.want)
		}
	}
}

func TestARestrictionNeverLoosensAnAnswer(t *testing.T) {
	licenses := rapid.SampledFrom([]string{"CC0", "MIT", "CC BY-NC 4.0", "CC BY-ND 4.0", "GPL-2.0", "All rights reserved", "Ask me"})
	testkit.Property(t, func(t *rapid.T) {
		d, extra, edit := open(licenses.Draw(t, "license")), map[string]any{}, func(text string) string { return text }
		restrictions := []func(){
			func() {
				d.PrivacyLevel = rapid.SampledFrom([]string{"internal", "restricted", "Public", "lab:x"}).Draw(t, "level")
			},
			func() {
				d.QuarantineStatus = rapid.SampledFrom([]string{"quarantine", "Trusted", "REJECTED"}).Draw(t, "status")
			},
			func() {
				d.UseConditions = fmt.Appendf(nil, `{"license":%q,"permitted":["anything"]}`, licenses.Draw(t, "second license"))
			},
			func() { d.FidelityLimits = json.RawMessage(`{"trust_as":"a draft"}`) },
			func() { extra["ext-no-training"] = true },
			func() {
				edit = rapid.SampledFrom([]func(string) string{
					func(text string) string { return strings.Replace(text, "Hello", "Jello", 1) },
					func(text string) string { return text + text[strings.Index(text, envelope.Begin):] },
					func(text string) string { return strings.Replace(text, "spec_version", "version", 1) },
				}).Draw(t, "edit")
			},
		}
		before := mustCreate(t, d)
		for _, restrict := range rapid.Permutation(restrictions).Draw(t, "order") {
			restrict()
			d.ExtraFields, _ = json.Marshal(extra)
			after := knobe.Verify([]byte(edit(string(mustCreate(t, d).Bytes()))))
			for _, action := range knobe.Actions() {
				if was, is := before.Permits(action), after.Permits(action); is.Allowed > was.Allowed {
					t.Fatalf("%s went from %+v to %+v", action, was, is)
				}
			}
			before = after
		}
	})
}

func TestNoSealedValueForgesAPreambleLine(t *testing.T) {
	build := func(t rapid.TB, text string) string {
		fields := map[string]any{"attribution": map[string]any{"sources": []any{map[string]any{"author": text}, text}}, "parents": []any{map[string]any{"title": text}},
			"use_conditions": map[string]any{"license": text + "2", text: text}, "fidelity_limits": []any{text}, "ext-" + text: text, "identity_status": text}
		extra, _ := json.Marshal(fields)
		return mustCreate(t, knobe.Draft{Title: text, License: text, PrivacyLevel: text, QuarantineStatus: text, ContentType: text, Body: "Hello.", ExtraFields: extra}).Preamble()
	}
	lines := strings.Count(build(t, "x"), "\n")
	testkit.Property(t, func(t *rapid.T) {
		text := "x" + rapid.StringOf(rapid.SampledFrom([]rune("a\"\\\n\r\v\f\x1b\x1c\u0085\u2028\u2029\u202e\U000E0041"))).Draw(t, "text") + "x"
		if got := build(t, text); strings.Count(got, "\n") != lines || strings.ContainsAny(got, "\r\v\f\x1b\x1c\u0085\u2028\u2029\u202e\U000E0041") {
			t.Fatalf("got %q", got)
		}
	})
}

func TestPreambleSaysWhatItLeavesOut(t *testing.T) {
	extra := map[string]string{}
	for i := range 50 {
		extra[fmt.Sprint("ext-", i)] = strings.Repeat("x", 3000)
	}
	d := open("CC0")
	d.ExtraFields, _ = json.Marshal(extra)
	if got := mustCreate(t, d).Preamble(); len(got) > 10_000 || !strings.Contains(got, "cut short") || !strings.Contains(got, "47 more terms are not shown") {
		t.Errorf("got %d bytes: %s", len(got), got[len(got)-500:])
	}
}
