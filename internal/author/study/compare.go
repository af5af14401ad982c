package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/sys/printable"
)

// A Comparison says how a Record's observations differ from a table's. Its texts quote both, and are not escaped.
type Comparison struct {
	// Observations is how many the Record has.
	Observations int
	// Differences is empty if the Record has exactly the table's observations.
	Differences []Difference
	// Notes say what was compared, and what was not.
	Notes []string
}

// A Difference is one row that was changed, added or left out on its way into the Record.
type Difference struct {
	Kind DifferenceKind
	// Line is the row's line in the table, or 0 if it was added.
	Line    int
	Message string
}

// A DifferenceKind says what happened to a row.
type DifferenceKind string

// The kinds of difference.
const (
	Changed DifferenceKind = "changed"
	Added   DifferenceKind = "added"
	LeftOut DifferenceKind = "left out"
)

// A GroupNamesError means that a Record's groups are not those of the table. [Layout.Labels] can link them.
type GroupNamesError struct{ InRecord, InTable [2]string }

func (e *GroupNamesError) Error() string {
	return fmt.Sprintf("the Record has the groups %.60q, and the table has %.60q", e.InRecord, e.InTable)
}

// Compare says whether a Record's observations are exactly a table's, in any order. The warnings are those of [Read].
//
// The table may have missing outcomes whatever the layout says. They are differences unless the Record declares them.
func Compare(record Recorded, data []byte, layout Layout) (comparison Comparison, warnings []string, err error) {
	layout.DropMissing = true
	sample, warnings, err := Read(data, layout)
	if err != nil {
		return Comparison{}, warnings, err
	}
	groups, err := linkGroups(record.payload.Design.Groups, sample, layout.Labels)
	if err != nil {
		return Comparison{}, warnings, err
	}

	p := pairing{inTable: sample.items(), inRecord: record.items(groups)}
	byUnit := p.shareUnits()
	p.pairAll(byUnit)
	notes := slices.Concat(sample.describeChoices(), nameNotes(record, sample, groups), missingNotes(record, sample))
	if layout.Unit != "" {
		notes = append(notes, p.unitNotes(byUnit)...)
	}
	return Comparison{
		Observations: len(p.inRecord),
		Differences:  p.differences(record.declaresMissingOutcomes()),
		Notes:        notes,
	}, warnings, nil
}

// linkGroups returns the Record's groups in the order of the sample's.
//
// It goes by names and never by values, since values under the wrong name reverse the result.
// Labels come before ids, because a reader sees only the labels.
func linkGroups(recorded [2]recordGroup, sample Sample, labels []string) ([2]recordGroup, error) {
	names := [2]string{sample.Groups[0].Label, sample.Groups[1].Label}
	copy(names[:], labels)
	hasLabel := func(g recordGroup, i int) bool { return nfc.String(g.Label) == nfc.String(names[i]) }
	hasLabelInAnyCase := func(g recordGroup, i int) bool { return strings.EqualFold(g.Label, names[i]) }
	hasLabelOrID := func(g recordGroup, i int) bool {
		isOtherGroupsName := hasLabelInAnyCase(g, 1-i)
		return !isOtherGroupsName && (hasLabelInAnyCase(g, i) || g.ID == idCharacters(sample.Groups[i].Label))
	}
	for _, isGroup := range []func(recordGroup, int) bool{hasLabel, hasLabelInAnyCase, hasLabelOrID} {
		for _, order := range [][2]recordGroup{recorded, {recorded[1], recorded[0]}} {
			if isGroup(order[0], 0) && isGroup(order[1], 1) {
				return order, nil
			}
		}
	}
	return recorded, &GroupNamesError{InRecord: [2]string{recorded[0].Label, recorded[1].Label}, InTable: names}
}

// nameNotes point out where the Record calls something by another name than the table does.
func nameNotes(record Recorded, sample Sample, groups [2]recordGroup) []string {
	const renamed = "the table's %s %.60q is called %.60q in the Record"
	var notes []string
	for i, group := range groups {
		if name := sample.Groups[i].Label; group.Label != name {
			notes = append(notes, fmt.Sprintf(renamed, "group", name, group.Label))
		}
	}
	outcome := record.payload.Design.Outcome.Label
	if sample.Outcome != unnamedOutcome && table.Key(outcome) != table.Key(sample.Outcome) {
		notes = append(notes, fmt.Sprintf(renamed, "outcome", sample.Outcome, outcome))
	}
	return notes
}

// missingNotes list the missing outcomes that a Record declares, since it does not say which they are.
func missingNotes(record Recorded, sample Sample) []string {
	const declared = "the Record declares that outcomes are missing"
	switch {
	case !record.declaresMissingOutcomes():
		return nil
	case sample.MissingOutcomes:
		return []string{declared + ", and the table has " + sample.describeMissing()}
	}
	return []string{declared + ", but the table shows none"}
}

// unitNotes say where the table's unit ids could not be used.
func (p *pairing) unitNotes(byUnit bool) []string {
	const consequence = ", so only their groups and values were compared"
	if !byUnit {
		return []string{"the Record's observations have none of the table's unit ids" + consequence}
	}
	unidentified := 0
	for _, row := range p.inTable {
		if row.unitID == "" {
			unidentified++
		}
	}
	if unidentified == 0 {
		return nil
	}
	return []string{"a Record cannot tell apart the ids of " + printable.Count(unidentified, "row") + consequence}
}

// differences lists what the pairing found, in the table's order and then the Record's.
func (p *pairing) differences(declaresMissing bool) []Difference {
	var differences []Difference
	for _, row := range p.inTable {
		switch {
		case row.partner == nil && row.isMissing && declaresMissing:
		case row.partner == nil && row.isMissing:
			message := row.describe() + ", but the Record declares that no outcome is missing"
			differences = append(differences, Difference{LeftOut, row.line, message})
		case row.partner == nil:
			message := row.describe() + ", and is not in the Record"
			differences = append(differences, Difference{LeftOut, row.line, message})
		case !row.equals(row.partner):
			message := row.describe() + ", but the Record's " + row.partner.describe()
			differences = append(differences, Difference{Changed, row.line, message})
		}
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Line, b.Line) })
	for _, observation := range p.inRecord {
		if observation.partner == nil {
			message := "the Record's " + observation.describe() + ", and is not in the table"
			differences = append(differences, Difference{Kind: Added, Message: message})
		}
	}
	return differences
}

// describe returns a text such as: line 4 (unit "p03") has 13.9 in "compost".
func (i *item) describe() string {
	value := strictjson.FormatNumber(i.value)
	if i.isMissing {
		value = "no value"
	}
	name := i.name
	if i.unit != "" {
		name += fmt.Sprintf(" (unit %.60q)", i.unit)
	}
	return fmt.Sprintf("%s has %s in %.60q", name, value, i.groupName)
}

// Verdict answers the question in one line.
func (c Comparison) Verdict() string {
	observations := printable.Count(c.Observations, "observation")
	if len(c.Differences) == 0 {
		return "the Record's " + observations + " are exactly the table's"
	}
	counts := map[DifferenceKind]int{}
	for _, difference := range c.Differences {
		counts[difference.Kind]++
	}
	var parts []string
	for _, kind := range []DifferenceKind{Changed, Added, LeftOut} {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	return "the Record's " + observations + " differ from the table's: " + strings.Join(parts, ", ")
}
