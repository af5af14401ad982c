package render

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/nomue"
)

// The plots' drawing area, in the units of their viewBox.
const plotLeft, plotRight = 40, 600

// maxDots is how many of a group's values are drawn. Beyond it, evenly spaced ranks stand for them.
const maxDots = 200

// A plot shows a Record's two groups, its two intervals and its figures.
type plot struct {
	Outcome                     string
	Groups                      [2]plotGroup
	Thinned                     bool
	ValueTicks, DifferenceTicks []tick
	Intervals                   [2]plotInterval
	Zero                        float64
	Figures                     []figureRow
}

type plotGroup struct {
	Label, Short string
	N            int
	Y, Mean      float64
	Dots         []dot
}

type dot struct{ X, Y float64 }

type tick struct {
	X     float64
	Label string
}

type plotInterval struct {
	Name, Range            string
	Y                      float64
	Lower, Estimate, Upper float64
}

type figureRow struct {
	Name, Declared, Recomputed string
	Differs, Inexact           bool
}

func newPlot(study *nomue.Record, inexact []int) *plot {
	p := &plot{Outcome: study.Outcome}
	test, _ := welch.Test([2][]float64{study.Groups[0].Values, study.Groups[1].Values})
	recomputed := test.Figures()
	var declared welch.Figures
	names := [...]string{"n", "Mean", "Variance", "n", "Mean", "Variance", "Difference", "Standard error", "95% interval, lower", "95% interval, upper", "t", "Degrees of freedom", "p"}
	for i, quantity := range welch.Quantities {
		if declared[i] = study.Declared[i].Value; quantity.Group >= 0 {
			names[i] += ", " + printable.Cut(study.Groups[quantity.Group].Label, 40)
		}
		p.Figures = append(p.Figures, figureRow{names[i], strictjson.FormatNumber(declared[i]), strictjson.FormatNumber(recomputed[i]), !quantity.Matches(declared[i], recomputed[i]), slices.Contains(inexact, i)})
	}

	values := newAxis(slices.Concat(study.Groups[0].Values, study.Groups[1].Values))
	for i, group := range study.Groups {
		g := plotGroup{Label: group.Label, Short: printable.Cut(group.Label, 60), N: len(group.Values), Y: 46 + 66*float64(i), Mean: values.x(test.Groups[i].Mean)}
		sorted, count := slices.Sorted(slices.Values(group.Values)), min(len(group.Values), maxDots)
		for j := range count {
			// Neighbours in rank get different heights, so that ties stay visible.
			g.Dots = append(g.Dots, dot{values.x(sorted[j*(len(sorted)-1)/(count-1)]), float64((j*3+2)%5-2) * 5})
		}
		p.Groups[i], p.Thinned = g, p.Thinned || count < len(sorted)
	}

	differences := newAxis([]float64{0, declared[welch.Lower], declared[welch.Estimate], declared[welch.Upper], recomputed[welch.Lower], recomputed[welch.Upper]})
	for i, f := range []welch.Figures{declared, recomputed} {
		p.Intervals[i] = plotInterval{
			Name: []string{"Declared", "Recomputed"}[i], Range: fmt.Sprintf("%.4g (%.4g to %.4g), p = %.3g", f[welch.Estimate], f[welch.Lower], f[welch.Upper], f[welch.P]),
			Y: 40 + 50*float64(i), Lower: differences.x(f[welch.Lower]), Estimate: differences.x(f[welch.Estimate]), Upper: differences.x(f[welch.Upper]),
		}
	}
	p.ValueTicks, p.DifferenceTicks, p.Zero = values.ticks(), differences.ticks(), differences.x(0)
	return p
}

// An axis maps a range onto the drawing area. It works in halves, which cannot overflow.
type axis struct{ low, high float64 }

func newAxis(values []float64) axis { return axis{slices.Min(values), slices.Max(values)} }

func (a axis) x(value float64) float64 {
	share := 0.5
	if span := a.high/2 - a.low/2; span > 0 {
		share = (value/2 - a.low/2) / span
	}
	return math.Round(10*(plotLeft+(plotRight-plotLeft)*(0.04+0.92*share))) / 10
}

// ticks returns round values in the range, or just its ends if those would need many digits.
func (a axis) ticks() (ticks []tick) {
	rough, size := (a.high/2-a.low/2)/3, max(math.Abs(a.low), math.Abs(a.high))
	if rough < 1e-300 || size > 1e5*rough {
		return []tick{{a.x(a.low), strictjson.FormatNumber(a.low)}, {a.x(a.high), strictjson.FormatNumber(a.high)}}
	}
	step := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough {
			step *= factor
		}
	}
	for n := int(math.Ceil(a.low / step)); float64(n)*step <= a.high; n++ {
		value := float64(n) * step
		ticks = append(ticks, tick{a.x(value), strconv.FormatFloat(value, 'g', 8, 64)})
	}
	return ticks
}
