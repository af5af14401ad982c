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
// The zero Canonical is the form that KNOBE and the registry API share: names in
// code point order, integers with their own digits, other numbers as Python
// prints floats. The writers recurse, so bound a document's depth first.
type Canonical struct {
	// JCS selects RFC 8785: names in UTF-16 order, numbers as ECMAScript prints them.
	JCS bool
	// Omit names a member of the top object to leave out.
	Omit string
	// Normalize, if set, rewrites each name and string. It must leave ASCII alone.
	Normalize func([]byte) []byte
	// QuoteNumbers writes each number as a string, whole ones below 1e16 as integers.
	QuoteNumbers bool
}

// Append appends the canonical form of v. The error is a [*Fault]: [Overflow],
// or [Duplicate] for names that are equal, perhaps only once normalized.
func (c Canonical) Append(dst []byte, v Value) ([]byte, error) {
	w := writer{Canonical: c, out: dst}
	w.value(v, c.Omit)
	return w.out, w.err
}

// Write is [Canonical.Append] in bounded memory, for hashing.
func (c Canonical) Write(sink io.Writer, v Value) error {
	w := writer{Canonical: c, sink: sink, out: make([]byte, 0, min(len(v.doc.src), 2*flushSize))}
	w.value(v, c.Omit)
	w.flush()
	return w.err
}

const flushSize = 16 << 10

type writer struct {
	Canonical
	out     []byte
	sink    io.Writer
	members []member // a stack, with a run for each open object
	err     error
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

func (w *writer) value(v Value, omit string) {
	if w.sink != nil && len(w.out) >= flushSize {
		w.flush()
	}
	switch n := v.node(); n.kind() {
	case Object:
		w.object(v, omit)
	case Array:
		w.out = append(w.out, '[')
		for i, element := range v.Elements() {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			w.value(element, "")
		}
		w.out = append(w.out, ']')
	case Number:
		w.number(v)
	case String:
		switch {
		case w.Normalize != nil:
			w.out = AppendQuote(w.out, w.Normalize(v.Bytes()))
		case n.escaped():
			w.out = AppendQuote(w.out, v.Bytes())
		default:
			w.out = append(w.out, v.Raw()...)
		}
	default:
		w.out = append(w.out, v.Raw()...)
	}
}

func (w *writer) object(v Value, omit string) {
	base := len(w.members)
	w.members = v.doc.appendMembers(w.members, v.index)
	members := w.members[base:] // stays valid if the stack moves, as nothing below is rewritten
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
	w.out = append(w.out, '{')
	first := true
	for i, m := range members {
		if i > 0 && bytes.Equal(m.name, members[i-1].name) {
			w.fail(Duplicate, Value{v.doc, m.node}, fmt.Sprintf("two members of one object are both named %.60q", m.name))
		}
		if omit != "" && string(m.name) == omit {
			continue
		}
		if !first {
			w.out = append(w.out, ',')
		}
		first = false
		w.out = append(AppendQuote(w.out, m.name), ':')
		w.value(Value{v.doc, m.node + 1}, "")
	}
	w.out = append(w.out, '}')
	w.members = w.members[:base]
}

func (w *writer) number(v Value) {
	if w.QuoteNumbers {
		w.out = append(w.out, '"')
		defer func() { w.out = append(w.out, '"') }()
	}
	if !w.JCS && v.IsInteger() {
		digits := v.Raw()
		if string(digits) == "-0" {
			digits = digits[1:]
		}
		w.out = append(w.out, digits...)
		return
	}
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

// compareUTF16 orders UTF-8 text by its UTF-16 code units. That differs from byte
// order only in that U+E000 to U+FFFF, whose lead bytes are EE and EF, come last.
func compareUTF16(a, b []byte) int {
	rank := func(c byte) int {
		if c == 0xEE || c == 0xEF {
			return int(c) + 0x100
		}
		return int(c)
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return rank(a[i]) - rank(b[i])
		}
	}
	return len(a) - len(b)
}
