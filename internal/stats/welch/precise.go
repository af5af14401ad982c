package welch

import "math/big"

// precision is in bits: about 57 digits, of which a critical value keeps over 45.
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
// step doubles its correct digits.
func refineCritical(df *big.Float, start float64) *big.Float {
	half := number(0.5)
	a := mul(df, half)
	inverseBeta := mul(gammaRatio(a), gammaRatio(half)) // Γ(1)/Γ(½) is 1/√π
	q := number(start)
	for range 2 {
		q2 := mul(q, q)
		x, y := quo(df, add(df, q2)), quo(q2, add(df, q2))
		front := mul(mul(power(x, a), sqrt(y)), inverseBeta)
		var p *big.Float
		if y.Cmp(half) <= 0 {
			p = sub(number(1), mul(front, betaSeries(half, a, y)))
		} else {
			p = mul(front, betaSeries(a, half, x))
		}
		slope := quo(mul(number(2), front), q)
		q = add(q, quo(sub(p, quo(number(1), number(20))), slope))
	}
	return q
}

// series sums terms from 1, each the last times ratio(n), until they no longer count.
func series(ratio func(n float64) *big.Float) *big.Float {
	sum, term := number(1), number(1)
	for n := 0.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-precision; n++ {
		sum.Add(sum, term.Mul(term, ratio(n)))
	}
	return sum
}

// betaSeries returns I_x(a, b) divided by x^a (1−x)^b / B(a, b).
func betaSeries(a, b, x *big.Float) *big.Float {
	total := add(a, b)
	return quo(series(func(n float64) *big.Float { return quo(mul(plus(total, n), x), plus(a, n+1)) }), a)
}

// gammaRatio returns Γ(a+½)/Γ(a). By Gauss's theorem that is √(a / ₂F₁(−½, −½; a; 1)),
// whose series is quick once the recurrence has raised a.
func gammaRatio(a *big.Float) *big.Float {
	factor := number(1)
	for ; a.Cmp(number(200)) < 0; a = plus(a, 1) {
		factor = quo(mul(factor, a), plus(a, 0.5))
	}
	gauss := series(func(n float64) *big.Float { return quo(number((n-0.5)*(n-0.5)), mul(plus(a, n), number(n+1))) })
	return mul(factor, sqrt(quo(a, gauss)))
}

// power returns x^a for x in (0, 1) and a result that is not tiny.
func power(x, a *big.Float) *big.Float {
	// Square roots bring x near 1, where log x = 2 atanh((x−1)/(x+1)) converges quickly.
	const roots = 4
	for range roots {
		x = sqrt(x)
	}
	u := quo(plus(x, -1), plus(x, 1))
	u2 := mul(u, u)
	atanh := mul(u, series(func(n float64) *big.Float { return quo(mul(u2, number(2*n+1)), number(2*n+3)) }))
	exponent := mul(mul(a, atanh), number(-2<<roots))
	return quo(number(1), series(func(n float64) *big.Float { return quo(exponent, number(n+1)) }))
}
