package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/assay/assay/internal/format/nfc"
)

// chooseGroups returns the names of the two groups in order, and notes any row outside them.
func chooseGroups(observations []observation, order []string, found *problems) (groups [2]string) {
	var names []string
	sizes := map[string]int{}
	for _, o := range observations {
		if sizes[o.group]++; isMissingGroup(o.group) {
			found.add(missingGroup, cell{line: o.outcome.line, text: o.group})
		} else if sizes[o.group] == 1 {
			names = append(names, o.group)
		}
	}
	if len(names) < 2 {
		found.general(fmt.Sprintf("the test needs two groups, and the table has %.60q", names))
		return groups
	}

	// With more than two, the rare ones are the likely mistakes.
	largest := slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })[:2]
	copy(groups[:], slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(largest, name) }))
	for i, wanted := range order {
		wanted = nfc.String(strings.TrimSpace(wanted))
		at := slices.Index(names, wanted)
		if at < 0 {
			at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
		}
		if at < 0 || i == 1 && names[at] == groups[0] {
			found.general(fmt.Sprintf("--order must name each group once, but %q is not one of %.60q, or is named twice", wanted, names[:min(len(names), 10)]))
			return [2]string{}
		}
		groups[i] = names[at]
	}

	third := problem{
		fmt.Sprintf("there is a third group beside %.60q and %.60q", groups[0], groups[1]),
		"correct its spelling, or make a table of just the two groups to compare",
	}
	for _, o := range observations {
		if !isMissingGroup(o.group) && !slices.Contains(groups[:], o.group) {
			found.add(third, cell{line: o.outcome.line, text: o.group})
		}
	}
	return groups
}

// isMissingGroup is narrower than the test for outcomes, since "none" is a common treatment.
func isMissingGroup(name string) bool {
	return slices.Contains([]string{"", "NA", "N/A", "n/a", "#N/A", "NaN"}, name)
}

// An idMaker turns names into different ids of the form that a Record allows.
type idMaker struct{ uses map[string]int }

func (m *idMaker) from(name, fallback string) string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(name))
	words := strings.FieldsFunc(unaccented, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	base := cmp.Or(strings.TrimLeft(strings.Join(words, "-"), "._-"), fallback)
	base = base[:min(len(base), 240)]
	if m.uses == nil {
		m.uses = map[string]int{}
	}
	id := base
	for m.uses[id] > 0 {
		m.uses[base]++
		id = fmt.Sprint(base, "-", m.uses[base])
	}
	m.uses[id]++
	return id
}
