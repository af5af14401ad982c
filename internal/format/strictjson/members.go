package strictjson

import (
	"bytes"
	"fmt"
	"slices"
)

// A member is an object's decoded name, with the index of the name's node.
type member struct {
	name  []byte
	index int
}

// appendMembers appends the members of the object whose node has the given index.
func (d *Document) appendMembers(dst []member, index int) []member {
	end := d.nodes[index].end()
	for i := index + 1; i < end; i = d.skip(i + 1) {
		if len(dst) == cap(dst) {
			// Room for the whole object at once saves copying a wide one many times.
			dst = slices.Grow(dst, max(Value{d, index}.Len(), 16))
		}
		dst = append(dst, member{name: d.content(d.nodes[i]), index: i})
	}
	return dst
}

// sortMembers sorts by name. Equal names keep their order in the source.
func sortMembers(members []member, compare func(a, b []byte) int) {
	slices.SortFunc(members, func(a, b member) int {
		if order := compare(a.name, b.name); order != 0 {
			return order
		}
		return a.index - b.index
	})
}

// checkForDuplicate looks for a repeated name in the object that has just closed.
func (p *parser) checkForDuplicate(object int) {
	// Up to this many members, comparing every pair is quicker than sorting.
	const fewMembers = 12
	p.members = p.appendMembers(p.members[:0], object)
	var repeat *member
	if len(p.members) <= fewMembers {
		repeat = firstRepeatByPairs(p.members)
	} else {
		repeat = firstRepeatBySorting(p.members)
	}
	if repeat != nil {
		detail := fmt.Sprintf("the member name %.60q appears twice in one object", repeat.name)
		p.raise(Duplicate, int(p.nodes[repeat.index].start), detail)
	}
}

// firstRepeatByPairs returns the first member that has the name of an earlier one, or nil.
func firstRepeatByPairs(members []member) *member {
	for i, later := range members {
		for _, earlier := range members[:i] {
			if bytes.Equal(earlier.name, later.name) {
				return &members[i]
			}
		}
	}
	return nil
}

// firstRepeatBySorting finds the same member as [firstRepeatByPairs], but reorders members.
func firstRepeatBySorting(members []member) *member {
	sortMembers(members, bytes.Compare)
	var first *member
	for i := 1; i < len(members); i++ {
		repeats := bytes.Equal(members[i-1].name, members[i].name)
		if repeats && (first == nil || members[i].index < first.index) {
			first = &members[i]
		}
	}
	return first
}
