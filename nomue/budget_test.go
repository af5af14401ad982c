package nomue

import (
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/testkit"
)

func TestTimeIsTestedBeforeMemory(t *testing.T) {
	for _, test := range []struct {
		deadline       time.Time
		category, code string
	}{
		{time.Now().Add(-time.Hour), LimitProcessingTimeout, "NRS-TIMEOUT-LIMIT-EXCEEDED"},
		{time.Now().Add(time.Hour), LimitMemory, "NRS-MEMORY-LIMIT-EXCEEDED"},
	} {
		v := newVerification(testkit.Example(t, "seedlings.json"))
		v.maxMemory = 1
		v.deadline = test.deadline
		refusal := v.verify().Refusal
		wantCodes := []string{"NRS-RESOURCE-LIMIT-EXCEEDED", test.code}
		if refusal == nil || refusal.LimitCategory != test.category || !slices.Equal(refusal.ReasonCodes, wantCodes) {
			t.Errorf("got %+v, want %s", refusal, test.category)
		}
	}
}

// Searching from the root for each of a thousand faults would take seconds in a large document.
// So the schema check must find its pointers although it is given only a part.
func TestSchemaFaultsAreLocatedWithoutSearchingFromTheRoot(t *testing.T) {
	const text = `{"payload":{"dataset":{"dataset_id":"d","observations":[1,{"a/b":0}]}}}`
	dataset := strictjson.Parse([]byte(text), strictjson.Limits{Depth: maxDepth}).Root().Get("payload").Get("dataset")
	check := schemaCheck{faults: &faultLog{}}
	check.validate(dataset, newSchemaParts().dataset(), "")

	var pointers []string
	for _, fault := range check.faults.entries {
		pointers = append(pointers, fault.Pointer)
	}
	want := []string{"/observations", "/observations/0", "/observations/1/a~1b", "/observations/1"}
	if got := slices.Compact(pointers); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
