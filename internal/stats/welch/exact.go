package welch

import (
	"math"
	"math/big"
	"math/bits"
)

// Exact treats each value as the rational number that it is, and rounds only the results.
func Exact(groups [2][]float64) (Result, Failure) {
	test := newExactTest(groups)
	r, failure := test.round()
	if failure == None && r.endpointCancels() {
		return test.roundPrecisely()
	}
	return r, failure
}

// An exactTest holds a test's figures to 192 bits. Every subtraction that could
// cancel is done before that, in integers.
type exactTest struct {
	n                       [2]int
	mean, variance          [2]*big.Float
	estimate, standardError *big.Float
	df                      *big.Float // nil if the standard error is 0
}

func newExactTest(groups [2][]float64) exactTest {
	unit := commonUnit(groups)
	scaled := func(numerator *big.Int, power, denominator int) *big.Float {
		x := newFloat().SetInt(numerator)
		return quo(x.SetMantExp(x, power), number(float64(denominator)))
	}
	var test exactTest
	var sums, counts [2]*big.Int
	var shares, dfTerms [2]*big.Float
	for i, values := range groups {
		n := len(values)
		sum, squares := powerSums(values, unit)
		sums[i], counts[i], test.n[i] = sum, big.NewInt(int64(n)), n
		spread := squares.Sub(squares.Mul(squares, counts[i]), new(big.Int).Mul(sum, sum))
		test.mean[i], test.variance[i] = scaled(sum, unit, n), scaled(spread, 2*unit, n*(n-1))
		shares[i] = quo(test.variance[i], number(float64(n)))
		dfTerms[i] = quo(mul(shares[i], shares[i]), number(float64(n-1)))
	}
	difference := sums[0].Sub(sums[0].Mul(sums[0], counts[1]), sums[1].Mul(sums[1], counts[0]))
	test.estimate = scaled(difference, unit, test.n[0]*test.n[1])
	total := add(shares[0], shares[1])
	if test.standardError = sqrt(total); total.Sign() > 0 {
		test.df = quo(mul(total, total), add(dfTerms[0], dfTerms[1]))
	}
	return test
}

// split returns the odd integer and the power of two whose product is x, which is not 0.
func split(x float64) (odd int64, power int) {
	fraction, exponent := math.Frexp(x)
	whole := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(whole))
	return whole >> zeros, exponent - 53 + zeros
}

// commonUnit returns a power of two of which every value is a multiple.
func commonUnit(groups [2][]float64) int {
	unit := 0
	for _, values := range groups {
		for _, x := range values {
			if x != 0 {
				_, power := split(x)
				unit = min(unit, power)
			}
		}
	}
	return unit
}

// powerSums returns Σx and Σx² in units of 2^unit and its square.
func powerSums(values []float64, unit int) (sum, squares *big.Int) {
	sum, squares = new(big.Int), new(big.Int)
	var small, square, shifted big.Int
	for _, x := range values {
		if x != 0 {
			odd, power := split(x)
			small.SetInt64(odd)
			sum.Add(sum, shifted.Lsh(&small, uint(power-unit)))
			squares.Add(squares, shifted.Lsh(square.Mul(&small, &small), uint(2*(power-unit))))
		}
	}
	return sum, squares
}

// round rounds each figure once, and infers the rest in binary64.
func (e exactTest) round() (Result, Failure) {
	r := Result{Estimate: rounded(e.estimate), StandardError: rounded(e.standardError)}
	for i := range r.Groups {
		r.Groups[i] = Summary{e.n[i], rounded(e.mean[i]), rounded(e.variance[i])}
	}
	if e.df != nil {
		r.T, r.DF = rounded(quo(e.estimate, e.standardError)), rounded(e.df)
	}
	failure := r.infer()
	return r, failure
}

// roundPrecisely also carries the critical value and the interval beyond binary64.
func (e exactTest) roundPrecisely() (Result, Failure) {
	r, failure := e.round()
	if failure == None {
		critical := refineCritical(e.df, r.Critical)
		halfWidth := mul(critical, e.standardError)
		r.Critical = rounded(critical)
		r.Lower, r.Upper = rounded(sub(e.estimate, halfWidth)), rounded(add(e.estimate, halfWidth))
	}
	return r, failure
}
