package render

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// These tests need only Go. Those in tests/typescript add a real browser and SARIF's own schema.

const markup = `<script>alert(1)</script>{0}[a](b)` + "\u202e"

// sampleResults returns a passing Record, a failing KNOBE with markup in its fields, and an unchecked file.
func sampleResults(t *testing.T) []*verify.Result {
	note, err := knobe.Create(knobe.Draft{Title: markup, License: markup, Author: markup, Body: markup})
	if err != nil {
		t.Fatal(err)
	}
	return []*verify.Result{
		verify.Bytes(t.Context(), "record.json", testkit.Example(t, "seedlings.json"), verify.Policy{}),
		verify.Bytes(t.Context(), "a <b> [1].knobe.md", slices.Concat(note.Bytes(), []byte(markup)), verify.Policy{}),
		verify.Bytes(t.Context(), "plain.txt", []byte("Plain."), verify.Policy{}),
	}
}

func writeReport(writer Writer, results []*verify.Result) {
	var summary verify.Summary
	for _, result := range results {
		if html, ok := writer.(*HTML); ok {
			html.Inspect(result)
		}
		writer.File(result)
		summary.Add(result)
	}
	writer.End(summary)
}

func htmlOf(results []*verify.Result) string {
	var out strings.Builder
	writeReport(NewHTML(&out), results)
	return out.String()
}

type sarifRun struct {
	Tool        struct{ Driver sarifDriver }
	Results     []sarifResult
	Invocations []sarifInvocation
}

func sarifOf(t *testing.T, results []*verify.Result) sarifRun {
	var out bytes.Buffer
	writeReport(NewSARIF(&out), results)
	return testkit.JSON[struct{ Runs []sarifRun }](t, out.Bytes()).Runs[0]
}

func TestSARIFPlacesEachFindingAndKeepsTextAsText(t *testing.T) {
	run := sarifOf(t, sampleResults(t))
	if len(run.Results) != 2 || run.Invocations[0] != (sarifInvocation{ExecutionSuccessful: false, ExitCode: 2}) {
		t.Fatalf("got %+v, %+v", run.Results, run.Invocations)
	}
	result := run.Results[0]
	place := result.Locations[0].PhysicalLocation
	if result.RuleID != verify.CodeTextAfterSeal || place.Region.StartLine < 10 {
		t.Errorf("got %+v", result)
	}
	if uri := place.ArtifactLocation.URI; uri != "a%20%3Cb%3E%20%5B1%5D.knobe.md" {
		t.Errorf("got the URI %s", uri)
	}
	if text := result.Message.Text; !strings.Contains(text, "{{0}}[a] (b)") || strings.Contains(text, "\u202e") {
		t.Errorf("got the message %q", text)
	}

	passing := sarifOf(t, sampleResults(t)[:1])
	if len(passing.Results) != 0 || !passing.Invocations[0].ExecutionSuccessful {
		t.Errorf("a passing run: got %+v, %+v", passing.Results, passing.Invocations)
	}
}

func TestEveryCodeIsExplainedWithoutATerminal(t *testing.T) {
	for _, code := range verify.Codes() {
		explained, ok := explanations()[code]
		if !ok || strings.Contains(explained.meaning+explained.advice, "--") {
			t.Errorf("%s: got %+v", code, explained)
		}
	}
	for _, rule := range sarifOf(t, nil).Tool.Driver.Rules {
		if rule.FullDescription.Text == "" || len(rule.Help.Text) <= len(rule.FullDescription.Text) {
			t.Errorf("GitHub needs a description and help: got %+v", rule)
		}
	}
}

func TestASARIFFingerprintSurvivesAMoveAndTellsFindingsApart(t *testing.T) {
	fingerprints := func(path string, lines ...int) (found []string) {
		file := &verify.Result{Path: path}
		for _, line := range lines {
			file.Findings = append(file.Findings, verify.Finding{Code: verify.CodeNonconforming, Line: line})
		}
		for _, result := range sarifOf(t, []*verify.Result{file}).Results {
			found = append(found, result.PartialFingerprints.LineHash)
		}
		return found
	}
	before := fingerprints("a", 3, 3)
	if before[0] == before[1] || before[0] == fingerprints("b", 3)[0] {
		t.Errorf("different findings share a fingerprint: %v", before)
	}
	if after := fingerprints("a", 9, 9); !slices.Equal(before, after) {
		t.Errorf("got %v, and %v once the lines moved", before, after)
	}
}

func TestHTMLKeepsMarkupAsText(t *testing.T) {
	page := htmlOf(sampleResults(t))
	for _, live := range []string{"<script", "<b>", "\u202e", "ZgotmplZ"} {
		if strings.Contains(page, live) {
			t.Errorf("the page holds %q", live)
		}
	}
	if shown := strings.Count(page, "&lt;script&gt;alert(1)"); shown < 3 {
		t.Errorf("the markup is shown only %d times", shown)
	}
}

func TestHTMLIsWholeAndPutsFailuresFirst(t *testing.T) {
	page := htmlOf(sampleResults(t))
	failed := strings.Index(page, "[1].knobe.md")
	unchecked := strings.Index(page, "plain.txt")
	passed := strings.Index(page, "record.json")
	if failed < 0 || unchecked < failed || passed < unchecked {
		t.Errorf("the files are at %d, %d and %d", failed, unchecked, passed)
	}
	if dots := strings.Count(page, "<circle"); dots != 15 || !strings.HasSuffix(strings.TrimSpace(page), "</html>") {
		t.Errorf("got %d dots, and the ending %q", dots, page[len(page)-40:])
	}
}

func TestHTMLShowsNoPermissionInACopyThatFails(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	for _, c := range []struct {
		data    []byte
		wantYes bool
	}{
		{note, true},
		{slices.Concat(note, []byte("Added.")), false},
	} {
		page := htmlOf([]*verify.Result{verify.Bytes(t.Context(), "a", c.data, verify.Policy{})})
		if strings.Contains(page, "✓ Yes") != c.wantYes {
			t.Errorf("a yes should be shown: %v", c.wantYes)
		}
	}
}

func TestHTMLHasTheGateOfTheRun(t *testing.T) {
	results := sampleResults(t)
	for count, want := range map[int]string{
		1: `class="pass">This Record&#39;s result follows from its own data, and it is intact.`,
		2: `class="fail">1 of 2 files failed`,
		3: `class="unchecked">Not everything could be checked, and 1 of 3 files failed`,
	} {
		if !strings.Contains(htmlOf(results[:count]), "<h1 "+want) {
			t.Errorf("%d files: the heading is not %s", count, want)
		}
	}
}

func TestJSONHoldsEachResultAsItMarshals(t *testing.T) {
	for count := range 4 {
		results := sampleResults(t)[:count]
		var out bytes.Buffer
		writeReport(NewJSON(&out), results)
		report := testkit.JSON[struct {
			Files   []verify.Result
			Summary verify.Summary
		}](t, out.Bytes())
		if len(report.Files) != count || report.Summary.Reported() != count {
			t.Fatalf("%d files: got %s", count, &out)
		}
		for i, result := range results {
			if report.Files[i].Gate != result.Gate || report.Files[i].Path != result.Path {
				t.Errorf("got %+v, want %+v", report.Files[i], result)
			}
		}
	}
}
