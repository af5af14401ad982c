package strictjson

// A node is one value or member name. A container's node is followed by the nodes of all
// that it holds. In an object, each name's node is followed by its value's.
type node struct {
	// start is the offset in the source.
	start uint32
	// packed holds three things, from the high bits down: the kind (3 bits), whether a
	// string has escapes (1 bit), and the end (28 bits).
	packed uint32
}

const (
	nodeSize   = 8 // bytes
	endBits    = 28
	endMask    = 1<<endBits - 1
	escapedBit = 1 << endBits
	kindShift  = endBits + 1
)

func newNode(start int, kind Kind, end int) node {
	return node{start: uint32(start), packed: uint32(kind)<<kindShift | uint32(end)}
}

func (n node) kind() Kind { return Kind(n.packed >> kindShift) }

func (n node) isContainer() bool { return n.kind() >= Array }

func (n node) hasEscapes() bool { return n.packed&escapedBit != 0 }

// end is the source offset just past a scalar. For a container, it is the index of the
// first node that the container does not hold.
func (n node) end() int { return int(n.packed & endMask) }

// skip returns the index of the node after the value at index, and after all that it holds.
func (d *Document) skip(index int) int {
	if n := d.nodes[index]; n.isContainer() {
		return n.end()
	}
	return index + 1
}

// content returns the decoded content of a string's node. It copies only if there are escapes.
func (d *Document) content(n node) []byte {
	closingQuote := n.end() - 1
	raw := d.src[n.start+1 : closingQuote : closingQuote] // capped, so that an append cannot reach the source
	if n.hasEscapes() {
		return unescape(raw)
	}
	return raw
}
