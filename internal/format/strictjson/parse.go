package strictjson

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// Parse reads src in one pass, without recursion.
func Parse(src []byte, limits Limits) *Document {
	p := parser{Document: &Document{src: src}, limits: limits.filled()}
	if len(src) >= endMask {
		p.raise(BadSyntax, 0, "the text is larger than 256 MiB")
		return p.Document
	}
	// Ordinary JSON has about one node in 12 bytes. A long text starts small, and then grows by its own density.
	p.nodes = make([]node, 0, min(len(src)/12+8, 4096))
	p.complete = p.scanDocument()
	if p.complete {
		return p.Document
	}
	if at := InvalidUTF8(src); at >= 0 {
		p.raise(BadEncoding, at, fmt.Sprintf("byte 0x%02X is not UTF-8", src[at]))
	}
	return p.Document
}

// A parser fills a Document. Its scanning methods take the offset at which to start.
// They return the offset just past what they read, or [stop].
type parser struct {
	*Document
	limits Limits
	// depth is the number of containers that are open.
	depth int
	// innermost is the index of the innermost open container's node. While a container is
	// open, its node's end holds its parent's index, so the parser needs no other stack.
	innermost int
	raised    uint16   // a bit for each Problem that has been raised
	members   []member // scratch space for finding duplicates
}

// stop is the offset that a scanning method returns when the parse cannot go on.
const stop = -1

const tooDeepDetail = "values are nested too deeply"

// scanDocument reports whether the whole text is one value.
func (p *parser) scanDocument() bool {
	at := 0
	for {
		at = p.scanToInnermostValue(at)
		if at == stop {
			return false
		}
		at = p.scanToNextValue(at)
		if at == stop {
			return false
		}
		if p.depth == 0 {
			break
		}
	}
	if at < len(p.src) {
		p.unexpected(at, "nothing after the top value")
		return false
	}
	return true
}

// scanToInnermostValue starts where a value must stand, and opens each container that starts
// there. It ends past the first scalar, or at the closing bracket of an empty container.
func (p *parser) scanToInnermostValue(at int) int {
	src := p.src
	for {
		at = skipSpace(src, at)
		if p.depth >= p.limits.Depth {
			p.raise(TooDeep, at, tooDeepDetail)
		}
		// Two nodes may come before the next check: this value's, and a member name's.
		if len(p.nodes)+2 > cap(p.nodes) {
			p.growNodes(at)
		}
		var kind Kind
		switch byteAt(src, at) {
		case '{':
			kind = Object
		case '[':
			kind = Array
		case '"':
			return p.scanString(at)
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			return p.scanNumber(at)
		default:
			return p.scanOtherScalar(at)
		}

		if !p.openContainer(at, kind) {
			return stop
		}
		at = skipSpace(src, at+1)
		if byteAt(src, at) == closingBracket(kind) {
			return at
		}
		if kind == Object {
			at = p.scanName(at)
		}
		if at == stop {
			return stop
		}
	}
}

// scanToNextValue starts after a value, and closes each container that ends there. It ends
// where the next value must stand: past a comma and, in an object, a member's name. If the
// top value has ended, it ends past the white space that follows.
func (p *parser) scanToNextValue(at int) int {
	src := p.src
	for {
		at = skipSpace(src, at)
		if p.depth == 0 {
			return at
		}
		kind := p.nodes[p.innermost].kind()
		switch next := byteAt(src, at); {
		case next == ',' && kind == Object:
			return p.scanName(skipSpace(src, at+1))
		case next == ',':
			return at + 1
		case next != closingBracket(kind):
			return p.unexpected(at, fmt.Sprintf("',' or '%c'", closingBracket(kind)))
		}
		p.closeContainer()
		at++
	}
}

// openContainer reports whether the parse may go on inside the new container.
func (p *parser) openContainer(at int, kind Kind) bool {
	p.push(newNode(at, kind, p.innermost))
	p.innermost = len(p.nodes) - 1
	p.depth++
	if p.depth >= p.limits.GiveUpDepth {
		p.raise(TooDeep, at, tooDeepDetail)
		return false
	}
	return true
}

func (p *parser) closeContainer() {
	index := p.innermost
	open := p.nodes[index]
	p.nodes[index] = newNode(int(open.start), open.kind(), len(p.nodes))
	p.innermost = open.end()
	p.depth--
	if open.kind() == Object && !p.hasRaised(Duplicate) {
		p.checkForDuplicate(index)
	}
}

// scanName scans a member's name and its colon.
func (p *parser) scanName(at int) int {
	if byteAt(p.src, at) != '"' {
		return p.unexpected(at, "a member name in double quotes")
	}
	at = p.scanString(at)
	if at == stop {
		return stop
	}
	at = skipSpace(p.src, at)
	if byteAt(p.src, at) != ':' {
		return p.unexpected(at, "':'")
	}
	return at + 1
}

// scanOtherScalar scans a value that starts with neither a bracket, a quote nor a digit.
func (p *parser) scanOtherScalar(at int) int {
	rest := p.src[at:]
	switch {
	case startsWith(rest, "-") && isDigit(rest, 1):
		return p.scanNumber(at)
	case startsWith(rest, "true"):
		return p.pushLiteral(at, Bool, len("true"))
	case startsWith(rest, "false"):
		return p.pushLiteral(at, Bool, len("false"))
	case startsWith(rest, "null"):
		return p.pushLiteral(at, Null, len("null"))
	case startsWith(rest, "NaN"), startsWith(rest, "Infinity"), startsWith(rest, "-Infinity"):
		p.raise(NonFinite, at, "JSON has no NaN or Infinity")
		return stop
	}
	return p.unexpected(at, "a value")
}

func (p *parser) pushLiteral(at int, kind Kind, length int) int {
	p.push(newNode(at, kind, at+length))
	return at + length
}

func (p *parser) push(n node) { p.nodes = append(p.nodes, n) }

// growNodes makes room for as many nodes as the text will have if it stays as dense as it
// was up to the offset at. So the nodes are seldom copied twice. The growth is capped,
// because the parse may be about to give up.
func (p *parser) growNodes(at int) {
	const margin = 1.05
	count := len(p.nodes)
	density := float64(count) / float64(at+1)
	forecast := int(density * float64(len(p.src)) * margin)
	atLeast := count + count/2
	atMost := 16 * count
	grown := make([]node, 0, min(max(forecast, atLeast), atMost))
	p.nodes = append(grown, p.nodes...)
}

func (p *parser) hasRaised(problem Problem) bool { return p.raised&(1<<problem) != 0 }

// raise records a fault, unless one of its kind came earlier.
func (p *parser) raise(problem Problem, at int, detail string) {
	if !p.hasRaised(problem) {
		p.raised |= 1 << problem
		p.faults = append(p.faults, &Fault{Problem: problem, Offset: at, Detail: detail, src: p.src})
	}
}

// unexpected raises a syntax error, and returns [stop].
func (p *parser) unexpected(at int, wanted string) int {
	p.raise(BadSyntax, at, "expected "+wanted+", found "+describeFound(p.src, at))
	return stop
}

// describeFound names what stands at an offset, with a hint if it is a common mistake.
func describeFound(src []byte, at int) string {
	if at >= len(src) {
		return "the end of the text"
	}
	r, _ := utf8.DecodeRune(src[at:])
	quoted := fmt.Sprintf("%+q", r)
	switch {
	case r == '/':
		return quoted + " (JSON has no comments)"
	case r == '\uFEFF':
		return "a byte order mark"
	case (r == '}' || r == ']') && bytes.HasSuffix(bytes.TrimSpace(src[:at]), []byte(",")):
		return quoted + " after a trailing comma"
	}
	return quoted
}

func closingBracket(kind Kind) byte {
	if kind == Object {
		return '}'
	}
	return ']'
}

// isInside reports whether at is an offset of src. Comparing unsigned numbers rules out
// negative offsets too, so the compiler drops its own bounds check from what follows.
func isInside(src []byte, at int) bool { return uint(at) < uint(len(src)) }

// byteAt returns the byte at an offset. Past the end it returns 0, which JSON allows nowhere.
func byteAt(src []byte, at int) byte {
	if isInside(src, at) {
		return src[at]
	}
	return 0
}

func startsWith(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func skipSpace(src []byte, at int) int {
	for isInside(src, at) && isSpace(src[at]) {
		at++
	}
	return at
}

// isSpace starts with a test that settles most bytes at once.
func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }
