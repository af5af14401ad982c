package apa

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	// usualDecimals is what APA style asks for in everything but p.
	usualDecimals = 2
	// mostDigits is how many significant digits it takes to tell any two binary64 values apart.
	mostDigits = 17
)

// A scale says how to write the figures that are in the outcome's unit.
type scale struct {
	// lastPlace is the power of ten of the last digit: -2 for hundredths.
	lastPlace    int
	isScientific bool
}

// scaleFor shows the standard error to at least two digits, since that is how well the means are known.
func scaleFor(standardError float64) scale {
	// Between these powers of ten, a figure is short enough without an exponent.
	const smallestPlain, largestPlain = -5, 8
	power := powerOfTen(standardError)
	switch {
	case power < smallestPlain || power > largestPlain:
		return scale{lastPlace: power - 2, isScientific: true}
	case standardError >= 100:
		return scale{lastPlace: 0}
	}
	return scale{lastPlace: min(power-1, -usualDecimals)}
}

// powerOfTen returns the place of the first digit of x, which must not be 0.
func powerOfTen(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)))) }

func (s scale) format(x float64) string {
	if !s.isScientific {
		return withDecimals(x, -s.lastPlace)
	}
	if x == 0 {
		return "0"
	}
	return withExponent(x, powerOfTen(x)-s.lastPlace)
}

// formatNonzero adds digits to a figure that would round to 0. An interval that ends
// in 0.00 would hide whether it includes 0, and a deviation of 0.00 that the values vary.
func (s scale) formatNonzero(x float64) string {
	const mostExtraDecimals = 4
	if s.isScientific || x == 0 || !isZero(s.format(x)) {
		return s.format(x)
	}
	firstDigit := powerOfTen(x)
	if s.lastPlace-firstDigit > mostExtraDecimals {
		return withExponent(x, 1)
	}
	return withDecimals(x, -firstDigit)
}

func isZero(figure string) bool { return strings.Trim(figure, "-0.") == "" }

// withDecimals never writes -0.00.
func withDecimals(x float64, decimals int) string {
	figure := strconv.FormatFloat(x, 'f', decimals, 64)
	if isZero(figure) {
		return strings.TrimPrefix(figure, "-")
	}
	return figure
}

// withExponent writes a figure such as 1.53e-9, with at least one decimal.
func withExponent(x float64, decimals int) string {
	decimals = min(max(decimals, 1), mostDigits-1)
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', decimals, 64), "e")
	power, _ := strconv.Atoi(exponent) // this drops the plus sign and the leading zero
	return fmt.Sprintf("%se%d", mantissa, power)
}

func formatT(t float64) string {
	const largestPlain = 1e9
	if math.Abs(t) >= largestPlain {
		return withExponent(t, usualDecimals)
	}
	return withDecimals(t, usualDecimals)
}

func formatDF(df float64) string { return strings.TrimSuffix(withDecimals(df, usualDecimals), ".00") }

// formatP returns p with its sign of comparison, such as "= .005". It has three decimals and no
// leading zero. Next to .05, it has as many more as it takes to show which side p is on.
func formatP(p float64) string {
	decimals := 3
	switch {
	case p < 0.001:
		return "< .001"
	case withDecimals(p, decimals) == "1.000":
		return "> .999"
	}
	for p != significanceLevel && roundsTo(significanceLevel, p, decimals) {
		decimals++
	}
	return "= " + strings.TrimPrefix(withDecimals(p, decimals), "0")
}

func roundsTo(target, x float64, decimals int) bool {
	rounded, _ := strconv.ParseFloat(withDecimals(x, decimals), 64)
	return rounded == target
}
