package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/nfc"
)

// chooseGroups returns the names of the two groups in order, and reports any row outside them.
func chooseGroups(observations []observation, order []string, found *problems) [2]string {
	names, sizes := countGroups(observations, found)
	if len(names) < 2 {
		found.addf("the test needs two groups, and the table has %.60q", names)
		return [2]string{}
	}
	groups := twoLargest(names, sizes)
	if order != nil {
		var err error
		groups, err = inOrder(names, order)
		if err != nil {
			found.addError(err)
			return [2]string{}
		}
	}

	thirdGroup := problem{
		what:  fmt.Sprintf("there is a third group beside %.60q and %.60q", groups[0], groups[1]),
		fix:   "correct its spelling, or remove any row of totals",
		cause: ErrThirdGroup,
	}
	for _, o := range observations {
		if !isMissingGroup(o.group) && !slices.Contains(groups[:], o.group) {
			found.add(thirdGroup, place{o.row.line, o.group})
		}
	}
	return groups
}

// countGroups returns the groups' names as they first appear, and their sizes.
func countGroups(observations []observation, found *problems) (names []string, sizes map[string]int) {
	sizes = map[string]int{}
	for _, o := range observations {
		if isMissingGroup(o.group) {
			found.add(missingGroup, place{o.row.line, o.group})
			continue
		}
		if sizes[o.group] == 0 {
			names = append(names, o.group)
		}
		sizes[o.group]++
	}
	return names, sizes
}

// isMissingGroup is narrower than the test for outcomes, since "none" is a common treatment.
func isMissingGroup(name string) bool {
	return slices.Contains([]string{"", "NA", "N/A", "n/a", "#N/A", "NaN"}, name)
}

// twoLargest returns the two largest groups as they first appear. Any others are the likely mistakes.
func twoLargest(names []string, sizes map[string]int) [2]string {
	bySize := slices.Clone(names)
	slices.SortStableFunc(bySize, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	if slices.Index(names, bySize[0]) > slices.Index(names, bySize[1]) {
		return [2]string{bySize[1], bySize[0]}
	}
	return [2]string{bySize[0], bySize[1]}
}

// inOrder finds the two groups that order names. An exact match comes before one in another case.
func inOrder(names, order []string) (groups [2]string, err error) {
	const mostListed = 10
	for i, wanted := range order {
		wanted = nfc.String(strings.TrimSpace(wanted))
		at := slices.Index(names, wanted)
		if at < 0 {
			at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
		}
		if at < 0 || names[at] == groups[0] {
			return groups, &OrderError{Name: wanted, Groups: names[:min(len(names), mostListed)]}
		}
		groups[i] = names[at]
	}
	return groups, nil
}
