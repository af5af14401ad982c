package printed

import (
	"math"
	"strings"

	"github.com/assay/assay/internal/stats/welch"
)

// alpha is the level at which papers call a result significant.
const alpha = 0.05

// A Study is what the observations of two groups give. It is not safe for concurrent use.
type Study struct {
	// labels are phrases, as [cursor.takePhrase] takes them.
	labels [2]string
	// right has the result of the protocol's arithmetic, and then that of exact arithmetic if it is another.
	// A paper may print either.
	right []*reference
	// student is the equal-variance test, or nil if it cannot be computed.
	student     *reference
	lastHeading headingOrder
}

// NewStudy returns false if the test cannot be computed. Each group needs at least two values.
func NewStudy(labels [2]string, values [2][]float64) (*Study, bool) {
	result, failure := welch.Test(values)
	if failure != welch.None {
		return nil, false
	}
	study := &Study{right: []*reference{{Result: result}}}
	// Labels that differ only as "High" and "high" do cannot tell the groups apart in a sentence.
	if first, second := asPhrase(labels[0]), asPhrase(labels[1]); first != second {
		study.labels = [2]string{first, second}
	}
	if exact, failure := welch.Exact(values); failure == welch.None && math.Abs(exact.T-result.T) > 1e-9 {
		study.right = append(study.right, &reference{Result: exact})
	}
	if pooled, failure := welch.Pooled(result.Groups); failure == welch.None {
		study.student = &reference{Result: pooled}
	}
	return study, true
}

// asPhrase lets the label "high_dose" be printed as "High dose" or "high-dose".
func asPhrase(label string) string {
	isGap := func(r rune) bool { return isBlank(r) || r == '_' || r == '-' }
	return strings.Join(strings.FieldsFunc(strings.ToLower(strings.Map(plain, label)), isGap), " ")
}

// A studyKey is the same for two studies of the same observations, in either order of the groups.
type studyKey [2]welch.Summary

func (s *Study) key() studyKey {
	first, second := s.right[0].Groups[0], s.right[0].Groups[1]
	if first.Mean > second.Mean {
		return studyKey{second, first}
	}
	return studyKey{first, second}
}

// A reference is a result to hold printed figures against: the right one, or one with a mistake in it.
type reference struct {
	welch.Result
	// isOneSided halves p, and isTruncated accepts digits that were cut off instead of rounded.
	isOneSided, isTruncated bool
	// critical keeps the quantile for each unusual level that has been needed.
	critical map[uint16]float64
}

// interval returns the interval of the first mean minus the second.
func (r *reference) interval(level uint16) (lower, upper float64) {
	if level == usualLevel || level == 0 {
		return r.Lower, r.Upper
	}
	if r.critical[level] == 0 {
		if r.critical == nil {
			r.critical = map[uint16]float64{}
		}
		r.critical[level] = welch.CriticalAt(float64(level)/(100*levelsPerPercent), r.DF)
	}
	halfWidth := r.critical[level] * r.StandardError
	return r.Estimate - halfWidth, r.Estimate + halfWidth
}

// accepts reports whether a figure is true of a value, at the precision at which it is printed.
func (r *reference) accepts(f figure, value float64) bool {
	switch f.relation {
	case below:
		return value < f.value
	case atMost:
		return value <= f.value
	case above:
		return value > f.value
	case atLeast:
		return value >= f.value
	case unreadable:
		return false
	}
	if f.quantity == N {
		return value == f.value
	}
	unit := f.unit()
	if f.quantity == P && (f.value == 0 || f.value == 1) {
		unit = min(unit, 0.01) // nobody means by "p = 0" that it is under a half
	}
	// The slack lets a tie be rounded either way, and lets another program's last digits differ.
	slack := unit*1e-7 + math.Abs(value)*1e-10
	if f.quantity == Mean {
		slack = unit*1e-7 + math.Abs(value)*1e-14 // means may share a large offset
	}
	if math.Abs(f.value-value) <= unit/2+slack {
		return true
	}
	mayBeCut := r.isTruncated || f.quantity == DF && f.place == 0
	cutOff := math.Abs(value) - math.Abs(f.value)
	return mayBeCut && f.value*value >= 0 && cutOff >= 0 && cutOff < unit
}
