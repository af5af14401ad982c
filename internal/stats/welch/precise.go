package welch

import "math/big"

// precision is in bits. It is about 57 decimal digits, and a critical value is right to more than 45 of them.
const precision = 192

func newFloat() *big.Float                    { return new(big.Float).SetPrec(precision) }
func number(x float64) *big.Float             { return newFloat().SetFloat64(x) }
func add(x, y *big.Float) *big.Float          { return newFloat().Add(x, y) }
func sub(x, y *big.Float) *big.Float          { return newFloat().Sub(x, y) }
func mul(x, y *big.Float) *big.Float          { return newFloat().Mul(x, y) }
func quo(x, y *big.Float) *big.Float          { return newFloat().Quo(x, y) }
func sqrt(x *big.Float) *big.Float            { return newFloat().Sqrt(x) }
func plus(x *big.Float, y float64) *big.Float { return add(x, number(y)) }

func rounded(x *big.Float) float64 {
	nearest, _ := x.Float64()
	return nearest
}

// refineCritical takes a binary64 0.975 quantile to full precision. Each Newton
// step doubles its correct digits, so two are enough.
func refineCritical(df *big.Float, start float64) *big.Float {
	half := number(0.5)
	a := mul(df, half)
	// 1/B(a, ½) is Γ(a+½)/Γ(a) times 1/√π, and 1/√π is Γ(1)/Γ(½).
	inverseBeta := mul(gammaRatio(a), gammaRatio(half))
	wantedP := quo(number(1), number(20))
	q := number(start)
	for range 2 {
		q2 := mul(q, q)
		x := quo(df, add(df, q2))
		y := quo(q2, add(df, q2))
		factor := mul(mul(power(x, a), sqrt(y)), inverseBeta)
		// Use whichever of the two series has an argument of at most ½, and so converges quickly.
		var p *big.Float
		if y.Cmp(half) <= 0 {
			p = sub(number(1), mul(factor, betaSeries(half, a, y)))
		} else {
			p = mul(factor, betaSeries(a, half, x))
		}
		slope := quo(mul(number(2), factor), q)
		q = add(q, quo(sub(p, wantedP), slope))
	}
	return q
}

// series sums a series whose first term is 1, and whose term n+1 is term n times ratio(n).
// It stops when a term is too small to change the sum.
func series(ratio func(n float64) *big.Float) *big.Float {
	sum := number(1)
	term := number(1)
	for n := 0.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-precision; n++ {
		term.Mul(term, ratio(n))
		sum.Add(sum, term)
	}
	return sum
}

// betaSeries returns I_x(a, b) divided by x^a (1−x)^b / B(a, b).
func betaSeries(a, b, x *big.Float) *big.Float {
	total := add(a, b)
	sum := series(func(n float64) *big.Float {
		return quo(mul(plus(total, n), x), plus(a, n+1))
	})
	return quo(sum, a)
}

// gammaRatio returns Γ(a+½)/Γ(a). By Gauss's theorem that is √(a / ₂F₁(−½, −½; a; 1)).
func gammaRatio(a *big.Float) *big.Float {
	// The series is quick only for a large a, so first raise a by Γ(x+1) = x·Γ(x).
	factor := number(1)
	for a.Cmp(number(200)) < 0 {
		factor = quo(mul(factor, a), plus(a, 0.5))
		a = plus(a, 1)
	}
	hypergeometric := series(func(n float64) *big.Float {
		return quo(number((n-0.5)*(n-0.5)), mul(plus(a, n), number(n+1)))
	})
	return mul(factor, sqrt(quo(a, hypergeometric)))
}

// power returns x^a. x must lie between 0 and 1, and the result must not be tiny.
func power(x, a *big.Float) *big.Float {
	// Square roots bring x near 1, where the series of log x = 2·atanh((x−1)/(x+1)) converges quickly.
	const roots = 4
	for range roots {
		x = sqrt(x)
	}
	u := quo(plus(x, -1), plus(x, 1))
	u2 := mul(u, u)
	atanh := mul(u, series(func(n float64) *big.Float {
		return quo(mul(u2, number(2*n+1)), number(2*n+3))
	}))
	// Sum exp(−a·log x), whose terms are all positive, and invert it. Each root halved the logarithm.
	exponent := mul(mul(a, atanh), number(-2*(1<<roots)))
	inverse := series(func(n float64) *big.Float { return quo(exponent, number(n+1)) })
	return quo(number(1), inverse)
}
