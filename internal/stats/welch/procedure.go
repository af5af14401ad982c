// Package welch computes the two-sided Welch t-test in two ways. [Test] is the binary64
// procedure that decides a nomue verdict, and [Exact] uses exact arithmetic.
package welch

import "math"

// A Summary describes one group.
type Summary struct {
	N              int
	Mean, Variance float64
}

// A Result holds every figure of a test of the first mean minus the second.
type Result struct {
	Groups        [2]Summary
	Estimate      float64
	StandardError float64
	T, DF, P      float64
	// Critical is the 0.975 quantile behind the 95% interval from Lower to Upper.
	Critical, Lower, Upper float64
}

// A Failure says why a [Result] is incomplete.
type Failure int

// The values of a [Failure].
const (
	None              Failure = iota // the result is complete
	NotFinite                        // a figure is outside the range of binary64
	ZeroStandardError                // neither group varies
	TSquaredOverflow                 // t is too large to square
	NoCriticalValue                  // the search for the quantile did not converge
	PUnderflow                       // p is below the smallest normal binary64 value
)

const smallestNormal = 0x1p-1022

// Test runs the verdict procedure on two groups of at least two values each. It works in
// binary64, except that it recomputes everything exactly if an interval endpoint is near 0.
func Test(groups [2][]float64) (Result, Failure) {
	r, failure := inBinary64(groups)
	if failure == None && r.endpointCancels() {
		return newExactTest(groups).roundPrecisely()
	}
	return r, failure
}

// inBinary64 rounds after every operation, grouped as the protocol writes them.
//
// Every product in this file is wrapped in float64(). That forbids the compiler
// to fuse it with an addition, which would change the last bit of the result.
func inBinary64(groups [2][]float64) (Result, Failure) {
	r := Result{Groups: [2]Summary{summarize(groups[0]), summarize(groups[1])}}
	n1, n2 := float64(r.Groups[0].N), float64(r.Groups[1].N)
	a, b := r.Groups[0].Variance/n1, r.Groups[1].Variance/n2 // the variances of the two means
	r.Estimate = r.Groups[0].Mean - r.Groups[1].Mean
	r.StandardError = math.Sqrt(a + b)
	r.T = r.Estimate / r.StandardError
	r.DF = float64((a+b)*(a+b)) / (float64(a*a)/(n1-1) + float64(b*b)/(n2-1))
	failure := r.infer()
	return r, failure
}

// Pooled runs Student's equal-variance test, which a Record may report by mistake.
func Pooled(groups [2]Summary) (Result, Failure) {
	n1, n2 := float64(groups[0].N), float64(groups[1].N)
	r := Result{Groups: groups, Estimate: groups[0].Mean - groups[1].Mean, DF: n1 + n2 - 2}
	variance := (float64((n1-1)*groups[0].Variance) + float64((n2-1)*groups[1].Variance)) / r.DF
	r.StandardError = math.Sqrt(variance * (1/n1 + 1/n2))
	r.T = r.Estimate / r.StandardError
	failure := r.infer()
	return r, failure
}

// infer fills in p and the interval. It looks for failures in the protocol's order.
func (r *Result) infer() Failure {
	switch {
	case !finite(r.Groups[0].Mean, r.Groups[0].Variance, r.Groups[1].Mean, r.Groups[1].Variance):
		return NotFinite
	case r.StandardError == 0:
		return ZeroStandardError
	case !finite(r.StandardError, r.Estimate, r.T, r.DF) || r.DF <= 0:
		return NotFinite
	case !finite(r.T * r.T):
		return TSquaredOverflow
	}
	student := newStudent(r.DF)
	r.Critical = student.critical()
	if !finite(r.Critical) {
		return NoCriticalValue
	}
	halfWidth := float64(r.Critical * r.StandardError)
	r.Lower = r.Estimate - halfWidth
	r.Upper = r.Estimate + halfWidth
	if !finite(r.Lower, r.Upper) {
		return NotFinite
	}
	r.P = student.twoSided(r.T)
	if r.P < smallestNormal {
		return PUnderflow
	}
	return None
}

// endpointCancels reports whether an endpoint is so near 0 that rounding could move it past its tolerance.
func (r *Result) endpointCancels() bool {
	nearestEndpoint := min(math.Abs(r.Lower), math.Abs(r.Upper))
	scale := max(math.Abs(r.Estimate), r.Critical*r.StandardError)
	return nearestEndpoint < 1e-4*scale
}

func summarize(values []float64) Summary {
	n := float64(len(values))
	var total, squares compensatedSum
	for _, x := range values {
		total.add(x)
	}
	mean := total.value() / n
	for _, x := range values {
		squares.add(float64((x - mean) * (x - mean)))
	}
	return Summary{N: len(values), Mean: mean, Variance: squares.value() / (n - 1)}
}

// A compensatedSum is Kahan-Neumaier summation: it keeps the rounding error of each addition.
type compensatedSum struct{ sum, correction float64 }

func (s *compensatedSum) add(x float64) {
	next := s.sum + x
	if math.Abs(s.sum) >= math.Abs(x) {
		s.correction += (s.sum - next) + x
	} else {
		s.correction += (x - next) + s.sum
	}
	s.sum = next
}

func (s *compensatedSum) value() float64 { return s.sum + s.correction }

func finite(values ...float64) bool {
	for _, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return true
}
