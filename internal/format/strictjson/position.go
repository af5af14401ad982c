package strictjson

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Position is a place in a text. Both parts start at 1, and columns count characters.
type Position struct{ Line, Column int }

// A Locator turns offsets into positions. It goes on from the offset that it located last,
// so ask in rising order: then all the calls together read the text once.
type Locator struct {
	src      []byte
	offset   int
	position Position // of offset
}

// NewLocator returns a Locator for src.
func NewLocator(src []byte) *Locator {
	return &Locator{src: src, position: Position{Line: 1, Column: 1}}
}

// Locate returns the position of the byte at offset.
func (l *Locator) Locate(offset int) Position {
	if offset < l.offset {
		*l = *NewLocator(l.src)
	}
	passed := l.src[l.offset:offset]
	if lineEnds := bytes.Count(passed, []byte("\n")); lineEnds > 0 {
		l.position = Position{Line: l.position.Line + lineEnds, Column: 1}
		passed = passed[bytes.LastIndexByte(passed, '\n')+1:]
	}
	l.position.Column += utf8.RuneCount(passed)
	l.offset = offset
	return l.position
}

// PointerTo returns the RFC 6901 pointer, from v, of the innermost value or member that
// starts at or before offset. Each call walks from v, so do not call it for every value.
func (v Value) PointerTo(offset int) string {
	var pointer strings.Builder
	for v.Offset() < offset {
		child, step := v.lastChildUpTo(offset)
		if !child.Exists() {
			break
		}
		pointer.WriteString("/" + step)
		v = child
	}
	return pointer.String()
}

// lastChildUpTo returns the value of the last member or element that starts at or before
// offset, and the step of a pointer that selects it.
func (v Value) lastChildUpTo(offset int) (child Value, step string) {
	if v.Kind() == Object {
		var childName Value
		for name, value := range v.Members() {
			if name.Offset() > offset {
				break
			}
			childName = name
			child = value
		}
		return child, escapePointerStep(childName.Text())
	}

	childIndex := 0
	for index, element := range v.Elements() {
		if element.Offset() > offset {
			break
		}
		childIndex = index
		child = element
	}
	return child, strconv.Itoa(childIndex)
}

func escapePointerStep(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}
