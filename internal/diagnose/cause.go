package diagnose

import (
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/welch"
	"github.com/assay/assay/nomue"
)

// A Cause is a set of mistakes. The zero Cause explains nothing.
type Cause uint8

// The mistakes.
const (
	// Swapped is the second mean minus the first.
	Swapped Cause = 1 << iota
	OneSided
	// Student is the equal-variance test.
	Student
	Rounded
)

// Has reports whether the cause includes a mistake.
func (c Cause) Has(mistake Cause) bool { return c&mistake != 0 }

// Explain returns the fewest mistakes under which recomputing gives every declared
// figure, to the precision at which it is written.
func Explain(record *nomue.Record) Cause {
	test, _ := welch.Test([2][]float64{record.Groups[0].Values, record.Groups[1].Values})
	for _, cause := range []Cause{0, Swapped, OneSided, Student, Swapped | OneSided, Swapped | Student, OneSided | Student, Swapped | OneSided | Student} {
		for _, figures := range cause.outcomes(test) {
			if reproduced, rounded := reproduces(record.Declared, figures); reproduced && rounded {
				return cause | Rounded
			} else if reproduced {
				return cause
			}
		}
	}
	return 0
}

// outcomes lists the figures that someone who made these mistakes could have declared.
func (c Cause) outcomes(test welch.Result) []welch.Figures {
	if c.Has(Student) {
		var failure welch.Failure
		if test, failure = welch.Pooled(test.Groups); failure != welch.None {
			return nil
		}
	}
	tests := []welch.Result{test}
	if c.Has(Swapped) {
		test.Estimate, test.T, test.Lower, test.Upper = -test.Estimate, -test.T, -test.Upper, -test.Lower
		withSummaries := test
		withSummaries.Groups = [2]welch.Summary{test.Groups[1], test.Groups[0]}
		tests = []welch.Result{test, withSummaries}
	}
	var outcomes []welch.Figures
	for _, test := range tests {
		tails := []float64{test.P}
		if c.Has(OneSided) {
			tails = []float64{test.P / 2, 1 - test.P/2}
		}
		for _, test.P = range tails {
			outcomes = append(outcomes, test.Figures())
		}
	}
	return outcomes
}

func reproduces(declared []nomue.Figure, figures welch.Figures) (reproduced, rounded bool) {
	for i, value := range figures {
		// An absolute tolerance would let any hypothesis match tiny data.
		gap := math.Abs(declared[i].Value - value)
		if welch.Quantities[i].Matches(declared[i].Value, value) && gap <= exactTolerance*max(math.Abs(value), figures[welch.StandardError]) {
			continue
		}
		if i == welch.N1 || i == welch.N2 || gap > lastPlace(declared[i], i == welch.P)/2*(1+1e-9) {
			return false, false
		}
		rounded = true
	}
	return true, rounded
}

// lastPlace returns the value of the last digit that a figure states.
func lastPlace(figure nomue.Figure, isProbability bool) float64 {
	mantissa, power, _ := strings.Cut(strings.ToLower(figure.Text), "e")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	exponent, _ := strconv.Atoi(power)
	exponent -= len(fraction)
	if significant := strings.TrimRight(whole, "0"); fraction == "" && len(whole) > 2 {
		exponent += len(whole) - max(len(significant), 2) // 12300 may be three digits of 12345
	}
	// JSON writers drop trailing zeros, and nobody rounds a p-value, or to 0, more coarsely than this.
	if figure.Value == 0 || isProbability {
		exponent = min(exponent, -2)
	}
	return math.Pow10(exponent)
}
