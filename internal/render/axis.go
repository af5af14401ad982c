package render

import (
	"math"
	"slices"
	"strconv"

	"github.com/assay/assay/internal/format/strictjson"
)

// An axis maps a range of values across a plot. It halves values before it subtracts them, so that nothing overflows.
type axis struct{ low, high float64 }

// A tick is a labelled place on an axis. Anchor says which part of the label stands there, as SVG words it.
type tick struct {
	X             float64
	Label, Anchor string
}

func newAxis(values []float64) axis { return axis{slices.Min(values), slices.Max(values)} }

func (a axis) halfSpan() float64 { return a.high/2 - a.low/2 }

// x returns a value's place as a percentage of the plot's width.
func (a axis) x(value float64) float64 {
	const margin = 5
	share := 0.5
	if a.halfSpan() > 0 {
		share = (value/2 - a.low/2) / a.halfSpan()
	}
	percent := margin + (100-2*margin)*share
	return math.Round(percent*10) / 10
}

// ticks returns a few round values in the range, or just its ends if those would need many digits.
func (a axis) ticks() []tick {
	roughStep := a.halfSpan() / 2.5
	size := max(math.Abs(a.low), math.Abs(a.high))
	if roughStep < 1e-300 || size > 1e5*roughStep {
		return []tick{
			{a.x(a.low), strictjson.FormatNumber(a.low), "start"},
			{a.x(a.high), strictjson.FormatNumber(a.high), "end"},
		}
	}
	step := roundUpStep(roughStep)
	var ticks []tick
	for n := int(math.Ceil(a.low / step)); float64(n)*step <= a.high; n++ {
		value := float64(n) * step
		ticks = append(ticks, tick{a.x(value), strconv.FormatFloat(value, 'g', 8, 64), "middle"})
	}
	return ticks
}

// roundUpStep returns the next 1, 2 or 5 times a power of ten.
func roundUpStep(rough float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= rough {
			return factor * power
		}
	}
	return 10 * power
}
