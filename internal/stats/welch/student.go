package welch

import "math"

// A student is Student's t distribution with a fixed number of degrees of freedom.
type student struct {
	df          float64
	inverseBeta float64 // 1 / B(df/2, 1/2)
}

func newStudent(df float64) student {
	return student{df: df, inverseBeta: halfStepGammaRatio(df/2) / math.SqrtPi}
}

// halfStepGammaRatio returns Γ(a+½)/Γ(a). For a large a it uses the asymptotic
// series, because subtracting two log-gammas would lose digits.
func halfStepGammaRatio(a float64) float64 {
	if a < 30 {
		return math.Gamma(a+0.5) / math.Gamma(a)
	}
	u := 1 / (a * a)
	return math.Sqrt(a) * math.Exp((-1./8+u*(1./192+u*(-1./640+u*17./14336)))/a)
}

// twoSided returns P(|T| ≥ |t|). That is the incomplete beta function I_x(df/2, 1/2) at x = df/(df+t²).
func (s student) twoSided(t float64) float64 {
	a := s.df / 2
	t2 := t * t
	x := s.df / (s.df + t2)
	y := t2 / (s.df + t2) // this is 1−x, but subtracting would lose a small t
	xToA := math.Exp(-a * math.Log1p(t2/s.df))
	if t2 <= min(3, s.df) {
		return 1 - 2*math.Sqrt(y)*s.inverseBeta*centralSeries(a, y)*xToA
	}
	// xToA comes last, so that nothing underflows before the result does.
	return math.Sqrt(y) * s.inverseBeta / tailFraction(a, x, y) * xToA
}

// centralSeries sums the hypergeometric series of I_y(1/2, a), for y ≤ 1/2.
func centralSeries(a, y float64) float64 {
	sum, term := 1.0, 1.0
	for n := 0.0; term > 1e-17*sum; n++ {
		term *= (a + 0.5 + n) / (1.5 + n) * y
		sum += term
	}
	return sum
}

// tailFraction evaluates the continued fraction of I_x(a, 1/2) by Lentz's method.
// It uses the form of DiDonato and Morris, which keeps its digits when x is near 1.
func tailFraction(a, x, y float64) float64 {
	const b = 0.5
	lambda := a*y - b*x + 1
	value := a * lambda / (a + 1)
	// c and d are the ratios of successive numerators and of successive denominators.
	c := value
	d := 0.0
	for m := 1.0; m < 1000; m++ {
		below := a + 2*m - 1
		shared := m * (b - m) * x / below
		numerator := (a + m - 1) * (a + b + m - 1) * x * shared / below
		denominator := m + shared + (a+m)*(lambda+m*(1+y))/(below+2)
		c = denominator + numerator/c
		d = 1 / (denominator + numerator*d)
		value *= c * d
		if math.Abs(c*d-1) < 3e-16 {
			break
		}
	}
	return value
}

// density returns the probability density at t.
func (s student) density(t float64) float64 {
	return s.inverseBeta / math.Sqrt(s.df) * math.Exp(-(s.df+1)/2*math.Log1p(t*t/s.df))
}

// critical returns the 0.975 quantile, or NaN if it cannot be found.
//
// It starts from the Cornish-Fisher approximation, which lies below the quantile.
// The tail is convex, so Newton's method then never overshoots.
func (s student) critical() float64 {
	const z = 1.959963984540054 // the normal distribution's 0.975 quantile
	q := z + ((z*z*z+z)/4+(5*z*z*z*z*z+16*z*z*z+3*z)/96/s.df)/s.df
	for range 100 {
		step := (s.twoSided(q) - 0.05) / (2 * s.density(q))
		q += step
		if math.Abs(step) < 1e-9*q {
			return q
		}
	}
	return math.NaN()
}
