package study

import (
	"math"
	"regexp"
	"strconv"
	"sync"
)

func warnOfHiddenRows(rows []*row, found *problems) {
	for _, r := range rows {
		if r.hidden {
			found.add(hiddenRow, place{line: r.line})
		}
	}
}

// missingCodeForm matches the numbers that are often entered for "no answer", "refused" and the like:
// 9, -1, -7 to -9, 77, 88, 97 to 99, and longer ones such as -999, 9998 and 999.9.
var missingCodeForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(9|-[1789]|-?(9+[6-9]|88+|77+|66+6|9+\.9+))$`)
})

// warnOfMissingCodes reports values that both look like a code and lie far from the others.
func warnOfMissingCodes(observations []observation, found *problems) {
	var suspects []cell
	var others moments
	for _, o := range observations {
		switch {
		case !o.outcome.exists():
		case missingCodeForm().MatchString(strconv.FormatFloat(o.outcome.value, 'f', -1, 64)):
			suspects = append(suspects, o.outcome)
		default:
			others.add(o.outcome.value)
		}
	}
	for _, suspect := range suspects {
		if isOutlyingCode(suspect.value, others) {
			found.add(missingCode, suspect.place)
		}
	}
}

func isOutlyingCode(code float64, others moments) bool {
	// A single digit is an ordinary value too, so it takes more values to make it stand out.
	isOneDigit := math.Abs(code) < 10
	if others.n < 2 || isOneDigit && others.n < 5 {
		return false
	}
	if code < 0 && !isOneDigit && others.min >= 0 {
		return true
	}
	const farInDeviations = 2.5
	distance := max(others.min-code, code-others.max)
	return distance > farInDeviations*others.deviation()
}
