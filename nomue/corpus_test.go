package nomue_test

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
)

type corpusCase struct {
	ID, File string
	ExitCode int `json:"exit_code"`
	Artifact any
}

// differences compares two decoded artifacts. quantity names what a number at path measures.
func differences(got, want any, path, quantity string) []string {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		return memberDifferences(got, want, path)
	case []any:
		if got, _ := got.([]any); got != nil && len(got) == len(want) {
			var found []string
			for i := range want {
				found = append(found, differences(got[i], want[i], fmt.Sprint(path, "/", i), quantity)...)
			}
			return found
		}
	case float64:
		if got, ok := got.(float64); ok && math.Abs(got-want) <= tolerance(quantity, want) {
			return nil
		}
	}
	if reflect.DeepEqual(got, want) {
		return nil
	}
	return []string{fmt.Sprintf("%s is %v, want %v", path, got, want)}
}

func memberDifferences(got, want map[string]any, path string) (found []string) {
	for name, value := range want {
		quantity := name
		if mismatched, isMismatch := want["quantity"].(string); isMismatch {
			quantity = mismatched
		}
		found = append(found, differences(got[name], value, path+"/"+name, quantity)...)
	}
	// The corpus leaves out only what varies between runs and implementations.
	for name := range got {
		varies := slices.Contains([]string{"verifier", "generated_at", "message"}, name) ||
			want["quantity"] == "confidence_interval_order"
		if want[name] == nil && !varies {
			found = append(found, path+"/"+name+" is extra")
		}
	}
	return found
}

// tolerance is the protocol's for the figures that depend on Student's t. All others must match bit for bit.
func tolerance(quantity string, want float64) float64 {
	switch quantity {
	case "p_value":
		return 1e-10 * math.Abs(want)
	case "critical_value", "lower", "upper", "ci_lower", "ci_upper":
		return max(1e-10*math.Abs(want), 1e-12)
	}
	return 0
}

func TestReferenceVerdicts(t *testing.T) {
	testkit.EachCorpus(t, "nomue", func(t *testing.T, folder string) {
		for _, c := range testkit.Rows[corpusCase](t, filepath.Join(folder, "expected.jsonl")) {
			result := nomue.Verify(testkit.Read(t, folder, c.File))
			found := differences(testkit.JSON[any](t, result.Artifact()), c.Artifact, "", "")
			if found != nil || result.ExitCode() != c.ExitCode {
				t.Errorf("%s: exit %d, want %d; %v", c.ID, result.ExitCode(), c.ExitCode, found)
			}
			if (len(result.Faults) == 0) != (c.ExitCode == 0) {
				t.Errorf("%s: exit %d with the faults %v", c.ID, c.ExitCode, result.Faults)
			}
		}
	})
}

func TestArtifactsFollowThePublishedSchemas(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testkit.Corpus(t, "nomue", "upstream", "schemas"), "*", "*.json"))
	compiler := jsonschema.NewCompiler()
	for _, path := range paths {
		schema := testkit.JSON[map[string]any](t, testkit.Read(t, path))
		if err := compiler.AddResource(schema["$id"].(string), schema); err != nil {
			t.Fatal(err)
		}
	}
	validate := func(text []byte) error {
		document := testkit.JSON[map[string]any](t, text)
		return compiler.MustCompile(document["$schema"].(string)).Validate(document)
	}

	created, err := nomue.Create(newStudy())
	if err != nil {
		t.Fatal(err)
	}
	documents := map[string][]byte{"a new Record": created, "too large": nomue.TooLarge(1 << 40).Artifact()}
	for _, c := range testkit.Rows[corpusCase](t, testkit.Corpus(t, "nomue", "expected.jsonl")) {
		documents[c.ID] = nomue.Verify(testkit.Read(t, testkit.Corpus(t, "nomue", c.File))).Artifact()
	}
	for name, document := range documents {
		if err := validate(document); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if validate(bytes.Replace(document, []byte("{"), []byte(`{"advice":1,`), 1)) == nil {
			t.Errorf("%s: the schema accepted an extra member", name)
		}
	}
}
