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

// lastPlaces returns the value of the last digit that each figure states: 0.01 for 3.44.
//
// JSON writers drop trailing zeros, so a small whole number says little: 8 may be 8.00.
// Such a number is given the precision of the Record's other rounded figures. With wholeDF,
// degrees of freedom that are a whole number are taken to be rounded to one.
func lastPlaces(declared []nomue.Figure, wholeDF bool) (places welch.Figures) {
	style := roundingOf(declared)
	for i, figure := range declared {
		exponent, _ := lastDigit(figure.Text)
		mayHaveLostZeros := exponent >= 0 && math.Abs(figure.Value) < 10
		if i == welch.DF {
			mayHaveLostZeros = exponent >= 0 && !wholeDF
		}
		switch {
		case !mayHaveLostZeros:
		case style.anyRounded:
			exponent = style.coarsest
		case style.anyFraction && figure.Value == 0:
			exponent = -3
		case style.anyFraction || i == welch.P:
			exponent = -1
		}
		places[i] = math.Pow10(exponent)
	}
	return places
}

// A rounding describes the figures of a Record that have a fractional part.
type rounding struct {
	anyFraction, anyRounded bool
	// coarsest is the power of ten of the last digit, in the rounded figure that has the fewest decimals.
	coarsest int
}

func roundingOf(declared []nomue.Figure) rounding {
	style := rounding{coarsest: math.MinInt}
	for _, figure := range declared {
		exponent, digits := lastDigit(figure.Text)
		if exponent >= 0 {
			continue
		}
		style.anyFraction = true
		if digits < fullDigits {
			style.anyRounded = true
			style.coarsest = max(style.coarsest, exponent)
		}
	}
	return style
}

// lastDigit returns the power of ten of a number's last significant digit, and how many it has.
func lastDigit(text string) (exponent, digits int) {
	mantissa, power, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(text, "-")), "e")
	whole, fraction, _ := strings.Cut(strings.TrimSuffix(mantissa, ".0"), ".") // Python writes 12 as 12.0
	exponent, _ = strconv.Atoi(power)
	exponent -= len(fraction)
	digits = len(strings.TrimLeft(whole+fraction, "0"))
	if fraction == "" && digits > 2 {
		// 12300 may be three digits of 12345.
		significant := max(len(strings.TrimRight(whole, "0")), 2)
		exponent += digits - significant
		digits = significant
	}
	return exponent, digits
}
