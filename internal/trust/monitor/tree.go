package monitor

import (
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// A growingTree computes the root of a Merkle tree from its leaves' hashes, without keeping them.
type growingTree struct {
	size int64
	// subtrees holds the root of each complete subtree, the largest first. There is one for each bit set in size.
	subtrees []tlog.Hash
}

func (t *growingTree) add(leaf tlog.Hash) {
	// As with a carry in binary addition, two subtrees of one height merge into the next.
	merged := leaf
	for carry := t.size; carry%2 == 1; carry /= 2 {
		last := len(t.subtrees) - 1
		merged = tlog.NodeHash(t.subtrees[last], merged)
		t.subtrees = t.subtrees[:last]
	}
	t.subtrees = append(t.subtrees, merged)
	t.size++
}

// root returns the root of a tree that has at least one leaf.
func (t *growingTree) root() tlog.Hash {
	last := len(t.subtrees) - 1
	root := t.subtrees[last]
	for _, left := range slices.Backward(t.subtrees[:last]) {
		root = tlog.NodeHash(left, root)
	}
	return root
}
