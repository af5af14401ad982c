package study

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/table"
)

func warnOfHiddenRows(rows []*row, found *problems) {
	for _, r := range rows {
		if r.hidden {
			found.add(hiddenRow, place{line: r.line})
		}
	}
}

// warnOfSplitNumbers looks for an unquoted 16,9 in a comma-separated row. If the row's last cell
// is empty, the extra cell passes for a spare delimiter, and the outcome would be read as 16.
func (s *source) warnOfSplitNumbers(read table.Row, found *problems) {
	hasExtraCell := read.Width > s.reader.Header.Width && !s.reader.MayHaveRowNames
	if s.reader.Delimiter != comma || !hasExtraCell {
		return
	}
	// A split in any earlier column moves the outcomes too.
	for column := range slices.Max(s.outcomeColumns) + 1 {
		whole := read.Cell(column)
		decimals := read.Cell(column + 1)
		if isDigits(strings.TrimPrefix(whole, "-")) && isDigits(decimals) {
			found.add(splitNumber, place{read.Line, whole + "," + decimals})
			return
		}
	}
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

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
