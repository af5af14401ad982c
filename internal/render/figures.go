package render

import (
	"math"
	"slices"
	"strconv"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/nomue"
)

// figureTables set a Record's declared figures beside the recomputed ones.
type figureTables struct {
	// RoundedFigures are the test's results, and FullFigures are every figure with all its digits.
	RoundedFigures, FullFigures []figureRow
	// RoundingHidesMismatch means that some figure is wrong in a way that only FullFigures show.
	RoundingHidesMismatch bool
}

type figureRow struct {
	Name, Declared, Recomputed string
	// Inexact is a figure that the protocol accepts, and exact arithmetic does not give.
	Differs, Inexact bool
}

func newFigureTables(record *nomue.Record, declared, recomputed welch.Figures, inexact []int) (tables figureTables) {
	rounding := roundingFor(recomputed[welch.StandardError])
	for i, quantity := range welch.Quantities {
		full := figureRow{
			Name:       figureName(i),
			Declared:   strictjson.FormatNumber(declared[i]),
			Recomputed: strictjson.FormatNumber(recomputed[i]),
			Differs:    !quantity.Matches(declared[i], recomputed[i]),
			Inexact:    slices.Contains(inexact, i),
		}
		isOfAGroup := quantity.Group >= 0
		if isOfAGroup {
			full.Name += ", " + printable.Cut(record.Groups[quantity.Group].Label, 40)
		}
		tables.FullFigures = append(tables.FullFigures, full)

		rounded := full
		rounded.Declared = rounding.figure(i, declared[i])
		rounded.Recomputed = rounding.figure(i, recomputed[i])
		if !isOfAGroup {
			tables.RoundedFigures = append(tables.RoundedFigures, rounded)
		}
		if (full.Differs || full.Inexact) && (isOfAGroup || rounded.Declared == rounded.Recomputed) {
			tables.RoundingHidesMismatch = true
		}
	}
	return tables
}

func figureName(figure int) string {
	return [...]string{
		"n", "Mean", "Variance", "n", "Mean", "Variance",
		"Difference", "Standard error", "95% interval, lower", "95% interval, upper", "t", "Degrees of freedom", "p",
	}[figure]
}

// A rounding shows figures to as many decimals as the study can support.
type rounding struct {
	// decimals gives the standard error two significant digits. It is negative if that is 100 or more.
	decimals int
}

func roundingFor(standardError float64) rounding {
	return rounding{decimals: 1 - int(math.Floor(math.Log10(standardError)))}
}

func (r rounding) figure(figure int, value float64) string {
	switch figure {
	case welch.T:
		return rounding{decimals: 2}.measure(value)
	case welch.DF:
		return rounding{decimals: 1}.measure(value)
	case welch.P:
		return roundedP(value)
	}
	return r.measure(value)
}

// measure rounds a figure that is in the unit of the observations.
func (r rounding) measure(value float64) string {
	if r.decimals <= 8 && math.Abs(value) < 1e15 {
		return strconv.FormatFloat(value, 'f', max(r.decimals, 0), 64)
	}
	// A very small or very large figure gets an exponent, with as many digits as the decimals would have given.
	digits := 2
	if value != 0 {
		digits = r.decimals + 1 + int(math.Floor(math.Log10(math.Abs(value))))
	}
	return strconv.FormatFloat(value, 'g', min(max(digits, 2), 17), 64)
}

// roundedP gives two significant digits, or more where rounding would reach 0.05 and so hide which side p is on.
func roundedP(p float64) string {
	for digits := 2; ; digits++ {
		text := strconv.FormatFloat(p, 'g', digits, 64)
		if text != "0.05" || p == 0.05 {
			return text
		}
	}
}
