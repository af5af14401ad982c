package strictjson

import (
	"bytes"
	"fmt"
	"math"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"
)

// Parse reads src in one pass, without recursion.
func Parse(src []byte, limits Limits) *Document {
	for _, limit := range []*int{&limits.Depth, &limits.GiveUpDepth, &limits.StringUnits, &limits.IntegerDigits} {
		if *limit == 0 {
			*limit = math.MaxInt
		}
	}
	p := parser{Document: &Document{src: src}, limits: limits}
	if len(src) >= endMask {
		p.raise(BadSyntax, 0, "the text is larger than 256 MiB")
		return p.Document
	}
	p.nodes = make([]node, 0, min(len(src)/12+8, 4096))
	if p.complete = p.run(); !p.complete {
		if at := InvalidUTF8(src); at >= 0 {
			p.raise(BadEncoding, at, fmt.Sprintf("byte 0x%02X is not UTF-8", src[at]))
		}
	}
	return p.Document
}

// InvalidUTF8 returns the offset of the first byte that is not UTF-8, or -1.
func InvalidUTF8(text []byte) int {
	// The standard library takes twice as long as SHA-256 over text that is not ASCII.
	if simd.Valid(text) {
		return -1
	}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
	return -1
}

type parser struct {
	*Document
	limits  Limits
	raised  uint16   // a bit for each Problem
	members []member // scratch space for finding duplicates
}

// stop is the offset that a scanning step returns when the parse cannot go on.
const stop = -1

// run reports whether the whole text was one value. While a container is open,
// its node's end holds its parent's index, so the tape is also the stack.
func (p *parser) run() bool {
	src := p.src
	at, open, depth := 0, 0, 0
	for {
		// A value starts here.
		if at = skipSpace(src, at); depth >= p.limits.Depth {
			p.raise(TooDeep, at, "values are nested too deeply")
		}
		if at < len(src) && (src[at] == '{' || src[at] == '[') {
			kind := Array
			if src[at] == '{' {
				kind = Object
			}
			p.push(at, kind, open)
			open = len(p.nodes) - 1
			if depth++; depth >= p.limits.GiveUpDepth {
				p.raise(TooDeep, at, "values are nested too deeply")
				return false
			}
			if at = skipSpace(src, at+1); at == len(src) || src[at] != closer(kind) {
				if kind == Object {
					at = p.name(at)
				}
				if at == stop {
					return false
				}
				continue
			}
		} else if at = p.scalar(at); at == stop {
			return false
		}

		// Close containers until a comma calls for another value.
		for {
			if at = skipSpace(src, at); depth == 0 {
				return at == len(src) || p.unexpected(at, "nothing after the top value") != stop
			}
			container := p.nodes[open]
			kind := container.kind()
			if at < len(src) && src[at] == ',' {
				if at++; kind == Object {
					at = p.name(skipSpace(src, at))
				}
				if at == stop {
					return false
				}
				break
			}
			if at == len(src) || src[at] != closer(kind) {
				p.unexpected(at, fmt.Sprintf("',' or '%c'", closer(kind)))
				return false
			}
			p.nodes[open].tail = uint32(kind)<<kindShift | uint32(len(p.nodes))
			if kind == Object && !p.has(Duplicate) {
				p.findDuplicate(open)
			}
			at, open, depth = at+1, container.end(), depth-1
		}
	}
}

func closer(kind Kind) byte {
	if kind == Object {
		return '}'
	}
	return ']'
}

func skipSpace(src []byte, at int) int {
	for at < len(src) && src[at] <= ' ' && (src[at] == ' ' || src[at] == '\n' || src[at] == '\t' || src[at] == '\r') {
		at++
	}
	return at
}

func (p *parser) push(start int, kind Kind, end int) {
	if len(p.nodes) == cap(p.nodes) {
		p.grow(start)
	}
	p.nodes = append(p.nodes, node{uint32(start), uint32(kind)<<kindShift | uint32(end)})
}

// grow sizes the tape from the density so far, so that it is seldom copied twice.
// The step is capped, since the parse may be about to give up.
func (p *parser) grow(at int) {
	have := len(p.nodes)
	forecast := int(float64(have) * float64(len(p.src)) / float64(at+1) * 1.05)
	p.nodes = append(make([]node, 0, min(max(forecast, have+have/2), 16*have)), p.nodes...)
}

// name scans a member name and its colon.
func (p *parser) name(at int) int {
	if at == len(p.src) || p.src[at] != '"' {
		return p.unexpected(at, "a member name in double quotes")
	}
	if at = p.text(at); at == stop {
		return stop
	}
	if at = skipSpace(p.src, at); at == len(p.src) || p.src[at] != ':' {
		return p.unexpected(at, "':'")
	}
	return at + 1
}

func (p *parser) scalar(at int) int {
	rest := p.src[at:]
	starts := func(word string) bool { return len(rest) >= len(word) && string(rest[:len(word)]) == word }
	literal := func(kind Kind, size int) int {
		p.push(at, kind, at+size)
		return at + size
	}
	switch {
	case starts(`"`):
		return p.text(at)
	case isDigit(rest, 0), starts("-") && isDigit(rest, 1):
		return p.number(at)
	case starts("true"):
		return literal(Bool, len("true"))
	case starts("false"):
		return literal(Bool, len("false"))
	case starts("null"):
		return literal(Null, len("null"))
	case starts("NaN"), starts("Infinity"), starts("-Infinity"):
		p.raise(NonFinite, at, "JSON has no NaN or Infinity")
		return stop
	}
	return p.unexpected(at, "a value")
}

func (p *parser) has(problem Problem) bool { return p.raised&(1<<problem) != 0 }

func (p *parser) raise(problem Problem, at int, detail string) {
	if !p.has(problem) {
		p.raised |= 1 << problem
		p.faults = append(p.faults, &Fault{Problem: problem, Offset: at, Detail: detail, src: p.src})
	}
}

func (p *parser) unexpected(at int, wanted string) int {
	found := "the end of the text"
	if at < len(p.src) {
		r, _ := utf8.DecodeRune(p.src[at:])
		switch found = fmt.Sprintf("%+q", r); {
		case r == '/':
			found += " (JSON has no comments)"
		case r == '\uFEFF':
			found = "a byte order mark"
		case (r == '}' || r == ']') && bytes.HasSuffix(bytes.TrimSpace(p.src[:at]), []byte(",")):
			found += " after a trailing comma"
		}
	}
	p.raise(BadSyntax, at, "expected "+wanted+", found "+found)
	return stop
}

// findDuplicate looks for a repeated name in the object that has just closed.
func (p *parser) findDuplicate(object int) {
	p.members = p.appendMembers(p.members[:0], object)
	members := p.members
	repeated := 0 // no name is the root node
	if len(members) <= 12 {
	pairs:
		for i, later := range members {
			for _, earlier := range members[:i] {
				if string(earlier.name) == string(later.name) {
					repeated = later.node
					break pairs
				}
			}
		}
	} else {
		sortMembers(members, bytes.Compare)
		for i := 1; i < len(members); i++ {
			if bytes.Equal(members[i-1].name, members[i].name) && (repeated == 0 || members[i].node < repeated) {
				repeated = members[i].node
			}
		}
	}
	if repeated != 0 {
		name := Value{p.Document, repeated}
		p.raise(Duplicate, name.Offset(), fmt.Sprintf("the member name %.60q appears twice in one object", name.Bytes()))
	}
}
