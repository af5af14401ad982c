package nomue

import (
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/internal/testkit"
)

func TestTimeIsTestedBeforeMemory(t *testing.T) {
	for _, test := range []struct {
		late           bool
		category, code string
	}{{true, "processing_timeout", "NRS-TIMEOUT-LIMIT-EXCEEDED"}, {false, "memory_limit", "NRS-MEMORY-LIMIT-EXCEEDED"}} {
		v := newRun(testkit.Example(t, "seedlings.json"))
		if v.maxMemory = 1; test.late {
			v.deadline = time.Time{}
		}
		refusal := v.verify().Refusal
		if refusal == nil || refusal.LimitCategory != test.category || !slices.Equal(refusal.ReasonCodes, []string{"NRS-RESOURCE-LIMIT-EXCEEDED", test.code}) {
			t.Errorf("got %+v, want %s", refusal, test.category)
		}
	}
}
