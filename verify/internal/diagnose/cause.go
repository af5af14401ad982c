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
	right, _ := welch.Test([2][]float64{record.Groups[0].Values, record.Groups[1].Values})
	fewestFirst := []Cause{
		0, Swapped, OneSided, Student,
		Swapped | OneSided, Swapped | Student, OneSided | Student,
		Swapped | OneSided | Student,
	}
	// The degrees of freedom are often rounded to a whole number when nothing else is, so try that second.
	for _, wholeDF := range []bool{false, true} {
		places := lastPlaces(record.Declared, wholeDF)
		for _, cause := range fewestFirst {
			if cause.Has(OneSided) && record.Declared[welch.P].Value == 0 {
				continue // a p of 0 has no digits to show that it was halved
			}
			for _, outcome := range cause.outcomes(right) {
				switch compare(record.Declared, places, outcome.Figures()) {
				case sameInFull:
					return cause
				case sameIfRounded:
					return cause | Rounded
				}
			}
		}
	}
	return 0
}

// outcomes lists the results that someone who made these mistakes could have declared.
func (c Cause) outcomes(right welch.Result) []welch.Result {
	results := []welch.Result{right}
	if c.Has(Student) {
		results = varied(results, asStudent)
	}
	if c.Has(Swapped) {
		results = varied(results, asSwapped)
	}
	if c.Has(OneSided) {
		results = varied(results, asOneSided)
	}
	return results
}

// varied applies a mistake, which can be made in several ways, to each of some results.
func varied(results []welch.Result, mistake func(welch.Result) []welch.Result) []welch.Result {
	var all []welch.Result
	for _, result := range results {
		all = append(all, mistake(result)...)
	}
	return all
}

// asStudent gives Student's test in full, and also with Welch's interval, which may have been computed apart.
func asStudent(result welch.Result) []welch.Result {
	pooled, failure := welch.Pooled(result.Groups)
	if failure != welch.None {
		return nil
	}
	result.T = pooled.T
	result.DF = pooled.DF
	result.P = pooled.P
	return []welch.Result{pooled, result}
}

// asSwapped reverses the difference, with and without the groups' summaries.
func asSwapped(result welch.Result) []welch.Result {
	result.Estimate = -result.Estimate
	result.T = -result.T
	result.Lower, result.Upper = -result.Upper, -result.Lower
	withSummaries := result
	withSummaries.Groups = [2]welch.Summary{result.Groups[1], result.Groups[0]}
	return []welch.Result{result, withSummaries}
}

// asOneSided gives the p of each tail.
func asOneSided(result welch.Result) []welch.Result {
	result.P /= 2
	otherTail := result
	otherTail.P = 1 - result.P
	return []welch.Result{result, otherTail}
}

// A likeness says how well some figures match the declared ones.
type likeness int

const (
	different likeness = iota
	sameIfRounded
	sameInFull
)

// compare takes the value of the last digit of each declared figure, from lastPlaces.
func compare(declared []nomue.Figure, places, figures welch.Figures) likeness {
	found := sameInFull
	for i, value := range figures {
		gap := math.Abs(declared[i].Value - value)
		// The protocol's tolerance is partly absolute, so on its own it would let any mistake match tiny data.
		isRelativelyClose := gap <= exactTolerance*max(math.Abs(value), figures[welch.StandardError])
		if isRelativelyClose && welch.Quantities[i].Matches(declared[i].Value, value) {
			continue
		}
		// The slack lets a tie be rounded either way.
		slack := 1e-13 * math.Abs(value)
		isCount := i == welch.N1 || i == welch.N2
		if isCount || gap > places[i]/2+slack {
			return different
		}
		found = sameIfRounded
	}
	return found
}
