package nomue

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/internal/sys/printable"
)

// A Study is what [Create] makes a Record of.
type Study struct {
	// Independent must be true. It is the caller's statement that each value comes
	// from its own unit, with no pairing, repeated measurement or clustering, and that
	// no value was left out, transformed or weighted. Data cannot show any of that.
	Independent bool
	// MissingOutcomes is the one exception to that statement: some units have no outcome, and
	// are not in Groups. The Record declares this, and the protocol then calls it inadmissible.
	MissingOutcomes bool
	// UnitType says what one unit is, such as "plant". Outcome says what was measured.
	UnitType, Outcome string
	// Groups are in order: the estimate is the first mean minus the second.
	Groups [2]Group
	// Units may give an id for each of a group's values. Otherwise units are numbered.
	Units [2][]string
}

// Create returns a new Record of a two-sided Welch test, as indented JSON. The
// Record has passed [Verify], unless the study has MissingOutcomes. Then that
// declaration is its only fault.
func Create(study Study) ([]byte, error) {
	if err := study.validate(); err != nil {
		return nil, err
	}
	test, failure := runTest(study.Groups)
	if failure != welch.None {
		_, message, fix := explainFailure(failure)
		return nil, errors.New(message + ". " + fix)
	}
	record, err := study.encode(test.Figures())
	if err != nil {
		return nil, err
	}
	if faults := unexpectedFaults(Verify(record)); len(faults) > 0 {
		return nil, fmt.Errorf("the Record would not verify at %s: %s", faults[0].Pointer, faults[0].Message)
	}
	return record, nil
}

// unexpectedFaults returns the faults of a new Record, apart from its declaration of missing outcomes.
func unexpectedFaults(result *Result) []Fault {
	if result.CompleteCases == nil {
		return result.Faults
	}
	faults := slices.Concat(result.Faults, result.CompleteCases.Faults)
	return slices.DeleteFunc(faults, func(fault Fault) bool { return fault.Kind == FaultInadmissible })
}

// validate finds the faults that [Verify] could not explain in the study's own terms.
func (s Study) validate() error {
	if !s.Independent {
		return errors.New("the design must be stated: only independent groups can be recorded")
	}
	for _, text := range []string{s.UnitType, s.Outcome, s.Groups[0].Label, s.Groups[1].Label} {
		if !utf8.ValidString(text) || text == "" || utf8.RuneCountInString(text) > maxLabelLength {
			return fmt.Errorf(
				"the unit type, the outcome and each label must be 1 to %d characters of UTF-8, unlike %.40q",
				maxLabelLength, text)
		}
	}
	for i, group := range s.Groups {
		size := len(group.Values)
		switch {
		case size < 2:
			return fmt.Errorf("the group %q has %s, and needs at least 2", group.Label, printable.Count(size, "value"))
		case slices.ContainsFunc(group.Values, isNotFinite):
			return fmt.Errorf("the group %q has a value that is not a finite number", group.Label)
		case s.Units[i] != nil && len(s.Units[i]) != size:
			return fmt.Errorf("the group %q has %d values and %d unit ids", group.Label, size, len(s.Units[i]))
		}
	}
	return nil
}

func isNotFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
