package log

import (
	"context"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
)

// A WritableStorage is a [Storage] in which nobody else writes at the same time.
type WritableStorage interface {
	Storage
	// WriteChunk adds a chunk, or replaces it with a longer one. It must not keep data.
	WriteChunk(ctx context.Context, id ChunkID, data []byte) error
}

// A Builder adds leaves to a stored tree. It holds only the tree's right edge in memory.
type Builder struct {
	storage WritableStorage
	// size counts the leaves so far, and stored those that the last flush covered.
	size, stored int64
	// edge holds, for each level, the chunk that is not full yet.
	edge [][]byte
}

// NewBuilder returns a builder that continues the stored tree of a size.
func NewBuilder(ctx context.Context, storage WritableStorage, size int64) (*Builder, error) {
	b := &Builder{storage: storage, size: size, stored: size}
	for level := 0; size>>(level*chunkHeight) > 0; level++ {
		data, err := readChunk(ctx, storage, edgeOf(level, size), size)
		if err != nil {
			return nil, err
		}
		b.edge = append(b.edge, data)
	}
	return b, nil
}

// edgeOf names the chunk to which a tree of a size adds its next item of a level.
func edgeOf(level int, size int64) ChunkID {
	return ChunkID{Level: level, Number: size >> ((level + 1) * chunkHeight)}
}

// Size returns the number of leaves, which is also the index of the next one.
func (b *Builder) Size() int64 { return b.size }

// Add appends a leaf. It may stay in memory until [Builder.Flush].
func (b *Builder) Add(ctx context.Context, leaf logwire.Leaf) error {
	item := leaf.Bytes()
	index := b.size
	b.size++
	for level := 0; ; level++ {
		if level == len(b.edge) {
			b.edge = append(b.edge, nil)
		}
		id := edgeOf(level, index)
		b.edge[level] = append(b.edge[level], item...)
		if id.widthAt(b.size) < chunkWidth {
			return nil
		}
		// The chunk is full, so its root is the next item of the level above.
		if err := b.storage.WriteChunk(ctx, id, b.edge[level]); err != nil {
			return err
		}
		item = hashChunk(id, b.edge[level])[chunkHeight][0][:]
		b.edge[level] = b.edge[level][:0]
	}
}

// Flush stores what is still in memory, and returns the tree's root.
func (b *Builder) Flush(ctx context.Context) (logwire.Hash, error) {
	for level, data := range b.edge {
		id := edgeOf(level, b.size)
		if id.widthAt(b.size) == id.widthAt(b.stored) {
			continue
		}
		if err := b.storage.WriteChunk(ctx, id, data); err != nil {
			return logwire.Hash{}, err
		}
	}
	b.stored = b.size
	// The root depends on the edge alone.
	return tlog.TreeHash(b.size, hashReader(func(id ChunkID) (*chunkHashes, error) {
		return hashChunk(id, b.edge[id.Level]), nil
	}))
}
