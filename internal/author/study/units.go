package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// checkUnits requires each observation to have a unit id of its own.
func checkUnits(observations []observation, found *problems) {
	counts := map[string]int{}
	for _, o := range observations {
		counts[o.row.unit]++
	}
	// The rows are sorted so that the lines of one unit are named together.
	byUnit := slices.Clone(observations)
	slices.SortStableFunc(byUnit, func(a, b observation) int { return cmp.Compare(a.row.unit, b.row.unit) })
	for _, o := range byUnit {
		switch {
		case o.row.unit == "":
			found.add(missingUnit, place{line: o.row.line})
		case counts[o.row.unit] > 1:
			found.add(repeatedUnit, place{o.row.line, o.row.unit})
		}
	}
}

// maxIDLength leaves room for a suffix within a Record's limit of 256.
const maxIDLength = 240

// An idMaker turns names into distinct ids of the form that a Record allows.
type idMaker struct{ uses map[string]int }

// from returns an id that resembles name, or fallback if the name has no character that an id allows.
func (m *idMaker) from(name, fallback string) string {
	base := cmp.Or(idCharacters(name), fallback)
	base = base[:min(len(base), maxIDLength)]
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

// idCharacters removes accents, and puts a hyphen for each run of characters that an id may not hold.
func idCharacters(name string) string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(name))
	words := strings.FieldsFunc(unaccented, func(r rune) bool {
		isAllowed := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r)
		return r > unicode.MaxASCII || !isAllowed
	})
	return strings.TrimLeft(strings.Join(words, "-"), "._-")
}
