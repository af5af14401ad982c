package welch

import "testing"

func TestTheProceduresDisagreeOnlyWhenRoundingMovesAFigure(t *testing.T) {
	nearZero := [2][]float64{{9999.43, 10000.18, 10000.35}, {10002.09, 10001.57, 10000.68}}
	tested, _ := Test(nearZero)
	plain, _ := inBinary64(nearZero)
	if got, found := FindDisagreement(nearZero, tested.Figures()); !found || got.Binary64Passes {
		t.Errorf("declaring the recomputed figures: got %+v, %v", got, found)
	}
	if got, found := FindDisagreement(nearZero, plain.Figures()); !found || !got.Binary64Passes {
		t.Errorf("declaring the binary64 figures: got %+v, %v", got, found)
	}

	withoutOffset := [2][]float64{{-0.57, 0.18, 0.35}, {2.09, 1.57, 0.68}}
	if plain, _ := inBinary64(withoutOffset); !plain.endpointCancels() {
		t.Fatal("without the offset, the endpoint should still be near 0")
	}
	for name, groups := range map[string][2][]float64{
		"without the offset": withoutOffset,
		"far from 0":         {{9999.43, 10000.18, 10000.35}, {10012.09, 10011.57, 10010.68}},
	} {
		tested, _ := Test(groups)
		if got, found := FindDisagreement(groups, tested.Figures()); found {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
