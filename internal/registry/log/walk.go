package log

import (
	"bytes"
	"context"
	"slices"

	"github.com/assay/assay/internal/format/logwire"
)

// Walk visits every leaf in order, and builds the tree from them again. It returns [ErrMismatch] if a
// stored hash or the checkpoint's root differs from what the leaves give. That is known only at the end.
func (t Tree) Walk(ctx context.Context, visit func(index int64, leaf logwire.Leaf) error) error {
	comparison := &comparingStorage{Storage: t.Storage}
	rebuilt, err := NewBuilder(ctx, comparison, 0)
	if err != nil {
		return err
	}
	for id := (ChunkID{}); rebuilt.Size() < t.Checkpoint.Size; id.Number++ {
		data, err := readChunk(ctx, t.Storage, id, t.Checkpoint.Size)
		if err != nil {
			return err
		}
		for item := range slices.Chunk(data, logwire.LeafSize) {
			leaf, err := logwire.ParseLeaf(item)
			if err != nil {
				return Mismatch("leaf %d is damaged", rebuilt.Size())
			}
			if err := visit(rebuilt.Size(), leaf); err != nil {
				return err
			}
			if err := rebuilt.Add(ctx, leaf); err != nil {
				return err
			}
		}
	}

	root, err := rebuilt.Flush(ctx)
	switch {
	case err != nil:
		return err
	case root != t.Checkpoint.Root:
		return Mismatch("the stored leaves do not give the log's root")
	case comparison.differs:
		return Mismatch("a stored hash is not the one that the leaves give")
	}
	return nil
}

// A comparingStorage writes nothing. It notes whether a chunk that it is given differs from the stored one.
type comparingStorage struct {
	Storage
	differs bool
}

func (c *comparingStorage) WriteChunk(ctx context.Context, id ChunkID, data []byte) error {
	if id.Level == 0 {
		return nil // these leaves were read from that very chunk
	}
	stored, err := c.ReadChunk(ctx, id)
	c.differs = c.differs || !bytes.HasPrefix(stored, data)
	return err
}
