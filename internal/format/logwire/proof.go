package logwire

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/mod/sumdb/tlog"
)

// The headers that carry a proof.
const (
	// RequestHeader asks for a proof, with the value [RequestValue].
	RequestHeader = "Assay-Log"
	RequestValue  = "1"

	CheckpointHeader = "Assay-Log-Checkpoint"
	EntryHeader      = "Assay-Log-Entry"
	RevocationHeader = "Assay-Log-Revocation"
)

// maxPath is the height of a tree of [MaxSize] leaves.
const maxPath = 48

// A Proof is what a registry adds to an answer. Nothing in it can be relied on until it is checked.
type Proof struct {
	// Checkpoint is signed, and may be cosigned.
	Checkpoint []byte
	// Entry is nil if the registry holds no such record.
	Entry *LeafProof
	// Revocation is nil unless the answer has the member revoked_at.
	Revocation *LeafProof
}

// A LeafProof shows that one leaf is in a checkpoint's tree.
type LeafProof struct {
	Index   int64
	Opening Opening
	// Path leads from the leaf to the root. The leaf's sibling comes first.
	Path []Hash
}

// Against returns the same proof for another checkpoint of the log, such as one that witnesses
// have cosigned. tree must be that checkpoint's. It fails if the checkpoint is older than a leaf.
func (p Proof) Against(signed []byte, tree *Tree) (Proof, error) {
	entry, err := p.Entry.against(tree)
	if err != nil {
		return Proof{}, err
	}
	revocation, err := p.Revocation.against(tree)
	if err != nil {
		return Proof{}, err
	}
	return Proof{Checkpoint: signed, Entry: entry, Revocation: revocation}, nil
}

func (p *LeafProof) against(tree *Tree) (*LeafProof, error) {
	if p == nil {
		return nil, nil
	}
	path, err := tree.Prove(p.Index)
	return &LeafProof{Index: p.Index, Opening: p.Opening, Path: path}, err
}

// MinSize returns the size of the smallest checkpoint that holds the proof's leaves.
func (p Proof) MinSize() int64 {
	var size int64
	for _, leaf := range []*LeafProof{p.Entry, p.Revocation} {
		if leaf != nil {
			size = max(size, leaf.Index+1)
		}
	}
	return size
}

// SetHeaders passes each of the proof's response headers to set.
func (p Proof) SetHeaders(set func(name, value string)) {
	set(CheckpointHeader, encodeBase64(p.Checkpoint))
	if p.Entry != nil {
		set(EntryHeader, p.Entry.header())
	}
	if p.Revocation != nil {
		set(RevocationHeader, p.Revocation.header())
	}
}

func (p *LeafProof) header() string {
	path := make([]byte, 0, len(p.Path)*tlog.HashSize)
	for _, hash := range p.Path {
		path = append(path, hash[:]...)
	}
	return fmt.Sprintf("%d;%s;%s", p.Index, encodeBase64(p.Opening.bytes()), encodeBase64(path))
}

// ErrNoCheckpoint means that a response has none of the log's headers, or lacks the first of them.
var ErrNoCheckpoint = errors.New("the response has no " + CheckpointHeader + " header")

// ParseHeaders reads a proof from a response. get returns a header's value, or "" if there is none.
func ParseHeaders(get func(name string) string) (Proof, error) {
	if get(CheckpointHeader) == "" {
		return Proof{}, ErrNoCheckpoint
	}
	checkpoint, ok := decodeBase64(get(CheckpointHeader))
	if !ok {
		return Proof{}, fmt.Errorf("the %s header is not base64", CheckpointHeader)
	}
	entry, err := parseLeafHeader(get(EntryHeader))
	if err != nil {
		return Proof{}, fmt.Errorf("the %s header: %w", EntryHeader, err)
	}
	revocation, err := parseLeafHeader(get(RevocationHeader))
	if err != nil {
		return Proof{}, fmt.Errorf("the %s header: %w", RevocationHeader, err)
	}
	return Proof{Checkpoint: checkpoint, Entry: entry, Revocation: revocation}, nil
}

// parseLeafHeader returns nil for an absent header.
func parseLeafHeader(value string) (*LeafProof, error) {
	if value == "" {
		return nil, nil
	}
	fields := strings.SplitN(value, ";", 3)
	if len(fields) != 3 {
		return nil, errors.New("it is not an index, an opening and a path")
	}
	proof, err := newLeafProof(fields[0], fields[1])
	if err != nil {
		return nil, err
	}
	path, ok := decodeBase64(fields[2])
	if !ok || len(path)%tlog.HashSize != 0 || len(path) > maxPath*tlog.HashSize {
		return nil, errPath
	}
	for ; len(path) > 0; path = path[tlog.HashSize:] {
		proof.Path = append(proof.Path, Hash(path))
	}
	return proof, nil
}

var errPath = errors.New("its path is malformed")

// newLeafProof reads the two parts that a header and a proof file spell alike.
func newLeafProof(index, opening string) (*LeafProof, error) {
	number, ok := ParseSize(index)
	if !ok {
		return nil, errors.New("its index is malformed")
	}
	data, ok := decodeBase64(opening)
	if !ok {
		return nil, errOpening
	}
	parsed, err := parseOpening(data)
	return &LeafProof{Index: number, Opening: parsed}, err
}
