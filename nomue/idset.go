package nomue

import (
	"bytes"
	"hash/maphash"

	"github.com/assay/assay/internal/format/strictjson"
)

// An idSet finds repeated ids. A map of strings would copy each id, and ids are most of a large Record.
type idSet struct {
	seed maphash.Seed
	ids  []strictjson.Value
	// slots is a hash table with open addressing. A slot holds an index of ids plus 1, or 0 if it is free.
	slots []int32
}

// newIDSet returns a set to which at most capacity ids may be added.
func newIDSet(capacity int) *idSet {
	return &idSet{
		seed:  maphash.MakeSeed(),
		ids:   make([]strictjson.Value, 0, capacity),
		slots: make([]int32, 2*capacity),
	}
}

// add reports whether an equal id was added before. If so, first is the index of that one.
func (s *idSet) add(id strictjson.Value) (first int, repeated bool) {
	text := id.Bytes()
	s.ids = append(s.ids, id)
	for probe := maphash.Bytes(s.seed, text); ; probe++ {
		slot := &s.slots[probe%uint64(len(s.slots))]
		if *slot == 0 {
			*slot = int32(len(s.ids))
			return 0, false
		}
		earlier := int(*slot - 1)
		if bytes.Equal(s.ids[earlier].Bytes(), text) {
			return earlier, true
		}
	}
}
