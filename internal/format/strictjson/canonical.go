package strictjson

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"
)

// A Canonical is a way to write a value with sorted members and no white space.
//
// The zero Canonical is the form that KNOBE and the registry API share. Names are in
// code point order, integers keep their own digits, and other numbers are written as
// Python prints floats. Writing is recursive, so bound a document's depth first.
type Canonical struct {
	// JCS selects RFC 8785: names in UTF-16 order, numbers as ECMAScript prints them.
	JCS bool
	// Omit names a member of the top object to leave out.
	Omit string
	// Normalize, if set, rewrites each name and string. It must leave ASCII alone.
	Normalize func([]byte) []byte
	// QuoteNumbers writes each number as a string. A whole number below 1e16 then has no fraction.
	QuoteNumbers bool
}

// Append appends the canonical form of v. The error is a [*Fault]. Its problem is
// [Overflow], or [Duplicate] for two names that are equal or become equal when normalized.
func (c Canonical) Append(dst []byte, v Value) ([]byte, error) {
	w := writer{Canonical: c, out: dst}
	w.writeValue(v, c.Omit)
	return w.out, w.err
}

// Write is like [Canonical.Append], but passes the output on in pieces. Use it for hashing.
func (c Canonical) Write(sink io.Writer, v Value) error {
	w := writer{Canonical: c, sink: sink, out: make([]byte, 0, min(len(v.doc.src), 2*flushSize))}
	w.writeValue(v, c.Omit)
	w.flush()
	return w.err
}

// flushSize is how much output a writer collects before it passes it to its sink.
const flushSize = 16 << 10

type writer struct {
	Canonical
	out     []byte
	sink    io.Writer // nil if all the output stays in out
	members []member  // a stack that holds the members of each open object
	err     error     // the first error
}

func (w *writer) flush() {
	if w.err == nil {
		_, w.err = w.sink.Write(w.out)
	}
	w.out = w.out[:0]
}

func (w *writer) fail(problem Problem, at Value, detail string) {
	if w.err == nil {
		w.err = &Fault{Problem: problem, Offset: at.Offset(), Detail: detail, src: at.doc.src}
	}
}

// writeValue writes v. If v is an object, it leaves out the member named omit.
func (w *writer) writeValue(v Value, omit string) {
	if w.sink != nil && len(w.out) >= flushSize {
		w.flush()
	}
	switch n := v.node(); n.kind() {
	case Object:
		w.writeObject(v, omit)
	case Array:
		w.writeArray(v)
	case Number:
		w.writeNumber(v)
	case String:
		w.writeString(v.doc, n)
	default:
		w.out = append(w.out, v.Raw()...)
	}
}

func (w *writer) writeString(doc *Document, n node) {
	switch {
	case w.Normalize != nil:
		w.out = AppendQuote(w.out, w.Normalize(doc.content(n)))
	case n.hasEscapes():
		w.out = AppendQuote(w.out, doc.content(n))
	default: // the source is already canonical
		w.out = append(w.out, doc.src[n.start:n.end()]...)
	}
}

func (w *writer) writeArray(v Value) {
	w.out = append(w.out, '[')
	for i, element := range v.Elements() {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.writeValue(element, "")
	}
	w.out = append(w.out, ']')
}

func (w *writer) writeObject(v Value, omit string) {
	stackSize := len(w.members)
	w.members = v.doc.appendMembers(w.members, v.index)
	// Nested objects only append to the stack. So this slice stays valid, even if they make it move.
	members := w.members[stackSize:]
	w.normalizeAndSort(members)

	w.out = append(w.out, '{')
	written := 0
	for i, m := range members {
		if i > 0 && bytes.Equal(m.name, members[i-1].name) {
			detail := fmt.Sprintf("two members of one object are both named %.60q", m.name)
			w.fail(Duplicate, Value{v.doc, m.index}, detail)
		}
		if omit != "" && string(m.name) == omit {
			continue
		}
		if written > 0 {
			w.out = append(w.out, ',')
		}
		w.out = AppendQuote(w.out, m.name)
		w.out = append(w.out, ':')
		w.writeValue(Value{v.doc, m.index + 1}, "")
		written++
	}
	w.out = append(w.out, '}')
	w.members = w.members[:stackSize]
}

func (w *writer) normalizeAndSort(members []member) {
	if w.Normalize != nil {
		for i := range members {
			members[i].name = w.Normalize(members[i].name)
		}
	}
	if w.JCS {
		sortMembers(members, compareUTF16)
	} else {
		sortMembers(members, bytes.Compare)
	}
}

func (w *writer) writeNumber(v Value) {
	if w.QuoteNumbers {
		w.out = append(w.out, '"')
	}
	if !w.JCS && v.IsInteger() {
		w.writeInteger(v.Raw())
	} else {
		w.writeFloat(v)
	}
	if w.QuoteNumbers {
		w.out = append(w.out, '"')
	}
}

func (w *writer) writeInteger(digits []byte) {
	if string(digits) == "-0" {
		digits = digits[1:]
	}
	w.out = append(w.out, digits...)
}

func (w *writer) writeFloat(v Value) {
	switch x := v.Float(); {
	case math.IsInf(x, 0):
		w.fail(Overflow, v, overflowDetail)
	case w.JCS:
		w.out = appendNumber(w.out, x)
	case w.QuoteNumbers && x == math.Trunc(x) && math.Abs(x) < 1e16:
		w.out = strconv.AppendInt(w.out, int64(x), 10)
	default:
		w.out = appendPythonFloat(w.out, x)
	}
}

// compareUTF16 orders UTF-8 text by its UTF-16 code units.
func compareUTF16(a, b []byte) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return rankInUTF16(a[i]) - rankInUTF16(b[i])
		}
	}
	return len(a) - len(b)
}

// rankInUTF16 places a byte of UTF-8 in UTF-16 order. That differs from byte order in one
// way: the characters U+E000 to U+FFFF, which start with the byte EE or EF, come last.
func rankInUTF16(c byte) int {
	if c == 0xEE || c == 0xEF {
		return int(c) + 0x100
	}
	return int(c)
}
