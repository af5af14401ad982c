package strictjson

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Position is a place in a text. Both parts start at 1, and columns count characters.
type Position struct{ Line, Column int }

// A Locator turns offsets into positions. Rising offsets cost one pass in all.
type Locator struct {
	src    []byte
	offset int
	at     Position
}

// NewLocator returns a Locator for src.
func NewLocator(src []byte) *Locator { return &Locator{src: src, at: Position{1, 1}} }

// Locate returns the position of the byte at offset.
func (l *Locator) Locate(offset int) Position {
	if offset < l.offset {
		*l = *NewLocator(l.src)
	}
	passed := l.src[l.offset:offset]
	if lines := bytes.Count(passed, []byte("\n")); lines > 0 {
		l.at = Position{l.at.Line + lines, 1}
		passed = passed[bytes.LastIndexByte(passed, '\n')+1:]
	}
	l.at.Column += utf8.RuneCount(passed)
	l.offset = offset
	return l.at
}

// PointerTo returns the RFC 6901 pointer, from v, of the innermost value or
// member that starts at or before offset.
func (v Value) PointerTo(offset int) string {
	var pointer strings.Builder
	for v.Offset() < offset {
		var child, childName Value
		childIndex := 0
		for name, value := range v.Members() {
			if name.Offset() > offset {
				break
			}
			child, childName = value, name
		}
		for i, element := range v.Elements() {
			if element.Offset() > offset {
				break
			}
			child, childIndex = element, i
		}
		switch {
		case !child.Exists():
			return pointer.String()
		case childName.Exists():
			pointer.WriteString(pointerStep(childName.Text()))
		default:
			pointer.WriteString("/" + strconv.Itoa(childIndex))
		}
		v = child
	}
	return pointer.String()
}

// pointerStep returns the part of an RFC 6901 pointer that selects a member.
func pointerStep(name string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}
