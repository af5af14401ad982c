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

func TestAVisibleConditionMustBeTheSealedOne(t *testing.T) {
	file, err := knobe.Create(knobe.Draft{License: "MIT", Body: "Text.", ExtraFields: []byte(
		`{"use_conditions": {"ask": "Zoë", "days": 30}, "ext-review": "true", "noai": true}`)})
	if err != nil {
		t.Fatal(err)
	}
	for shown, want := range map[string]verify.Gate{
		"use_conditions: {days: 30, ask: Zoë}":               verify.Pass,
		"Use Conditions:\n  ask: Zoe\u0308\n  days: '30'":    verify.Pass,
		"use_conditions: {days: 30, ask: ZoÃ«}":              verify.Pass,
		"use_conditions: {days: 31, ask: Zoë}":               verify.Fail,
		"use_conditions: {ask: Zoë}":                         verify.Fail,
		"use_conditions: {days: 30, ask: Zoë, also: this}":   verify.Fail,
		"use_conditions: none":                               verify.Fail,
		"other: &a {days: 31, ask: Zoë}\nuse_conditions: *a": verify.Fail,
		"ext-review: true":                                   verify.Pass,
		"ext-review: false":                                  verify.Fail,
		"noai: true":                                         verify.Pass,
		"noai: false":                                        verify.Fail,
	} {
		data := testkit.Replace(t, file.Bytes(), "---\n", "---\n"+shown+"\n")
		if result := verify.Bytes(t.Context(), "a.md", data, verify.Policy{}); result.Gate != want {
			t.Errorf("%q: got %s, want %s; %+v", shown, result.Gate, want, result.Findings)
		}
		if verdict := knobe.Verify(data).Verdict; verdict.String() != file.Verdict.String() {
			t.Errorf("%q: the protocol's verdict became %s", shown, verdict)
		}
	}
}
