package welch

import "math"

// A Quantity is one of the figures that a Record declares, with its tolerance.
type Quantity struct {
	Name string
	// Group is 0 or 1 for a group's summary, and -1 otherwise.
	Group int
	// A declared value may be off by the larger of these two tolerances.
	absolute, relative float64
}

// The indexes of [Quantities] and of [Figures].
const (
	N1 = iota
	Mean1
	Variance1
	N2
	Mean2
	Variance2
	Estimate
	StandardError
	Lower
	Upper
	T
	DF
	P
	figureCount
)

// Quantities are in the order in which the protocol compares them.
var Quantities = [figureCount]Quantity{
	N1:            {"n", 0, 0, 0},
	Mean1:         {"mean", 0, 1e-12, 1e-12},
	Variance1:     {"sample_variance", 0, 1e-12, 1e-12},
	N2:            {"n", 1, 0, 0},
	Mean2:         {"mean", 1, 1e-12, 1e-12},
	Variance2:     {"sample_variance", 1, 1e-12, 1e-12},
	Estimate:      {"estimate", -1, 1e-12, 1e-12},
	StandardError: {"standard_error", -1, 1e-12, 1e-12},
	Lower:         {"ci_lower", -1, 1e-12, 1e-10},
	Upper:         {"ci_upper", -1, 1e-12, 1e-10},
	T:             {"test_statistic", -1, 1e-12, 1e-12},
	DF:            {"degrees_of_freedom", -1, 1e-12, 1e-12},
	P:             {"p_value", -1, 0, 1e-10},
}

// Matches reports whether two values of the quantity agree within its tolerance.
func (q Quantity) Matches(declared, recomputed float64) bool {
	magnitude := max(math.Abs(declared), math.Abs(recomputed))
	tolerance := max(q.absolute, q.relative*magnitude)
	return finite(recomputed) && math.Abs(declared-recomputed) <= tolerance
}

// Figures holds a value for each of [Quantities].
type Figures [figureCount]float64

// Figures lists the result. A negative zero becomes 0, because a Record may not hold one.
func (r Result) Figures() Figures {
	first, second := r.Groups[0], r.Groups[1]
	figures := Figures{
		float64(first.N), first.Mean, first.Variance, float64(second.N), second.Mean, second.Variance,
		r.Estimate, r.StandardError, r.Lower, r.Upper, r.T, r.DF, r.P,
	}
	for i, x := range figures {
		if x == 0 {
			figures[i] = 0
		}
	}
	return figures
}
