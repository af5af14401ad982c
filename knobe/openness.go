package knobe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/license"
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
	for name := range f.payload.Members() {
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
	if name, lost := t.firstLostCondition(parent); lost {
		ways = append(ways, "it does not carry the parent's "+quoteText(name, valueLimit))
	}
	if way := t.looserLicense(parent); way != "" {
		ways = append(ways, way)
	}
	return ways
}

// firstLostCondition returns the first of the parent's conditions that the derivative lacks.
func (t terms) firstLostCondition(parent terms) (name string, lost bool) {
	for _, name := range parent.conditions {
		if _, kept := slices.BinarySearch(t.conditions, name); !kept {
			return name, true
		}
	}
	return "", false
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
