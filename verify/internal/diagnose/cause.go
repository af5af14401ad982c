package diagnose

import (
	"math"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/nomue"
)

// A Cause is a set of mistakes. The zero Cause explains nothing.
type Cause uint8

// The mistakes.
const (
	// Swapped is the second mean minus the first.
	Swapped Cause = 1 << iota
	OneSided
	// Student is the equal-variance test.
	Student
	Rounded
)

// Has reports whether the cause includes a mistake.
func (c Cause) Has(mistake Cause) bool { return c&mistake != 0 }

// Explain returns the fewest mistakes under which recomputing gives every declared
// figure, to the precision at which it is written.
func Explain(record *nomue.Record) Cause {
	test, _ := welch.Test([2][]float64{record.Groups[0].Values, record.Groups[1].Values})
	for _, wholeDF := range []bool{false, true} {
		places := lastPlaces(record.Declared, wholeDF)
		for _, cause := range []Cause{0, Swapped, OneSided, Student, Swapped | OneSided, Swapped | Student, OneSided | Student, Swapped | OneSided | Student} {
			if cause.Has(OneSided) && record.Declared[welch.P].Value == 0 {
				continue // a p of 0 has no digits to show that it was halved
			}
			for _, outcome := range cause.outcomes(test) {
				if reproduced, rounded := reproduces(record.Declared, places, outcome.Figures()); reproduced && rounded {
					return cause | Rounded
				} else if reproduced {
					return cause
				}
			}
		}
	}
	return 0
}

// outcomes lists the results that someone who made these mistakes could have declared.
func (c Cause) outcomes(right welch.Result) []welch.Result {
	results := []welch.Result{right}
	vary := func(mistake Cause, ways func(r welch.Result) []welch.Result) {
		if c.Has(mistake) {
			var varied []welch.Result
			for _, r := range results {
				varied = append(varied, ways(r)...)
			}
			results = varied
		}
	}
	vary(Student, func(r welch.Result) []welch.Result {
		pooled, failure := welch.Pooled(r.Groups)
		if failure != welch.None {
			return nil
		}
		r.T, r.DF, r.P = pooled.T, pooled.DF, pooled.P // the interval may have been computed apart
		return []welch.Result{pooled, r}
	})
	vary(Swapped, func(r welch.Result) []welch.Result {
		r.Estimate, r.T, r.Lower, r.Upper = -r.Estimate, -r.T, -r.Upper, -r.Lower
		withSummaries := r
		withSummaries.Groups = [2]welch.Summary{r.Groups[1], r.Groups[0]}
		return []welch.Result{r, withSummaries}
	})
	vary(OneSided, func(r welch.Result) []welch.Result {
		otherTail := r
		r.P, otherTail.P = r.P/2, 1-r.P/2
		return []welch.Result{r, otherTail}
	})
	return results
}

func reproduces(declared []nomue.Figure, places, figures welch.Figures) (reproduced, rounded bool) {
	for i, value := range figures {
		// An absolute tolerance would let any hypothesis match tiny data.
		gap := math.Abs(declared[i].Value - value)
		if welch.Quantities[i].Matches(declared[i].Value, value) && gap <= exactTolerance*max(math.Abs(value), figures[welch.StandardError]) {
			continue
		}
		// The slack lets a tie be rounded either way.
		if i == welch.N1 || i == welch.N2 || gap > places[i]/2+1e-13*math.Abs(value) {
			return false, false
		}
		rounded = true
	}
	return true, rounded
}
