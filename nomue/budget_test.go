package nomue

import (
	"slices"
	"testing"
	"time"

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
