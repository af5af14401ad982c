package verify_test

import (
	"slices"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

func TestARecordWithMissingOutcomesFailsWithANoteOnItsArithmetic(t *testing.T) {
	record, err := nomue.Create(nomue.Study{
		Independent: true, MissingOutcomes: true, UnitType: "unit", Outcome: "y",
		Groups: [2]nomue.Group{
			{ID: "a", Label: "A", Values: []float64{1, 2, 4.25}},
			{ID: "b", Label: "B", Values: []float64{5, 7, 8}},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	protocol := nomue.Verify(record)
	if protocol.ExitCode() != 2 || protocol.Record != nil || protocol.Report.Recomputation().Outcome != "" {
		t.Errorf("the protocol's verdict is %s", protocol.Artifact())
	}

	for name, test := range map[string]struct {
		record []byte
		want   []verify.Code
	}{
		"as made": {record, []verify.Code{verify.CodeInadmissible, verify.CodeArithmeticHolds}},
		"with a changed value": {
			testkit.Replace(t, record, `"outcome_value": 4.25`, `"outcome_value": 4.5`),
			[]verify.Code{verify.CodeDigestMismatch, verify.CodeInadmissible, verify.CodeArithmeticFails},
		},
		"paired as well": {
			testkit.Replace(t, record, `"pairing": "none"`, `"pairing": "present"`),
			[]verify.Code{verify.CodeDigestMismatch, verify.CodeInadmissible, verify.CodeInadmissible},
		},
	} {
		result := verify.Bytes(t.Context(), "record.json", test.record, verify.Policy{})
		var got []verify.Code
		for _, finding := range result.Findings {
			got = append(got, finding.Code)
		}
		if result.Gate != verify.Fail || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %s with %v, want %v", name, result.Gate, got, test.want)
		}
	}
}
