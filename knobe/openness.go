package knobe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/license"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/sys/printable"
)

// terms are the parts of a payload that limit its derivatives.
type terms struct {
	privacyLevel string
	trusted      bool
	rejected     bool
	// license is what the file's licences grant together, and licenseName quotes them.
	license     license.License
	licenseName string
	// conditions are the sorted names of the terms that only a person can judge.
	conditions []string
	// optOut is the name of the term that forbids training, if there is one.
	optOut string
}

func (f *File) terms() terms {
	status := f.payload.Get("quarantine_status")
	first := f.payload.Get("license")
	t := terms{
		privacyLevel: strings.Clone(printable.Cut(f.privacyLevel(), valueLimit)),
		trusted:      status.Is(StatusTrusted),
		rejected:     isRejected(status.Text()),
		license:      license.Read(normalText(first)),
		licenseName:  quote(first, valueLimit),
		conditions:   f.conditionNames(),
	}
	if name, stance := sealedTrainingTerm(f.payload); stance == optout.Forbids {
		t.optOut = name
	}
	if second, differs := secondLicense(f.payload); differs {
		t.license = t.license.And(license.Read(normalText(second)))
		t.licenseName += " and " + quote(second, valueLimit)
	}
	return t
}

func (f *File) conditionNames() (names []string) {
	if !isEmpty(f.payload.Get("use_conditions")) {
		names = append(names, "use_conditions")
	}
	for name, value := range f.payload.Members() {
		if optout.ReadJSON(name.Bytes(), value) == optout.Forbids {
			continue // any spelling of an opt-out carries it on, so it is not compared by name
		}
		// Keys that start with identity: are one file's own signature, not terms to pass on.
		if isExtension(name.Bytes()) && !strings.HasPrefix(name.Text(), "identity:") {
			names = append(names, name.Text())
		}
	}
	slices.Sort(names)
	return names
}

// moreOpenThan lists, in words, the ways in which a derivative's terms are looser than its parent's.
func (t terms) moreOpenThan(parent terms) (ways []string) {
	if privacyRank(t.privacyLevel) < privacyRank(parent.privacyLevel) {
		ways = append(ways, fmt.Sprintf("its privacy level is %s, and the parent's is %s",
			quoteText(t.privacyLevel, valueLimit), quoteText(parent.privacyLevel, valueLimit)))
	}
	if parent.rejected && !t.rejected {
		ways = append(ways, "the parent was rejected, and it was not")
	} else if t.trusted && !parent.trusted {
		ways = append(ways, "it is trusted, and the parent is not")
	}
	if parent.optOut != "" && t.optOut == "" {
		ways = append(ways, "it does not carry the parent's "+quoteText(parent.optOut, valueLimit))
	}
	ways = append(ways, t.lostConditions(parent)...)
	if way := t.looserLicense(parent); way != "" {
		ways = append(ways, way)
	}
	return ways
}

// maxLostConditions is how many lost conditions one link names. Without a limit, many small
// derivatives of a parent with many terms would give a report far larger than the files.
const maxLostConditions = 100

// lostConditions says, in words, which of the parent's conditions the derivative lacks.
func (t terms) lostConditions(parent terms) (ways []string) {
	for _, name := range parent.conditions {
		if _, kept := slices.BinarySearch(t.conditions, name); kept {
			continue
		}
		if len(ways) == maxLostConditions {
			rest := len(parent.conditions) - countShared(t.conditions, parent.conditions) - len(ways)
			return append(ways, fmt.Sprintf("it does not carry %d more of the parent's terms", rest))
		}
		ways = append(ways, "it does not carry the parent's "+quoteText(name, valueLimit))
	}
	return ways
}

// countShared counts the names that are in both of two sorted lists. It goes through the shorter.
func countShared(some, others []string) (shared int) {
	if len(some) > len(others) {
		return countShared(others, some)
	}
	for _, name := range some {
		if _, found := slices.BinarySearch(others, name); found {
			shared++
		}
	}
	return shared
}

// looserLicense says how the derivative's licence is looser than the parent's allows, or is empty.
func (t terms) looserLicense(parent terms) string {
	if !t.license.Redistribute {
		return ""
	}
	if !parent.license.Derive {
		return fmt.Sprintf("its licence %s lets others pass it on, and the parent's, %s, grants no derivatives",
			t.licenseName, parent.licenseName)
	}
	if dropped := t.license.Drops(parent.license); len(dropped) > 0 {
		return fmt.Sprintf("its licence %s drops terms of the parent's, %s: %s",
			t.licenseName, parent.licenseName, strings.Join(dropped, "; "))
	}
	return ""
}
