package strictjson

import (
	"bytes"
	"iter"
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
	index int // of its node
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

// containerEnd returns the source offset just past a container's closing bracket.
//
// A node does not record that offset. But after the container's last node come only white
// space and closing brackets: one for each container that ends with that node.
func (v Value) containerEnd() int {
	endIndex := v.node().end()
	last := v.doc.nodes[endIndex-1]
	at := last.end()
	if last.isContainer() { // an empty one, since no node follows it
		at = int(last.start) + 1
	}
	for _, n := range v.doc.nodes[v.index:endIndex] {
		if n.isContainer() && n.end() == endIndex {
			at = skipSpace(v.doc.src, at) + 1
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
	return v.doc.content(n)
}

// Text returns a string's content.
func (v Value) Text() string { return string(v.Bytes()) }

// Is reports whether the value is the given string.
func (v Value) Is(text string) bool { return v.Kind() == String && string(v.Bytes()) == text }

// True reports whether the value is the literal true.
func (v Value) True() bool { return v.Kind() == Bool && v.doc.src[v.Offset()] == 't' }

// Float returns a number's nearest binary64 value, which is infinite on overflow.
func (v Value) Float() float64 {
	n := v.node()
	if n.kind() != Number {
		return 0
	}
	return parseFloat(v.doc.src[n.start:n.end()])
}

// IsInteger reports whether the value is a number written without a fraction or an exponent.
func (v Value) IsInteger() bool { return v.Kind() == Number && !bytes.ContainsAny(v.Raw(), ".eE") }

// Get returns an object's member. It searches the members in order.
func (v Value) Get(name string) Value {
	object := v.node()
	if object.kind() != Object {
		return Value{}
	}
	doc := v.doc
	for i := v.index + 1; i < object.end(); i = doc.skip(i + 1) {
		// This spells out Document.content, because a call for each member is measurably slower.
		key := doc.nodes[i]
		text := doc.src[key.start+1 : key.end()-1]
		if key.hasEscapes() {
			text = unescape(text)
		}
		if string(text) == name {
			return Value{doc, i + 1}
		}
	}
	return Value{}
}

// Members yields an object's names and values in document order.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		object := v.node()
		if object.kind() != Object {
			return
		}
		for i := v.index + 1; i < object.end(); i = v.doc.skip(i + 1) {
			if !yield(Value{v.doc, i}, Value{v.doc, i + 1}) {
				return
			}
		}
	}
}

// Elements yields an array's indexes and values.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		array := v.node()
		if array.kind() != Array {
			return
		}
		count := 0
		for i := v.index + 1; i < array.end(); i = v.doc.skip(i) {
			if !yield(count, Value{v.doc, i}) {
				return
			}
			count++
		}
	}
}

// Index returns an array's element. It walks the array up to there, so a loop should use [Value.Elements].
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
