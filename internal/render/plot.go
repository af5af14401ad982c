package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/nomue"
)

// maxDots is how many of a group's values are drawn. Beyond it, evenly spaced ranks stand for them.
const maxDots = 200

// A plot shows a Record's two groups, its two intervals and its figures.
// Each field that ends in X is a place across the plot, as a percentage.
type plot struct {
	Outcome                     string
	Groups                      [2]plotGroup
	Thinned                     bool
	ValueTicks, DifferenceTicks []tick
	Intervals                   [2]plotInterval
	ZeroX                       float64
	figureTables
}

type plotGroup struct {
	Label    string
	N        int
	Mean, SD string
	// LowX and HighX are one standard deviation from the mean.
	MeanX, LowX, HighX float64
	Dots               []dot
}

// A dot's Y is in pixels.
type dot struct{ X, Y float64 }

type plotInterval struct {
	Name, Range               string
	LowerX, EstimateX, UpperX float64
}

// newPlot takes the indexes of the declared figures that exact arithmetic does not give.
func newPlot(record *nomue.Record, inexact []int) *plot {
	test, _ := welch.Test([2][]float64{record.Groups[0].Values, record.Groups[1].Values})
	var declared welch.Figures
	for i, figure := range record.Declared {
		declared[i] = figure.Value
	}
	rounding := roundingFor(test.StandardError)
	p := &plot{Outcome: printable.Cut(record.Outcome, maxFieldLength)}
	p.drawGroups(record, test.Groups, rounding)
	p.drawIntervals(declared, test.Figures(), rounding)
	p.figureTables = newFigureTables(record, declared, test.Figures(), inexact)
	return p
}

func (p *plot) drawGroups(record *nomue.Record, summaries [2]welch.Summary, rounding rounding) {
	shown := slices.Concat(record.Groups[0].Values, record.Groups[1].Values)
	for _, summary := range summaries {
		sd := math.Sqrt(summary.Variance)
		shown = append(shown, summary.Mean-sd, summary.Mean+sd)
	}
	values := newAxis(shown)
	p.ValueTicks = values.ticks()

	for i, group := range record.Groups {
		mean := summaries[i].Mean
		sd := math.Sqrt(summaries[i].Variance)
		p.Groups[i] = plotGroup{
			Label: printable.Cut(group.Label, 100),
			N:     len(group.Values),
			Mean:  rounding.measure(mean),
			SD:    rounding.measure(sd),
			MeanX: values.x(mean),
			LowX:  values.x(mean - sd),
			HighX: values.x(mean + sd),
			Dots:  dotsFor(group.Values, values),
		}
		p.Thinned = p.Thinned || len(group.Values) > maxDots
	}
}

// dotsFor takes at least two values, as every group of a Record has.
func dotsFor(values []float64, across axis) []dot {
	// Neighbours in rank get different heights, so that equal values do not hide each other.
	heights := []float64{22, 12, 27, 17, 32}
	sorted := slices.Sorted(slices.Values(values))
	dots := make([]dot, min(len(sorted), maxDots))
	for i := range dots {
		rank := i * (len(sorted) - 1) / (len(dots) - 1)
		dots[i] = dot{X: across.x(sorted[rank]), Y: heights[i%len(heights)]}
	}
	return dots
}

func (p *plot) drawIntervals(declared, recomputed welch.Figures, rounding rounding) {
	differences := newAxis([]float64{
		0, declared[welch.Lower], declared[welch.Estimate], declared[welch.Upper],
		recomputed[welch.Lower], recomputed[welch.Upper],
	})
	p.DifferenceTicks = differences.ticks()
	p.ZeroX = differences.x(0)

	interval := func(name string, figures welch.Figures) plotInterval {
		estimate, lower, upper := figures[welch.Estimate], figures[welch.Lower], figures[welch.Upper]
		return plotInterval{
			Name: name,
			Range: fmt.Sprintf("%s (%s to %s)",
				rounding.measure(estimate), rounding.measure(lower), rounding.measure(upper)),
			LowerX:    differences.x(lower),
			EstimateX: differences.x(estimate),
			UpperX:    differences.x(upper),
		}
	}
	p.Intervals = [2]plotInterval{interval("Declared", declared), interval("Recomputed", recomputed)}
}
