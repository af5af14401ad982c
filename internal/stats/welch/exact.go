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
	var test exactTest
	var sums [2]*big.Int
	var varianceOfMean, dfTerm [2]*big.Float
	for i, values := range groups {
		n := len(values)
		sum, sumOfSquares := powerSums(values, unit)
		// The variance is (n·Σx² − (Σx)²) / (n·(n−1)).
		spread := new(big.Int).Sub(times(sumOfSquares, n), new(big.Int).Mul(sum, sum))
		sums[i] = sum
		test.n[i] = n
		test.mean[i] = scaledRatio(sum, unit, n)
		test.variance[i] = scaledRatio(spread, 2*unit, n*(n-1))
		varianceOfMean[i] = quo(test.variance[i], number(float64(n)))
		dfTerm[i] = quo(mul(varianceOfMean[i], varianceOfMean[i]), number(float64(n-1)))
	}
	// The difference of the means is (n₂·Σx₁ − n₁·Σx₂) / (n₁·n₂).
	difference := new(big.Int).Sub(times(sums[0], test.n[1]), times(sums[1], test.n[0]))
	test.estimate = scaledRatio(difference, unit, test.n[0]*test.n[1])

	total := add(varianceOfMean[0], varianceOfMean[1])
	test.standardError = sqrt(total)
	if total.Sign() > 0 {
		test.df = quo(mul(total, total), add(dfTerm[0], dfTerm[1]))
	}
	return test
}

func times(x *big.Int, n int) *big.Int { return new(big.Int).Mul(x, big.NewInt(int64(n))) }

// scaledRatio returns numerator · 2^exponent / denominator.
func scaledRatio(numerator *big.Int, exponent, denominator int) *big.Float {
	x := newFloat().SetInt(numerator)
	x.SetMantExp(x, exponent)
	return quo(x, number(float64(denominator)))
}

// split writes x, which must not be 0, as odd · 2^exponent.
func split(x float64) (odd int64, exponent int) {
	fraction, exponent := math.Frexp(x)
	whole := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(whole))
	return whole >> zeros, exponent - 53 + zeros
}

// commonUnit returns an exponent such that every value is a whole multiple of 2^exponent.
func commonUnit(groups [2][]float64) int {
	unit := 0
	for _, values := range groups {
		for _, x := range values {
			if x != 0 {
				_, exponent := split(x)
				unit = min(unit, exponent)
			}
		}
	}
	return unit
}

// powerSums returns Σx as a multiple of 2^unit, and Σx² as a multiple of 2^(2·unit).
func powerSums(values []float64, unit int) (sum, sumOfSquares *big.Int) {
	sum = new(big.Int)
	sumOfSquares = new(big.Int)
	var mantissa, square, term big.Int // reused, so that the loop does not allocate
	for _, x := range values {
		if x == 0 {
			continue
		}
		odd, exponent := split(x)
		shift := uint(exponent - unit)
		mantissa.SetInt64(odd)
		sum.Add(sum, term.Lsh(&mantissa, shift))
		square.Mul(&mantissa, &mantissa)
		sumOfSquares.Add(sumOfSquares, term.Lsh(&square, 2*shift))
	}
	return sum, sumOfSquares
}

// round rounds each exact figure once. From those it finds p and the interval in binary64.
func (e exactTest) round() (Result, Failure) {
	r := Result{Estimate: rounded(e.estimate), StandardError: rounded(e.standardError)}
	for i := range r.Groups {
		r.Groups[i] = Summary{N: e.n[i], Mean: rounded(e.mean[i]), Variance: rounded(e.variance[i])}
	}
	if e.df != nil {
		r.T = rounded(quo(e.estimate, e.standardError))
		r.DF = rounded(e.df)
	}
	failure := r.infer()
	return r, failure
}

// roundPrecisely is like round, but finds the critical value and the interval at full precision too.
func (e exactTest) roundPrecisely() (Result, Failure) {
	r, failure := e.round()
	if failure != None {
		return r, failure
	}
	critical := refineCritical(e.df, r.Critical)
	halfWidth := mul(critical, e.standardError)
	r.Critical = rounded(critical)
	r.Lower = rounded(sub(e.estimate, halfWidth))
	r.Upper = rounded(add(e.estimate, halfWidth))
	return r, None
}
