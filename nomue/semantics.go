package nomue

import (
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// A semanticCheck applies the rules that relate one part of a schema-valid Record to another.
type semanticCheck struct {
	*verification
	codes reasons
	// groups are the group_id values of the design's two groups, and groupIDs are their texts.
	groups   [2]strictjson.Value
	groupIDs [2]string
}

// checkSemantics returns the reason codes in the order in which the protocol finds them.
func (v *verification) checkSemantics() reasons {
	c := semanticCheck{verification: v}
	for i, group := range v.payload("design").Get("groups").Elements() {
		c.groups[i] = group.Get("group_id")
		c.groupIDs[i] = c.groups[i].Text()
	}
	c.checkReferences()
	c.checkGroups()
	sizes := c.checkObservations()
	c.checkGroupSizes(sizes)
	c.checkSummaryOrder()
	return c.codes
}

func (c *semanticCheck) fail(code string, at strictjson.Value, explain explanation) {
	c.codes.add("SEMANTIC-CONFORMANCE-FAILED", code)
	c.faults.addRecurring(faultClass{how: "semantic " + code}, at.Offset(), func() Fault {
		message, fix := explain()
		return c.newFault(FaultSemantic, at, message, fix)
	})
}

// checkReferences requires each part of the payload to name the part before it.
func (c *semanticCheck) checkReferences() {
	for _, link := range []struct{ from, to string }{
		{"design", "dataset"},
		{"analysis", "design"},
		{"result", "analysis"},
	} {
		reference := c.payload(link.from).Get(link.to + "_id")
		target := c.payload(link.to).Get(link.to + "_id")
		if !reference.Is(target.Text()) {
			c.fail(noReason, reference, func() (string, string) {
				return fmt.Sprintf("found %s, but the %s's id is %s", show(reference), link.to, show(target)),
					"Make the two ids the same."
			})
		}
	}
}

func (c *semanticCheck) checkGroups() {
	if c.groupIDs[0] == c.groupIDs[1] {
		c.fail("GROUP-COUNT-NOT-TWO", c.groups[1], func() (string, string) {
			return "both groups have the id " + show(c.groups[1]), "Give each group its own id."
		})
	}
	for _, id := range c.payload("design").Get("group_order").Elements() {
		c.requireGroup(id, noReason)
	}
}

// requireGroup returns the index of the design's group that has the id. If none has, it fails and returns -1.
func (c *semanticCheck) requireGroup(id strictjson.Value, code string) int {
	index := slices.IndexFunc(c.groupIDs[:], id.Is)
	if index < 0 {
		c.fail(code, id, func() (string, string) {
			message := fmt.Sprintf("%s is not one of the design's groups, %s and %s",
				show(id), show(c.groups[0]), show(c.groups[1]))
			return message, "Use one of those ids, letter for letter."
		})
	}
	return index
}

// A uniqueMember is a member of an observation whose value no other observation may have.
type uniqueMember struct {
	name, code, fix string
	seen            *idSet
}

// checkObservations returns how many observations each of the design's groups has.
func (c *semanticCheck) checkObservations() (sizes [2]int) {
	observations := c.observations()
	count := observations.Len()
	observationID := uniqueMember{
		name: "observation_id",
		code: "DUPLICATE-OBSERVATION-ID",
		fix:  "Give each observation its own id, or remove the copy.",
		seen: newIDSet(count),
	}
	unitID := uniqueMember{
		name: "experimental_unit_id",
		code: "DUPLICATE-EXPERIMENTAL-UNIT",
		fix: "Correct the id. If one unit really was measured twice, " +
			"the groups are not independent and this test does not apply.",
		seen: newIDSet(count),
	}
	for _, observation := range observations.Elements() {
		c.requireUnique(observation, &observationID)
		c.requireUnique(observation, &unitID)
		if group := c.requireGroup(observation.Get("group_id"), "UNKNOWN-GROUP"); group >= 0 {
			sizes[group]++
		}
	}
	return sizes
}

func (c *semanticCheck) requireUnique(observation strictjson.Value, member *uniqueMember) {
	id := observation.Get(member.name)
	if first, repeated := member.seen.add(id); repeated {
		c.fail(member.code, id, func() (string, string) {
			return fmt.Sprintf("the %s %s is already used by observations/%d", member.name, show(id), first), member.fix
		})
	}
}

func (c *semanticCheck) checkGroupSizes(sizes [2]int) {
	for _, group := range c.groups {
		// If both groups have one id, the observations were all counted for the first.
		size := sizes[slices.IndexFunc(c.groupIDs[:], group.Is)]
		if size < 2 {
			c.fail("GROUP-SIZE-BELOW-TWO", group, func() (string, string) {
				message := fmt.Sprintf("the group %s has %s, and needs at least 2",
					show(group), printable.Count(size, "observation"))
				return message, "Add its observations, or correct their group_id."
			})
		}
	}
}

func (c *semanticCheck) checkSummaryOrder() {
	order := c.payload("design").Get("group_order")
	for i, summary := range c.payload("result").Get("group_summaries").Elements() {
		id := summary.Get("group_id")
		want := order.Index(i)
		if !id.Is(want.Text()) {
			c.fail(noReason, id, func() (string, string) {
				return fmt.Sprintf("found %s, but group_order has %s in this place", show(id), show(want)),
					"List the summaries in the order of group_order."
			})
		}
	}
}
