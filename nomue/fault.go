package nomue

import (
	"cmp"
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
	// nowhere is the offset of a fault that has no one place.
	nowhere = -1

	reportABug = "Report this to assay's maintainers, with the file."
)

// noValue stands for the place of a fault that is about the whole input.
var noValue strictjson.Value

// A faultLog gathers faults with their byte offsets. Their lines are found at the end, in one pass.
type faultLog struct {
	entries []faultEntry
	counts  map[faultClass]int
}

type faultEntry struct {
	Fault
	offset int
	class  faultClass // the zero class for a fault that cannot recur
}

// A faultClass identifies the faults that break one rule in the same way.
type faultClass struct {
	rule *rule
	how  string
}

func (l *faultLog) add(fault Fault, offset int) {
	fault.Nth = 1
	l.entries = append(l.entries, faultEntry{Fault: fault, offset: offset})
}

// addRecurring counts a fault that may recur. It calls describe only if the fault will be listed.
func (l *faultLog) addRecurring(class faultClass, offset int, describe func() Fault) {
	if l.counts == nil {
		l.counts = map[faultClass]int{}
	}
	l.counts[class]++
	if l.counts[class] > maxListedAlike {
		return
	}
	fault := describe()
	fault.Nth = l.counts[class]
	l.entries = append(l.entries, faultEntry{fault, offset, class})
}

// locate returns the faults in the order found, with their lines and columns.
func (l *faultLog) locate(src []byte) []Fault {
	if len(l.entries) == 0 {
		return nil
	}
	// The locator reads src only once if it gets the offsets in rising order.
	byOffset := make([]int, len(l.entries))
	for i := range byOffset {
		byOffset[i] = i
	}
	slices.SortFunc(byOffset, func(a, b int) int { return cmp.Compare(l.entries[a].offset, l.entries[b].offset) })

	locator := strictjson.NewLocator(src)
	faults := make([]Fault, len(l.entries))
	for _, i := range byOffset {
		entry := l.entries[i]
		entry.Alike = max(l.counts[entry.class], 1)
		if entry.offset != nowhere {
			position := locator.Locate(entry.offset)
			entry.Line, entry.Column = position.Line, position.Column
		}
		faults[i] = entry.Fault
	}
	return faults
}

// addFault records a fault in the value at, which may be [noValue].
func (v *verification) addFault(kind string, at strictjson.Value, message, fix string) {
	if !at.Exists() {
		v.faults.add(Fault{Kind: kind, Message: message, Fix: fix}, nowhere)
		return
	}
	v.faults.add(v.newFault(kind, at, message, fix), at.Offset())
}

// An explanation words a fault. It is a function so that faults which are only counted cost no text.
type explanation func() (message, fix string)

// addParseFault records a fault that the JSON parser found.
func (v *verification) addParseFault(kind string, found *strictjson.Fault, message, fix string) {
	fault := Fault{Kind: kind, Message: message, Fix: fix}
	// Past the limits on depth and names, a pointer could be megabytes long.
	if v.root.Exists() && v.doc.Fault(strictjson.TooDeep, strictjson.LongString) == nil {
		fault.Pointer = v.root.PointerTo(found.Offset)
	}
	v.faults.add(fault, found.Offset)
}

func (v *verification) newFault(kind string, at strictjson.Value, message, fix string) Fault {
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
