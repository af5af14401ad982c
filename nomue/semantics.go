package nomue

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// semantics applies the rules that relate one part of a schema-valid Record to another.
func (v *run) semantics() (codes reasons) {
	breach := func(code string, at strictjson.Value, explain func() (message, fix string)) {
		codes.add("SEMANTIC-CONFORMANCE-FAILED", code)
		v.violation(FaultSemantic, likeness{how: "semantic " + code}, at, explain)
	}
	mustEqual := func(reference, target strictjson.Value, targetName string) {
		if !reference.Is(target.Text()) {
			breach("", reference, func() (string, string) {
				return fmt.Sprintf("found %s, but %s is %s", show(reference), targetName, show(target)), "Make the two ids the same."
			})
		}
	}
	payload := v.root.Get("payload")
	design, analysis, result := payload.Get("design"), payload.Get("analysis"), payload.Get("result")
	mustEqual(design.Get("dataset_id"), payload.Get("dataset").Get("dataset_id"), "the dataset's id")
	mustEqual(analysis.Get("design_id"), design.Get("design_id"), "the design's id")
	mustEqual(result.Get("analysis_id"), analysis.Get("analysis_id"), "the analysis's id")

	groups := []strictjson.Value{design.Get("groups").Index(0).Get("group_id"), design.Get("groups").Index(1).Get("group_id")}
	ids := []string{groups[0].Text(), groups[1].Text()}
	if ids[0] == ids[1] {
		breach("GROUP-COUNT-NOT-TWO", groups[1], func() (string, string) {
			return "both groups have the id " + show(groups[1]), "Give each group its own id."
		})
	}
	needGroup := func(code string, id strictjson.Value) int {
		at := slices.IndexFunc(ids, id.Is)
		if at < 0 {
			breach(code, id, func() (string, string) {
				return fmt.Sprintf("%s is not one of the design's groups, %s and %s", show(id), show(groups[0]), show(groups[1])),
					"Use one of those ids, letter for letter."
			})
		}
		return at
	}
	order := design.Get("group_order")
	for _, id := range order.Elements() {
		needGroup("", id)
	}

	observations := v.observations()
	count := observations.Len()
	seenObservations, seenUnits := newIDSet(count), newIDSet(count)
	var sizes [2]int
	for _, observation := range observations.Elements() {
		needNew := func(seen *idSet, name, code, fix string) {
			id := observation.Get(name)
			if first, repeated := seen.add(id); repeated {
				breach(code, id, func() (string, string) {
					return fmt.Sprintf("the %s %s is already used by observations/%d", name, show(id), first), fix
				})
			}
		}
		needNew(seenObservations, "observation_id", "DUPLICATE-OBSERVATION-ID", "Give each observation its own id, or remove the copy.")
		needNew(seenUnits, "experimental_unit_id", "DUPLICATE-EXPERIMENTAL-UNIT",
			"Correct the id. If one unit really was measured twice, the groups are not independent and this test does not apply.")
		if group := needGroup("UNKNOWN-GROUP", observation.Get("group_id")); group >= 0 {
			sizes[group]++
		}
	}
	for _, group := range groups {
		if size := sizes[slices.IndexFunc(ids, group.Is)]; size < 2 {
			breach("GROUP-SIZE-BELOW-TWO", group, func() (string, string) {
				return fmt.Sprintf("the group %s has %s, and needs at least 2", show(group), printable.Count(size, "observation")),
					"Add its observations, or correct their group_id."
			})
		}
	}

	for i, summary := range result.Get("group_summaries").Elements() {
		if id, want := summary.Get("group_id"), order.Index(i); !id.Is(want.Text()) {
			breach("", id, func() (string, string) {
				return fmt.Sprintf("found %s, but group_order has %s in this place", show(id), show(want)),
					"List the summaries in the order of group_order."
			})
		}
	}
	return codes
}

// An idSet finds repeated ids without copying them, as a map of strings would.
type idSet struct {
	seed  maphash.Seed
	ids   []strictjson.Value
	slots []int32 // open addressing; each holds an index of ids, plus 1
}

func newIDSet(capacity int) *idSet {
	return &idSet{maphash.MakeSeed(), make([]strictjson.Value, 0, capacity), make([]int32, 2*capacity)}
}

// add reports whether an equal id was added before, and how many came before that one.
func (s *idSet) add(id strictjson.Value) (first int, repeated bool) {
	text := id.Bytes()
	s.ids = append(s.ids, id)
	for at := maphash.Bytes(s.seed, text); ; at++ {
		slot := &s.slots[at%uint64(len(s.slots))]
		if *slot == 0 {
			*slot = int32(len(s.ids))
			return 0, false
		}
		if bytes.Equal(s.ids[*slot-1].Bytes(), text) {
			return int(*slot - 1), true
		}
	}
}
