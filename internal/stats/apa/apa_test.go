package apa

import (
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/internal/stats/welch"
)

// sentenceOf reports two groups whose values are multiplied by a factor.
func sentenceOf(t *testing.T, first, second []float64, factor float64) string {
	t.Helper()
	var groups [2][]float64
	for i, values := range [2][]float64{first, second} {
		for _, value := range values {
			groups[i] = append(groups[i], value*factor)
		}
	}
	test, failure := welch.Test(groups)
	if failure != welch.None {
		t.Fatal(failure)
	}
	return Sentence([2]string{"old\ndrug", "2"}, "sleep", test)
}

// These are Student's sleep data. R gives t = -1.8608, df = 17.776, p = 0.07939, and -3.3654832 to 0.2054832.
var (
	firstDrug  = []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	secondDrug = []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
)

func TestOnlyASignificantTestClaimsADifference(t *testing.T) {
	const want = "old drug (M = 0.75, SD = 1.79, n = 10) and Group 2 (M = 2.33, SD = 2.00, n = 10) " +
		"did not differ significantly in sleep, with a difference of -1.58, 95% CI [-3.37, 0.21], " +
		"Welch's t(17.78) = -1.86, p = .079."
	if got := sentenceOf(t, firstDrug, secondDrug, 1); got != want {
		t.Errorf("got %s", got)
	}
	const wantEnd = " differed in sleep by 4.00, 95% CI [1.73, 6.27], Welch's t(4) = 4.90, p = .008."
	if got := sentenceOf(t, []float64{5, 6, 7}, []float64{1, 2, 3}, 1); !strings.HasSuffix(got, wantEnd) {
		t.Errorf("got %s", got)
	}
}

func TestDecimalsSuitTheData(t *testing.T) {
	for factor, want := range map[float64]string{
		1e-12: "-1.580e-12, 95% CI [-3.365e-12, 2.05e-13]",
		1e-3:  "-0.00158, 95% CI [-0.00337, 0.00021]",
		10:    "-15.80, 95% CI [-33.65, 2.05]",
		1e4:   "-15800, 95% CI [-33655, 2055]",
		1e20:  "-1.580e20, 95% CI [-3.365e20, 2.05e19]",
	} {
		if got := sentenceOf(t, firstDrug, secondDrug, factor); !strings.Contains(got, want) {
			t.Errorf("times %g: got %s, want %s", factor, got, want)
		}
	}
}

func TestFiguresNearZero(t *testing.T) {
	hundredths := scale{lastPlace: -2}
	for x, want := range map[float64]string{0: "0.00", 0.004: "0.004", -0.00031: "-0.0003", 2.5e-11: "2.5e-11"} {
		if got := hundredths.formatNonzero(x); got != want {
			t.Errorf("%g: got %s, want %s", x, got, want)
		}
	}
	if got := formatT(-0.001); got != "0.00" {
		t.Errorf("a t near 0 is %s", got)
	}
}

func TestPStaysOnItsSide(t *testing.T) {
	for p, want := range map[float64]string{
		1e-30:                   "< .001",
		0.00099:                 "< .001",
		0.001:                   "= .001",
		0.0494:                  "= .049",
		0.0496:                  "= .0496",
		0.049996:                "= .049996",
		math.Nextafter(0.05, 0): "= .049999999999999996",
		0.05:                    "= .050",
		0.0503:                  "= .0503",
		0.9994:                  "= .999",
		1:                       "> .999",
	} {
		if got := formatP(p); got != want {
			t.Errorf("%v: got %s, want %s", p, got, want)
		}
	}
}
