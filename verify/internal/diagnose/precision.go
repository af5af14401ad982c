package diagnose

import (
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
)

// fullDigits is more significant digits than anyone rounds to.
const fullDigits = 12

// lastPlaces returns the value of the last digit that each figure states.
//
// JSON writers drop trailing zeros, so a small whole number says little: 8 may be
// 8.00. It is given the precision of the Record's other rounded figures. With wholeDF,
// the degrees of freedom are exempt, since they are often rounded alone.
func lastPlaces(declared []nomue.Figure, wholeDF bool) (places welch.Figures) {
	const unknown = math.MinInt
	exponents, digits := make([]int, len(declared)), make([]int, len(declared))
	coarsest, anyFraction := unknown, false
	for i, figure := range declared {
		if exponents[i], digits[i] = lastDigit(figure.Text); exponents[i] < 0 {
			anyFraction = true
		}
		if exponents[i] < 0 && digits[i] < fullDigits {
			coarsest = max(coarsest, exponents[i])
		}
	}
	for i, exponent := range exponents {
		value := math.Abs(declared[i].Value)
		switch isSmallWhole := exponent >= 0 && (value < 10 || i == welch.DF); {
		case !isSmallWhole, i == welch.DF && wholeDF:
		case coarsest != unknown:
			exponent = coarsest
		case value == 0 && anyFraction:
			exponent = -3
		case anyFraction || i == welch.P:
			exponent = -1
		}
		places[i] = math.Pow10(exponent)
	}
	return places
}

// lastDigit returns the power of ten of a number's last significant digit, and how many it has.
func lastDigit(text string) (exponent, digits int) {
	mantissa, power, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(text, "-")), "e")
	whole, fraction, _ := strings.Cut(strings.TrimSuffix(mantissa, ".0"), ".") // Python writes 12 as 12.0
	exponent, _ = strconv.Atoi(power)
	exponent, digits = exponent-len(fraction), len(strings.TrimLeft(whole+fraction, "0"))
	if fraction == "" && digits > 2 {
		// 12300 may be three digits of 12345.
		significant := max(len(strings.TrimRight(whole, "0")), 2)
		exponent, digits = exponent+digits-significant, significant
	}
	return exponent, digits
}
