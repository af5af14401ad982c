package knobe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
)

// terms are the parts of a payload that limit its derivatives.
type terms struct {
	privacy, licenseName string
	license              license
	trusted, rejected    bool
	// conditions are the sorted, quoted names of the terms that only a person can judge.
	conditions []string
}

func (f *File) terms() terms {
	name, status := f.payload.Get("license"), f.payload.Get("quarantine_status")
	t := terms{
		privacy: strings.Clone(printable.Cut(f.privacyLevel(), valueLimit)), licenseName: quote(name, valueLimit),
		license: classify(normalText(name)), trusted: status.Is(StatusTrusted), rejected: isRejected(status.Text()),
	}
	for name, value := range f.payload.Members() {
		// Keys that start with identity: are one file's own signature, not terms.
		if key := name.Text(); key == "use_conditions" && !isEmpty(value) || isExtension(key) && !strings.HasPrefix(key, "identity:") {
			t.conditions = append(t.conditions, quoteText(key, valueLimit))
		}
	}
	slices.Sort(t.conditions)
	if name, differs := secondLicense(f.payload); differs {
		first, second := t.license, classify(normalText(name))
		t.licenseName += " and " + quote(name, valueLimit)
		t.license = license{
			redistribute: first.redistribute && second.redistribute, derive: first.derive && second.derive,
			attribution: first.attribution || second.attribution, keepNotice: first.keepNotice || second.keepNotice,
			nonCommercial: first.nonCommercial || second.nonCommercial, shareAlike: first.shareAlike || second.shareAlike,
		}
	}
	return t
}

func (t terms) moreOpenThan(parent terms) (ways []string) {
	if privacyRank(t.privacy) < privacyRank(parent.privacy) {
		ways = append(ways, fmt.Sprintf("its privacy level is %s, and the parent's is %s", quoteText(t.privacy, valueLimit), quoteText(parent.privacy, valueLimit)))
	}
	if parent.rejected && !t.rejected {
		ways = append(ways, "the parent was rejected, and it was not")
	} else if t.trusted && !parent.trusted {
		ways = append(ways, "it is trusted, and the parent is not")
	}
	for _, name := range parent.conditions {
		if _, kept := slices.BinarySearch(t.conditions, name); !kept {
			ways = append(ways, "it does not carry the parent's "+name)
			break // one is enough to look into it
		}
	}
	mine, theirs := t.license, parent.license
	if !mine.redistribute {
		return ways
	}
	if !theirs.derive {
		return append(ways, fmt.Sprintf("its licence %s lets others pass it on, and the parent's, %s, grants no derivatives", t.licenseName, parent.licenseName))
	}
	// Attribution and keeping a notice both pass on the credit.
	mine.attribution, mine.keepNotice = mine.attribution || mine.keepNotice, mine.attribution || mine.keepNotice
	if dropped := slices.DeleteFunc(theirs.terms(), func(term string) bool { return slices.Contains(mine.terms(), term) }); len(dropped) > 0 {
		ways = append(ways, fmt.Sprintf("its licence %s drops terms of the parent's, %s: %s", t.licenseName, parent.licenseName, strings.Join(dropped, "; ")))
	}
	return ways
}
