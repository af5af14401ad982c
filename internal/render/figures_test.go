package render

import (
	"math"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/verify"
)

func TestFiguresAreRoundedToWhatTheStudySupports(t *testing.T) {
	for _, c := range []struct {
		standardError, value float64
		want                 string
	}{
		{0.69, 2.3749, "2.37"},
		{5.2, 103.46, "103.5"},
		{520, 103456.7, "103457"},
		{0.00069, 1000.123456, "1000.12346"},
		{6.9e-13, 2.3749e-12, "2.37e-12"},
		{6.9e20, 2.3749e21, "2.37e+21"},
		{6.9e-13, 0, "0"},
	} {
		if got := roundingFor(c.standardError).measure(c.value); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestARoundedPNeverHidesItsSide(t *testing.T) {
	for p, want := range map[float64]string{
		0.004508: "0.0045", 0.0504: "0.0504", 0.049996: "0.049996", 0.05: "0.05", 1.23e-19: "1.2e-19", 0: "0",
	} {
		if got := roundedP(p); got != want {
			t.Errorf("%v: got %s, want %s", p, got, want)
		}
	}
}

func TestAMismatchThatRoundingHidesOpensTheFullFigures(t *testing.T) {
	record := verify.Bytes(t.Context(), "r.json", testkit.Example(t, "seedlings.json"), verify.Policy{}).Content.Record
	if newPlot(record, nil).RoundingHidesMismatch {
		t.Error("the right figures")
	}
	record.Declared[len(record.Declared)-1].Value *= 1.000001
	if !newPlot(record, nil).RoundingHidesMismatch {
		t.Error("a p that is wrong in its seventh digit")
	}
}

func TestAnAxisHoldsAnyRange(t *testing.T) {
	for _, values := range [][]float64{{1, 1}, {-1.7e308, 1.7e308}, {1e9, 1e9 + 1}, {0, 5e-324}, {-0.3, 12}} {
		across := newAxis(values)
		ticks := across.ticks()
		if len(ticks) < 2 || len(ticks) > 6 {
			t.Errorf("%v: got %v", values, ticks)
		}
		for _, tick := range ticks {
			if math.IsNaN(tick.X) || tick.X < 0 || tick.X > 100 {
				t.Errorf("%v: got %v", values, tick)
			}
		}
	}
}
