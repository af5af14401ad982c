// Package welch computes the two-sided Welch t-test twice over: by the binary64
// procedure that decides a nomue verdict, and in exact arithmetic.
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

// The failures, after None.
const (
	None Failure = iota
	NotFinite
	ZeroStandardError
	TSquaredOverflow
	NoCriticalValue
	PUnderflow
)

// Test runs the verdict procedure on two groups of at least two values each.
//
// Every product in this file is wrapped in float64(), which forbids the compiler
// to fuse it with an addition: a fused result differs in its last bit.
func Test(groups [2][]float64) (Result, Failure) {
	r := Result{Groups: [2]Summary{summarize(groups[0]), summarize(groups[1])}}
	n1, n2 := float64(r.Groups[0].N), float64(r.Groups[1].N)
	a, b := r.Groups[0].Variance/n1, r.Groups[1].Variance/n2
	r.Estimate = r.Groups[0].Mean - r.Groups[1].Mean
	r.StandardError = math.Sqrt(a + b)
	r.T = r.Estimate / r.StandardError
	r.DF = float64((a+b)*(a+b)) / (float64(a*a)/(n1-1) + float64(b*b)/(n2-1))
	failure := r.infer()
	if failure == None && r.endpointCancels() {
		return newExactTest(groups).roundPrecisely()
	}
	return r, failure
}

// Pooled runs Student's equal-variance test, which a Record may report by mistake.
func Pooled(groups [2]Summary) (Result, Failure) {
	n1, n2 := float64(groups[0].N), float64(groups[1].N)
	r := Result{Groups: groups, Estimate: groups[0].Mean - groups[1].Mean, DF: n1 + n2 - 2}
	variance := (float64((n1-1)*groups[0].Variance) + float64((n2-1)*groups[1].Variance)) / r.DF
	r.StandardError = math.Sqrt(variance * (1/n1 + 1/n2))
	r.T = r.Estimate / r.StandardError
	return r, r.infer()
}

// infer fills in p and the interval. The order of its tests is the protocol's.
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
	if r.Critical = student.critical(); !finite(r.Critical) {
		return NoCriticalValue
	}
	halfWidth := float64(r.Critical * r.StandardError)
	if r.Lower, r.Upper = r.Estimate-halfWidth, r.Estimate+halfWidth; !finite(r.Lower, r.Upper) {
		return NotFinite
	}
	if r.P = student.twoSided(r.T); r.P < 0x1p-1022 {
		return PUnderflow
	}
	return None
}

// endpointCancels reports whether rounding could move an endpoint past its tolerance.
func (r *Result) endpointCancels() bool {
	return min(math.Abs(r.Lower), math.Abs(r.Upper)) < 1e-4*max(math.Abs(r.Estimate), r.Critical*r.StandardError)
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
	return Summary{len(values), mean, squares.value() / (n - 1)}
}

// A compensatedSum is Kahan-Neumaier summation.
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
