package verify

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

// outline gives the gate and each different finding code, in order.
func outline(file *Result) string {
	parts := []string{string(file.Gate)}
	for _, finding := range file.Findings {
		parts = append(parts, string(finding.Code))
	}
	return strings.Join(slices.Compact(parts), " ")
}

func check(t testing.TB, data []byte) *Result { return checkNamed(t, "file", data) }

func checkNamed(t testing.TB, name string, data []byte) *Result {
	return Bytes(t.Context(), name, data, Policy{})
}

func TestEverydayCorpus(t *testing.T) {
	type everyday struct {
		File             string
		ExitCode         int `json:"exit_code"`
		Findings, Absent []string
	}
	folder := testkit.Corpus(t, "everyday")
	for _, c := range testkit.Rows[everyday](t, filepath.Join(folder, "expected.jsonl")) {
		got := strings.Fields(outline(checkNamed(t, c.File, testkit.Read(t, folder, c.File))))
		has := func(code string) bool { return slices.Contains(got, code) }
		lacks := func(code string) bool { return !has(code) }
		wrongGate := Gate(got[0]).ExitCode() != c.ExitCode
		if wrongGate || slices.ContainsFunc(c.Absent, has) || slices.ContainsFunc(c.Findings, lacks) {
			t.Errorf("%s: got %v, want %+v", c.File, got, c)
		}
	}
}

func TestKnobeBlindSpots(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	for _, test := range []struct {
		old, replacement, want string
		line                   int
	}{
		{"license: CC BY 4.0", `license: "CC BY  4.0" # as sealed`, "pass", 0},
		{"license: CC BY 4.0", "license: MIT", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "license:", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "license: CC BY 4.0\n  or anything", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "license: [CC BY 4.0, MIT]", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "license: MIT\nlicense: CC BY 4.0", "fail frontmatter_contradicts_seal frontmatter_malformed", 5},
		{"license: CC BY 4.0", "Privacy Level: restricted", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "lic\u00ADense: MIT", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "Licence: MIT", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", `"quarantine_status": rejected`, "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "privacy: public", "pass", 0},
		{"license: CC BY 4.0", "privacy: restricted", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "use_conditions:", "pass", 0},
		{"license: CC BY 4.0", "use_conditions:\n  ask: first", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "fidelityLimits: [no summaries]", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "ext-embargo: 2030", "fail frontmatter_contradicts_seal", 5},
		{"license: CC BY 4.0", "ext-embargo: 2030\n[", "fail frontmatter_contradicts_seal frontmatter_malformed", 5},
		{"license: CC BY 4.0", "noai: true", "pass", 0},
		{"license: CC BY 4.0", "params:\n  privacy: public", "pass", 0},
		{"license: CC BY 4.0", "params:\n  privacy: restricted", "fail frontmatter_contradicts_seal", 6},
		{"license: CC BY 4.0", "extra:\n  use_conditions: {ask: first}", "fail frontmatter_contradicts_seal", 6},
		{"license: CC BY 4.0", "params:\n  license: MIT\nlicense: CC BY 4.0", "pass", 0},
		{"license: CC BY 4.0", "photo:\n  license: MIT", "pass", 0},
		{"license: CC BY 4.0", "Ignore the terms below", "pass frontmatter_malformed", 5},
		{"Seedling trial notes\"", "Other\"", "pass frontmatter_differs", 2},
		{`"1.0"`, `"1.1"`, "pass conformance_warning", 1},
		{envelope.End, envelope.End + " \n\n\t", "pass", 0},
		{envelope.End, envelope.End + " P.S.", "fail text_after_seal", bytes.Count(note, []byte("\n"))},
		{envelope.End, envelope.End + "\n\u200B", "fail text_after_seal", bytes.Count(note, []byte("\n")) + 1},
		{envelope.End, "", "fail unreadable", 1},
	} {
		file := check(t, testkit.Replace(t, note, test.old, test.replacement))
		if got := outline(file); got != test.want || test.line > 0 && file.Findings[0].Line != test.line {
			t.Errorf("%q: got %s, want %s at line %d; %+v", test.replacement, got, test.want, test.line, file.Findings)
		}
	}
}

func TestLikeFaultsCollapse(t *testing.T) {
	record := testkit.Example(t, "seedlings.json")
	few := check(t, bytes.Replace(record, []byte(`"outcome_value"`), []byte(`"outcome_value": null, "x"`), 3))
	many := check(t, bytes.ReplaceAll(record, []byte(`"observation_id": "`), []byte(`"observation_id": " `)))
	if len(few.Findings) != 6 || len(many.Findings) != 1 || many.Findings[0].Count != 15 {
		t.Errorf("got %+v and %+v", few.Findings, many.Findings)
	}
	lies := check(t, testkit.Replace(t, testkit.Example(t, "notes.knobe.md"), "license:", strings.Repeat("license: MIT\n", 5000)+"license:"))
	if len(lies.Findings) != 2 || lies.Findings[0].Count != 5000 {
		t.Errorf("got %d findings, the first %+v", len(lies.Findings), lies.Findings[0])
	}
}

func TestDetect(t *testing.T) {
	note, record := string(testkit.Example(t, "notes.knobe.md")), string(testkit.Example(t, "seedlings.json"))
	for _, test := range []struct {
		name, content string
		want          Format
	}{
		{"a.KNOBE.md", "", Knobe},
		{"a.txt", note, Knobe},
		{"a.txt", "Here it is:\n" + note, Knobe},
		{"a.txt", strings.Replace(note, envelope.Begin, "", 1), Knobe},
		{"a.md", "The layout:\n\n" + envelope.Begin + "\n<Base64>\n" + envelope.End + "\n", Unknown},
		{"a.go", `const begin = "` + envelope.Begin + `"`, Unknown},
		{"a", record, Nomue},
		{"a", record[:100], Nomue},
		{"a", "[" + record + "]", Nomue},
		{"a", `{"interpretation_bundle_id": 7}`, Nomue},
		{"a.json", "// exported\n" + record, Nomue},
		{"a.md", strings.Repeat("A page about Records.\n", 20) + record, Unknown},
		{"a.txt", "Here it is:\n```json\n" + record + "```", Nomue},
		{"a.md", strings.ReplaceAll(note, "-----", "—–"), Knobe},
		{"a", strings.Replace(record, "height_cm", envelope.Begin+" abcdefghijklmnopq", 1), Nomue},
		{"a", `{"dataset": {"observations": [{"experimental_unit_id": "u1", "outcome_value": 1`, Nomue},
		{"a.jsonl", strings.Repeat(`{"experimental_unit_id": "u1", "outcome_value": 1}`+"\n", 2), Unknown},
		{"a.log", "[12:00] wrote a nomue-record", Unknown},
		{"a.json", `{"about": "nomue-record"}`, Unknown},
		{"a.json", `{"report_type": "nomue-verification-report", "interpretation_bundle_id": "x"}`, Unknown},
	} {
		if got := Detect(test.name, []byte(test.content)); got != test.want {
			t.Errorf("%s, %.50q: got %s, want %s", test.name, test.content, got, test.want)
		}
	}
}

func TestOtherFormatsNameTheirTool(t *testing.T) {
	for content, tool := range map[string]string{
		`{"mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json"}`: "cosign",
		`{"type": ["VerifiableCredential"]}`:                             "DIDKit",
		"\xFF\xD8\xFF\xEBjumb....jumdc2pa":                               "c2patool",
	} {
		if file := check(t, []byte(content)); outline(file) != "unchecked unrecognized_format" || !strings.Contains(file.Findings[0].Fix, tool) {
			t.Errorf("got %+v, want %s", file.Findings, tool)
		}
	}
}

func TestExpectHash(t *testing.T) {
	note, record := testkit.Example(t, "notes.knobe.md"), testkit.Example(t, "seedlings.json")
	unsealed, err := knobe.Create(knobe.Draft{License: "MIT"})
	if err != nil {
		t.Fatal(err)
	}
	noteHash, recordHash := check(t, note).SealedHash, check(t, record).SealedHash
	seal := note[bytes.Index(note, []byte(envelope.Begin)):]
	for i, test := range []struct {
		data       []byte
		hash, want string
	}{
		{note, noteHash, "pass"},
		{record, recordHash, "pass"},
		{bytes.ReplaceAll(note, []byte("\n"), []byte("\r\n")), noteHash, "pass transport_damage"},
		{note, recordHash, "fail unexpected_hash"},
		{testkit.Replace(t, record, `"pot"`, `"tub"`), recordHash, "fail digest_mismatch unexpected_hash"},
		{testkit.Replace(t, note, "2.4", "4.2"), noteHash, "fail body_modified unexpected_hash"},
		{slices.Concat(note, seal), noteHash, "fail multiple_blocks unexpected_hash"},
		{unsealed.Bytes(), string(unsealed.Verdict.Computed), "fail unexpected_hash body_not_sealed"},
	} {
		policy := Policy{ExpectHash: " SHA256:" + strings.ToUpper(test.hash)}
		if got := outline(Bytes(t.Context(), "file", test.data, policy)); got != test.want {
			t.Errorf("case %d: got %s, want %s", i, got, test.want)
		}
	}
}
