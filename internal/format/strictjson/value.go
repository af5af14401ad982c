package strictjson

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
)

// A Kind is a JSON type.
type Kind uint8

// The kinds. Missing is the kind of the zero [Value].
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would, with its article.
func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// A Value is one place in a [Document]. A method that does not apply to its kind
// returns a zero result, so look-ups can be chained without checks.
type Value struct {
	doc   *Document
	index int
}

func (v Value) node() node {
	if v.doc == nil {
		return node{}
	}
	return v.doc.nodes[v.index]
}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.node().kind() }

// Exists reports whether there is a value, null included.
func (v Value) Exists() bool { return v.doc != nil }

// IsSet reports whether there is a value other than null.
func (v Value) IsSet() bool { return v.Kind() > Null }

// Offset returns where the value starts in the source.
func (v Value) Offset() int { return int(v.node().start) }

// Raw returns the value's source text, which must not be changed.
func (v Value) Raw() []byte {
	n := v.node()
	switch n.kind() {
	case Missing:
		return nil
	case Array, Object:
		return v.doc.src[n.start:v.containerEnd()]
	}
	return v.doc.src[n.start:n.end()]
}

// containerEnd finds the closing bracket. Only closing brackets and space lie
// between it and the container's last node.
func (v Value) containerEnd() int {
	doc, after := v.doc, v.node().end()
	last := doc.nodes[after-1]
	at := last.end()
	if last.kind() >= Array {
		at = int(last.start) + 1
	}
	for _, n := range doc.nodes[v.index:after] {
		if n.kind() >= Array && n.end() == after {
			at = skipSpace(doc.src, at) + 1
		}
	}
	return at
}

// Bytes returns a string's content, which must not be changed.
func (v Value) Bytes() []byte {
	n := v.node()
	if n.kind() != String {
		return nil
	}
	raw := v.doc.src[n.start+1 : n.end()-1 : n.end()-1]
	if n.escaped() {
		return unescape(raw)
	}
	return raw
}

// Text returns a string's content.
func (v Value) Text() string { return string(v.Bytes()) }

// Is reports whether the value is the given string.
func (v Value) Is(text string) bool { return v.Kind() == String && string(v.Bytes()) == text }

// True reports whether the value is the literal true.
func (v Value) True() bool { return v.Kind() == Bool && v.doc.src[v.Offset()] == 't' }

// Float returns a number's nearest binary64 value, which is infinite on overflow.
func (v Value) Float() float64 {
	if v.Kind() != Number {
		return 0
	}
	return parseFloat(v.Raw())
}

// IsInteger reports whether the value is a number written without a fraction or an exponent.
func (v Value) IsInteger() bool { return v.Kind() == Number && !bytes.ContainsAny(v.Raw(), ".eE") }

// Get returns an object's member.
func (v Value) Get(name string) Value {
	if object := v.node(); object.kind() == Object {
		doc := v.doc
		for i := v.index + 1; i < object.end(); i = doc.next(i + 1) {
			key := doc.nodes[i]
			if raw := doc.src[key.start+1 : key.end()-1]; key.escaped() && string(unescape(raw)) == name || !key.escaped() && string(raw) == name {
				return Value{doc, i + 1}
			}
		}
	}
	return Value{}
}

// Members yields an object's names and values in document order.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if n := v.node(); n.kind() == Object {
			for i := v.index + 1; i < n.end(); i = v.doc.next(i + 1) {
				if !yield(Value{v.doc, i}, Value{v.doc, i + 1}) {
					return
				}
			}
		}
	}
}

// Elements yields an array's indexes and values.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if n := v.node(); n.kind() == Array {
			for count, i := 0, v.index+1; i < n.end(); count, i = count+1, v.doc.next(i) {
				if !yield(count, Value{v.doc, i}) {
					return
				}
			}
		}
	}
}

// Index returns an array's element.
func (v Value) Index(index int) Value {
	for i, element := range v.Elements() {
		if i == index {
			return element
		}
	}
	return Value{}
}

// Len returns the number of an array's elements or an object's members.
func (v Value) Len() int {
	count := 0
	for range v.Elements() {
		count++
	}
	for range v.Members() {
		count++
	}
	return count
}

// A member is a decoded name and the index of its node. The value's node is the next.
type member struct {
	name []byte
	node int
}

func (d *Document) appendMembers(dst []member, object int) []member {
	for name := range (Value{d, object}).Members() {
		if len(dst) == cap(dst) {
			dst = slices.Grow(dst, max(Value{d, object}.Len(), 16))
		}
		dst = append(dst, member{name.Bytes(), name.index})
	}
	return dst
}

func sortMembers(members []member, compare func(a, b []byte) int) {
	slices.SortFunc(members, func(a, b member) int { return cmp.Or(compare(a.name, b.name), a.node-b.node) })
}
