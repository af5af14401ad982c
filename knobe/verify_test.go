package knobe_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func holdToReference(t *testing.T, folder string) {
	type corpusCase struct {
		ID, File string
		ExitCode int `json:"exit_code"`
		Verdict  map[string]any
		Issues   []string
	}
	for _, c := range testkit.Rows[corpusCase](t, filepath.Join(folder, "expected.jsonl")) {
		verdict := knobe.Verify(testkit.Read(t, folder, c.File)).Verdict
		text, err := json.Marshal(verdict)
		if err != nil {
			t.Fatal(err)
		}
		got := testkit.JSON[map[string]any](t, text)
		for name, want := range c.Verdict {
			if value, present := got[name]; !present || !reflect.DeepEqual(value, want) {
				t.Errorf("%s: %s is %v, want %v", c.ID, name, value, want)
			}
		}
		if verdict.ExitCode() != c.ExitCode {
			t.Errorf("%s: exit %d, want %d", c.ID, verdict.ExitCode(), c.ExitCode)
		}
		if !slices.Equal(verdict.IssueCodes, c.Issues) || len(verdict.Issues) != len(c.Issues) {
			t.Errorf("%s: got %v for %q, want %v", c.ID, verdict.IssueCodes, verdict.Issues, c.Issues)
		}
	}
}

func TestReferenceVerdicts(t *testing.T) { testkit.EachCorpus(t, "knobe", holdToReference) }

func TestPublishedFiles(t *testing.T) { holdToReference(t, testkit.Corpus(t, "knobe", "upstream")) }

func TestWhichFaultWins(t *testing.T) {
	for payload, want := range map[string]string{
		`{"a":{"b":1,"b":1},` + "\xFF":         "payload_undecodable",
		`{"a":{"b":1,"b":1},"c":1e999}`:        "duplicate_key",
		`{"a":1,"a":1e999}`:                    "non_finite_number",
		`{"a":` + strings.Repeat("[", 100_000): "nesting_too_deep",
		`{"payload_hash":{"é":1,"e\u0301":2}}`: "nfc_key_collision",
		`{"spec_version":"2.0","a":"\ud800"}`:  "lone_surrogate",
	} {
		if got := knobe.Verify(wrap([]byte(payload))).Verdict.IssueCodes; !slices.Equal(got, []string{want}) {
			t.Errorf("%.40s: got %v, want %s", payload, got, want)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	padded := append(note, bytes.Repeat([]byte("\n"), knobe.MaxSize+1-len(note))...)
	if v := knobe.Verify(padded[:knobe.MaxSize]).Verdict; v.State != knobe.Verified {
		t.Errorf("at the limit: %v", v)
	}
	if v := knobe.Verify(padded).Verdict; v.State != knobe.Unreadable || !strings.Contains(string(v.Reason), "64 MiB") {
		t.Errorf("over the limit: %v", v)
	}
}

func FuzzVerify(f *testing.F) {
	note := testkit.Example(f, "notes.knobe.md")
	original := knobe.Verify(note)
	body, _ := original.Body()
	f.Add(note, false)
	f.Add([]byte(original.Metadata()), true)
	f.Add([]byte(`{"payload_hash":[1.0],"parents":[{"payload_hash":null},"x"],"attribution":{"sources":0}}`), true)
	f.Fuzz(func(t *testing.T, data []byte, isPayload bool) {
		if isPayload {
			data = wrap(data)
		}
		file := knobe.Verify(data)
		verdict := file.Verdict
		if _, err := json.Marshal(verdict); err != nil {
			t.Fatal(err)
		}
		if verdict.PayloadMatches() && verdict.Computed != original.Verdict.Computed {
			t.Fatal("a changed payload matched")
		}
		got, _ := file.Body()
		hasSameWords := slices.Equal(strings.FieldsFunc(got, envelope.IsSpace), strings.Fields(body))
		if verdict.BodyVerified == knobe.BodyMatches && !hasSameWords {
			t.Fatal("a changed body matched")
		}
	})
}
