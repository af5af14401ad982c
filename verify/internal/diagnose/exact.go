// Package diagnose looks past a Record's verdict: at what exact arithmetic gives
// for its observations, and at which common mistake would explain its figures.
package diagnose

import (
	"cmp"
	"math"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
)

// exactTolerance is relative to each figure's scale.
const exactTolerance = 1e-6

// A SecondOpinion compares a Record's declared figures with exact arithmetic.
type SecondOpinion struct {
	// Available is false if even the exact figures are beyond binary64.
	Available bool
	Exact     welch.Figures
	// Differing lists the indexes of the declared figures that are materially off.
	Differing []int
	// Right means that every declared figure is the exact one, within the protocol's tolerance.
	Right bool
	// Each of these overturns the declared conclusion.
	NoVariation, SignDiffers, SignificanceDiffers bool
}

// Exactly recomputes a Record without rounding.
func Exactly(record *nomue.Record) SecondOpinion {
	result, failure := welch.Exact([2][]float64{record.Groups[0].Values, record.Groups[1].Values})
	switch failure {
	case welch.ZeroStandardError:
		return SecondOpinion{Available: true, NoVariation: true, Differing: []int{welch.StandardError}}
	case welch.None, welch.PUnderflow: // the figures are there, even if p is too small for binary64
	default:
		return SecondOpinion{}
	}
	o := SecondOpinion{Available: true, Exact: result.Figures(), Right: true}
	for i, exact := range o.Exact {
		declared := record.Declared[i].Value
		differs := math.Abs(declared-exact) > exactTolerance*scaleOf(i, result)
		if differs {
			o.Differing = append(o.Differing, i)
		}
		o.Right = o.Right && !differs && welch.Quantities[i].Matches(declared, exact)
		// The sign of an effect that is zero but for noise means nothing.
		if differs && (i == welch.Estimate || i == welch.T) && cmp.Compare(declared, 0) != cmp.Compare(exact, 0) {
			o.SignDiffers = true
		}
	}
	o.SignificanceDiffers = len(o.Differing) > 0 && OppositeSides(record.Declared[welch.P].Value, result.P)
	return o
}

// scaleOf returns the size against which an error in one figure is judged. For a figure that
// may be near 0, its own size would make rounding noise look large.
func scaleOf(figure int, exact welch.Result) float64 {
	size := math.Abs(exact.Figures()[figure])
	switch figure {
	case welch.Mean1, welch.Mean2, welch.Estimate, welch.Lower, welch.Upper:
		return exact.StandardError
	case welch.T:
		return max(1, size)
	}
	return size
}

// OppositeSides reports whether just one of two p-values is significant at 0.05.
func OppositeSides(p, q float64) bool { return (p <= 0.05) != (q <= 0.05) }
