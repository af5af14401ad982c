package study

import (
	"fmt"
	"slices"
)

// An item is one observation, of a table or of a Record.
type item struct {
	group int // 0 or 1, in the table's order
	// position counts the earlier values of its group.
	position  int
	value     float64
	isMissing bool
	// unitID is the unit in the form that a Record gives it, or "" if that is not known.
	unitID string

	// The rest is for messages.
	name, unit, groupName string
	line                  int

	// partner is the item on the other side that stands for the same row.
	partner *item
}

func (i *item) equals(other *item) bool {
	return i.group == other.group && i.value == other.value && i.isMissing == other.isMissing
}

// items returns the sample's values, and then its missing outcomes.
func (s Sample) items() []*item {
	all := slices.Concat(s.observations, s.missing)
	uses := map[string]int{}
	for _, o := range all {
		uses[idCharacters(o.row.unit)]++
	}
	var items []*item
	for _, o := range all {
		row := &item{
			value:     o.outcome.value,
			isMissing: o.outcome.isMissing(),
			name:      fmt.Sprint("line ", o.row.line),
			unit:      o.row.unit,
			groupName: o.group,
			line:      o.row.line,
		}
		if o.group == s.Groups[1].Label {
			row.group = 1
		}
		// Names that give the same id are told apart by their order, which the table may not have kept.
		if id := idCharacters(o.row.unit); uses[id] == 1 && len(id) <= maxIDLength {
			row.unitID = id
		}
		items = append(items, row)
	}
	return numbered(items)
}

// items takes the Record's groups in the table's order.
func (r Recorded) items(groups [2]recordGroup) []*item {
	var items []*item
	for _, o := range r.payload.Dataset.Observations {
		group := slices.IndexFunc(groups[:], func(g recordGroup) bool { return g.ID == o.GroupID })
		items = append(items, &item{
			group:     group,
			value:     o.Value,
			unitID:    o.UnitID,
			name:      o.ID,
			unit:      o.UnitID,
			groupName: groups[group].Label,
		})
	}
	return numbered(items)
}

func numbered(items []*item) []*item {
	var sizes [2]int
	for _, i := range items {
		i.position = sizes[i.group]
		sizes[i.group]++
	}
	return items
}

// A pairing finds the observation of a Record that stands for each row of a table.
type pairing struct{ inTable, inRecord []*item }

// shareUnits reports whether the Record uses the table's unit ids, and has not just numbered its units.
func (p *pairing) shareUnits() bool {
	inRecord := map[string]bool{}
	for _, observation := range p.inRecord {
		inRecord[observation.unitID] = true
	}
	return slices.ContainsFunc(p.inTable, func(row *item) bool { return inRecord[row.unitID] })
}

// pairAll pairs the items by the best evidence first.
//
// Whether there is any difference depends only on the ids and the equal values. The later steps
// just choose between calling a row changed, and calling one left out and another added.
func (p *pairing) pairAll(byUnit bool) {
	rows := p.inTable
	if byUnit {
		pairBy(rows, p.inRecord, func(i *item) pairKey { return pairKey{unitID: i.unitID} })
		// A row whose id is not in the Record was left out, even if another unit has its value.
		rows = slices.DeleteFunc(slices.Clone(rows), func(row *item) bool { return row.unitID != "" })
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *item) bool { return row.isMissing })

	// Equal values in the same place go first, so that the right one of several equal values is named.
	pairBy(rows, p.inRecord, func(i *item) pairKey {
		return pairKey{group: i.group, value: i.value, position: i.position}
	})
	pairBy(rows, p.inRecord, func(i *item) pairKey { return pairKey{group: i.group, value: i.value} })

	// What remains has moved to the other group, or has a new value in its old place.
	pairBy(rows, p.inRecord, func(i *item) pairKey { return pairKey{value: i.value} })
	pairBy(rows, p.inRecord, func(i *item) pairKey { return pairKey{group: i.group, position: i.position} })
	if len(unpaired(rows)) == 1 && len(unpaired(p.inRecord)) == 1 {
		pairBy(rows, p.inRecord, func(i *item) pairKey { return pairKey{group: i.group} })
	}
}

// A pairKey holds the parts of an item that one step compares.
type pairKey struct {
	group, position int
	value           float64
	unitID          string
}

// pairBy pairs the rows and observations that have no partner yet and have the same key, in order.
func pairBy(rows, observations []*item, keyOf func(*item) pairKey) {
	waiting := map[pairKey][]*item{}
	for _, observation := range unpaired(observations) {
		key := keyOf(observation)
		waiting[key] = append(waiting[key], observation)
	}
	for _, row := range unpaired(rows) {
		key := keyOf(row)
		if queue := waiting[key]; len(queue) > 0 {
			row.partner = queue[0]
			row.partner.partner = row
			waiting[key] = queue[1:]
		}
	}
}

func unpaired(items []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(i *item) bool { return i.partner != nil })
}
