package verify_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

func TestANoteSaysWhenTheReferenceDisagrees(t *testing.T) {
	for _, test := range []struct {
		second []float64
		noted  bool
	}{
		{[]float64{10002.09, 10001.57, 10000.68}, true}, // the upper endpoint is -0.00003
		{[]float64{10002.09, 10001.57, 10000.78}, false},
	} {
		record, err := nomue.Create(nomue.Study{Independent: true, UnitType: "unit", Outcome: "y", Groups: [2]nomue.Group{
			{ID: "a", Label: "A", Values: []float64{9999.43, 10000.18, 10000.35}},
			{ID: "b", Label: "B", Values: test.second},
		}})
		if err != nil {
			t.Fatal(err)
		}
		findings := verify.Bytes(t.Context(), "record.json", record, verify.Policy{}).Findings
		noted := slices.ContainsFunc(findings, func(f verify.Finding) bool {
			return f.Code == verify.CodeReferenceDisagrees && f.Severity == verify.Note &&
				strings.Contains(f.Message, "expect it to fail")
		})
		if noted != test.noted {
			t.Errorf("%v: got %+v", test.second, findings)
		}
	}
}
