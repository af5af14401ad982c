package verify_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// bytesToCheckRepeatedKeys returns the memory allocated for a file that repeats a key beside a long sealed value.
func bytesToCheckRepeatedKeys(t *testing.T, scale int) uint64 {
	file, err := knobe.Create(knobe.Draft{License: "MIT", Summary: strings.Repeat("a ", 1500*scale), Body: "Text."})
	if err != nil {
		t.Fatal(err)
	}
	data := testkit.Replace(t, file.Bytes(), "---\n", "---\n"+strings.Repeat("summary: x\n", 100*scale))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result := verify.Bytes(t.Context(), "a.knobe.md", data, verify.Policy{})
	runtime.ReadMemStats(&after)
	if last := result.Findings[len(result.Findings)-1]; last.Count != 100*scale {
		t.Fatalf("not every key was compared: %+v", result.Findings)
	}
	return after.TotalAlloc - before.TotalAlloc
}

func TestRepeatedFrontmatterKeysTakeLinearWork(t *testing.T) {
	if small, large := bytesToCheckRepeatedKeys(t, 1), bytesToCheckRepeatedKeys(t, 10); large > 15*small {
		t.Errorf("ten times the input took %d bytes, against %d", large, small)
	}
}
