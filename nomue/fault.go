package nomue

import (
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// A Fault is one reason for a refusal or a failed check. It is not part of the
// protocol's artifact. Message quotes the Record, so escape it before showing it.
type Fault struct {
	// Kind is one of the Fault constants, such as [FaultSyntax].
	Kind string
	// Pointer is an RFC 6901 pointer. It is empty for the root, and if the text is not JSON.
	Pointer string
	// Line and Column count from 1. They are 0 if the fault has no one place.
	Line, Column int
	Message, Fix string
	// Alike is how many faults break the same rule in the same way, this one
	// included. Only the first 100 of them are listed.
	Alike int
	// Nth is this fault's rank among them, from 1.
	Nth int
}

const (
	maxListedAlike = 100
	nowhere        = -1
)

// A faultLog gathers faults by offset. Their lines are found at the end, in one pass.
type faultLog struct {
	entries []faultEntry
	counts  map[likeness]int
}

type faultEntry struct {
	Fault
	offset int
	like   likeness
}

// A likeness is what faults that break one rule in one way have in common.
type likeness struct {
	rule *rule
	how  string
}

func (l *faultLog) add(fault Fault, offset int) {
	fault.Nth = 1
	l.entries = append(l.entries, faultEntry{Fault: fault, offset: offset})
}

// addAlike counts a fault that may recur, and describes it only if it will be listed.
func (l *faultLog) addAlike(like likeness, offset int, describe func() Fault) {
	if l.counts == nil {
		l.counts = map[likeness]int{}
	}
	if l.counts[like]++; l.counts[like] <= maxListedAlike {
		fault := describe()
		fault.Nth = l.counts[like]
		l.entries = append(l.entries, faultEntry{fault, offset, like})
	}
}

// locate returns the faults in the order found, with their positions.
func (l *faultLog) locate(src []byte) []Fault {
	if len(l.entries) == 0 {
		return nil
	}
	faults, byOffset := make([]Fault, len(l.entries)), make([]int, len(l.entries))
	for i := range byOffset {
		byOffset[i] = i
	}
	slices.SortFunc(byOffset, func(a, b int) int { return l.entries[a].offset - l.entries[b].offset })
	locator := strictjson.NewLocator(src)
	for _, i := range byOffset {
		entry := l.entries[i]
		if entry.Alike = max(l.counts[entry.like], 1); entry.offset != nowhere {
			at := locator.Locate(entry.offset)
			entry.Line, entry.Column = at.Line, at.Column
		}
		faults[i] = entry.Fault
	}
	return faults
}

// fault records a fault in a value, or in no one place if there is no value.
func (v *run) fault(kind string, at strictjson.Value, message, fix string) {
	if !at.Exists() {
		v.faults.add(Fault{Kind: kind, Message: message, Fix: fix}, nowhere)
		return
	}
	v.faults.add(v.describe(kind, at, message, fix), at.Offset())
}

func (v *run) describe(kind string, at strictjson.Value, message, fix string) Fault {
	return Fault{Kind: kind, Pointer: v.root.PointerTo(at.Offset()), Message: message, Fix: fix}
}

// show renders a value briefly, for a message.
func show(value strictjson.Value) string {
	switch value.Kind() {
	case strictjson.String:
		return fmt.Sprintf("%q", printable.Cut(value.Text(), 80))
	case strictjson.Array:
		return "an array of " + printable.Count(value.Len(), "item")
	case strictjson.Object, strictjson.Missing:
		return value.Kind().String()
	}
	return printable.Cut(string(value.Raw()), 80)
}
