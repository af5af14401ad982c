package diagnose

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
)

var trial = [2][]float64{{20.1, 22.4, 19.3, 23.9, 21.7}, {18.2, 21.9, 14.1, 20.4, 17.7, 22.6, 15.3, 19.8}}

// declaring returns a Record of the groups that declares a result, each figure written in the format.
func declaring(t *testing.T, groups [2][]float64, result welch.Result, format string) *nomue.Record {
	t.Helper()
	record := &nomue.Record{}
	record.Groups[0].Values = groups[0]
	record.Groups[1].Values = groups[1]
	for _, figure := range result.Figures() {
		text := fmt.Sprintf(format, figure)
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		record.Declared = append(record.Declared, nomue.Figure{Value: value, Text: text})
	}
	return record
}

func TestExplainNamesTheFewestMistakesThatGiveEveryFigure(t *testing.T) {
	right, _ := welch.Test(trial)
	student, _ := welch.Pooled(right.Groups)
	swapped, _ := welch.Test([2][]float64{trial[1], trial[0]})
	scaleP := func(result welch.Result, factor float64) welch.Result {
		result.P *= factor
		return result
	}
	for name, c := range map[string]struct {
		declared welch.Result
		format   string
		want     Cause
	}{
		"right":                  {right, "%v", 0},
		"rounded":                {right, "%.3f", Rounded},
		"Student's test":         {student, "%v", Student},
		"swapped":                {swapped, "%v", Swapped},
		"one-sided":              {scaleP(right, 0.5), "%v", OneSided},
		"three at once":          {scaleP(student, 0.5), "%.4f", Student | OneSided | Rounded},
		"a p that is just wrong": {scaleP(right, 0.4), "%v", 0},
		"rounded and wrong":      {scaleP(student, 0.4), "%.4f", 0},
	} {
		if got := Explain(declaring(t, trial, c.declared, c.format)); got != c.want {
			t.Errorf("%s: got %04b, want %04b", name, got, c.want)
		}
	}
}

func TestLastDigit(t *testing.T) {
	for text, want := range map[string][2]int{
		"3.44": {-2, 3}, "-0.0050": {-4, 2}, "12": {0, 2}, "12.0": {0, 2}, "12300": {2, 3}, "1.5E-7": {-8, 2},
	} {
		if exponent, digits := lastDigit(text); [2]int{exponent, digits} != want {
			t.Errorf("%s: got 10^%d and %d digits, want %v", text, exponent, digits, want)
		}
	}
}

func TestExactly(t *testing.T) {
	right, _ := welch.Test(trial)
	opinion := Exactly(declaring(t, trial, right, "%v"))
	if !opinion.Available || !opinion.Right || opinion.Differing != nil {
		t.Errorf("the right figures: got %+v", opinion)
	}

	wrongSign := right
	wrongSign.Estimate = -right.Estimate
	opinion = Exactly(declaring(t, trial, wrongSign, "%v"))
	if opinion.Right || !opinion.SignDiffers || !slices.Equal(opinion.Differing, []int{welch.Estimate}) {
		t.Errorf("the wrong sign: got %+v", opinion)
	}

	wrongSide := right
	wrongSide.P = 0.049
	if opinion = Exactly(declaring(t, trial, wrongSide, "%v")); !opinion.SignificanceDiffers {
		t.Errorf("a p of 0.049 for %v: got %+v", right.P, opinion)
	}

	constant := [2][]float64{{0.1, 0.1, 0.1}, {0.7, 0.7, 0.7}}
	if opinion = Exactly(declaring(t, constant, right, "%v")); !opinion.NoVariation {
		t.Errorf("values that do not vary: got %+v", opinion)
	}
}
