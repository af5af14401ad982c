package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

// headerTests returns the test for a table's header, and weaker ones for when no row passes it.
// What a weaker one finds is only good for telling the operator why it does not fit.
func headerTests(options Options) (table.HeaderTest, []table.HeaderTest) {
	fallbacks := []table.HeaderTest{options.resemblesHeader(3), options.resemblesHeader(2)}
	if options.Mapping.isEmpty() {
		return namesMembers, fallbacks
	}
	return options.completesMapping, fallbacks
}

// namesMembers wants several known names, so that a title such as "Issuer; Example Institute" is passed over.
func namesMembers(keys []string) bool {
	known := 0
	for _, key := range keys {
		if isMember(key) {
			known++
		}
	}
	hasTellingName := slices.Contains(keys, "kind") || slices.ContainsFunc(keys, holdsState)
	return known >= 3 || known == 2 && hasTellingName
}

// completesMapping accepts a row that has every mapped header, and every other column that a record needs.
func (o Options) completesMapping(keys []string) bool {
	usesRow := o.Mapping.columns != nil || slices.ContainsFunc(keys, isMember)
	for _, column := range o.Mapping.columns {
		if splitHeaders(column.text, keys) == nil {
			return false
		}
	}
	given := slices.Concat(o.Mapping.members(), keys)
	kinds := kindOrAll(cmp.Or(o.Mapping.kind, o.Kind))
	if slices.Contains(given, "kind") && o.Mapping.kind == "" {
		kinds = record.Kinds()
	}
	return usesRow && slices.ContainsFunc(kinds, func(kind record.Kind) bool { return len(lackedBy(given, kind)) == 0 })
}

// maxComparedNames bounds the work on each row that may be the header.
const maxComparedNames = 40

// resemblesHeader accepts a row with some names that are mapped, or are common in other programs' exports.
func (o Options) resemblesHeader(namesWanted int) table.HeaderTest {
	var mapped []string
	for _, column := range o.Mapping.columns {
		for name := range strings.SplitSeq(column.text, "+") {
			mapped = append(mapped, table.Key(name))
		}
	}
	return func(keys []string) bool {
		names := 0
		for _, key := range keys[:min(len(keys), maxComparedNames)] {
			if key != "" && (slices.Contains(mapped, key) || isCommonHeader(key)) {
				names++
			}
		}
		return names >= namesWanted
	}
}
