package log

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
)

// A Tree reads the stored tree as it was at one checkpoint. It is safe for concurrent use.
type Tree struct {
	Storage    Storage
	Checkpoint logwire.Checkpoint
	// Cache may be nil. Trees may share one if each extends the other or is extended by it.
	Cache *Cache
}

// hashReader turns a source of chunks into a source of the tree's hashes.
type hashReader func(ChunkID) (*chunkHashes, error)

// ReadHashes implements [tlog.HashReader].
func (read hashReader) ReadHashes(indexes []int64) ([]logwire.Hash, error) {
	hashes := make([]logwire.Hash, len(indexes))
	var chunk *chunkHashes
	var loaded ChunkID
	for i, index := range indexes {
		height, position := tlog.SplitStoredHashIndex(index)
		row := height % chunkHeight
		hashesInRow := int64(chunkWidth >> row)
		id := ChunkID{Level: height / chunkHeight, Number: position / hashesInRow}
		if chunk == nil || id != loaded {
			var err error
			chunk, err = read(id)
			if err != nil {
				return nil, err
			}
			loaded = id
		}
		hashes[i] = chunk[row][position%hashesInRow]
	}
	return hashes, nil
}

func (t Tree) hashes(ctx context.Context) hashReader {
	return func(id ChunkID) (*chunkHashes, error) {
		key := cacheKey{id, id.widthAt(t.Checkpoint.Size)}
		if cached := t.Cache.get(key); cached != nil {
			return cached, nil
		}
		data, err := readChunk(ctx, t.Storage, id, t.Checkpoint.Size)
		if err != nil {
			return nil, err
		}
		hashes := hashChunk(id, data)
		t.Cache.put(key, hashes)
		return hashes, nil
	}
}

// CheckRoot checks that the stored tree has the checkpoint's root.
func (t Tree) CheckRoot(ctx context.Context) error {
	root, err := tlog.TreeHash(t.Checkpoint.Size, t.hashes(ctx))
	if err == nil && root != t.Checkpoint.Root {
		return Mismatch("the stored tree does not have the root that is stored with it")
	}
	return err
}

// Extends checks that the tree starts with all the leaves of an older checkpoint.
func (t Tree) Extends(ctx context.Context, older logwire.Checkpoint) error {
	newer := t.Checkpoint
	if newer.Size < older.Size {
		return Mismatch("it holds %d changes, but the registry has signed for %d, so it is an older copy",
			newer.Size, older.Size)
	}
	if older.Size == 0 || older == newer {
		return nil
	}
	// Both roots could be computed from stored hashes that have nothing to do with each other. Only a proof ties them.
	proof, err := t.ProveFrom(ctx, older.Size)
	if err != nil {
		return err
	}
	if tlog.CheckTree(proof, newer.Size, newer.Root, older.Size, older.Root) != nil {
		return Mismatch("its first %d changes are not those that the registry has signed for", older.Size)
	}
	return nil
}

// ProveFrom returns the proof that the tree extends its own state at a size, which must not exceed the checkpoint's.
func (t Tree) ProveFrom(ctx context.Context, size int64) ([]logwire.Hash, error) {
	if size == 0 {
		return nil, nil
	}
	return tlog.ProveTree(t.Checkpoint.Size, size, t.hashes(ctx))
}

// Prove returns the leaf at an index, and its path. It checks that the path leads to the checkpoint's root.
func (t Tree) Prove(ctx context.Context, index int64) (logwire.Leaf, []logwire.Hash, error) {
	size := t.Checkpoint.Size
	if index < 0 || index >= size {
		return logwire.Leaf{}, nil, Mismatch("a record's leaf is not in the tree")
	}
	own := ChunkID{Number: index / chunkWidth}
	data, err := readChunk(ctx, t.Storage, own, size)
	if err != nil {
		return logwire.Leaf{}, nil, err
	}
	ownHashes := hashChunk(own, data)
	others := t.hashes(ctx)
	path, err := tlog.ProveRecord(size, index, hashReader(func(id ChunkID) (*chunkHashes, error) {
		if id == own {
			return ownHashes, nil
		}
		return others(id)
	}))
	if err != nil {
		return logwire.Leaf{}, nil, err
	}

	place := int(index % chunkWidth)
	if tlog.CheckRecord(path, size, t.Checkpoint.Root, index, ownHashes[0][place]) != nil {
		t.Cache.clear() // it may hold the damage, which must not outlast a repair
		return logwire.Leaf{}, nil, Mismatch("a part of the tree was changed")
	}
	leaf, err := logwire.ParseLeaf(data[place*logwire.LeafSize:][:logwire.LeafSize])
	return leaf, path, err
}

// Tile returns a tile or a bundle as it is served. It must be one that [logwire.TileExists] in the tree.
func (t Tree) Tile(ctx context.Context, tile tlog.Tile) ([]byte, error) {
	const chunkLevelsInTile = logwire.TileHeight / chunkHeight
	id := ChunkID{Level: max(tile.L, 0) * chunkLevelsInTile, Number: tile.N * logwire.TileWidth / chunkWidth}
	length := tile.W * id.itemSize()
	var items []byte
	for range (tile.W + chunkWidth - 1) / chunkWidth {
		data, err := readChunk(ctx, t.Storage, id, t.Checkpoint.Size)
		if err != nil {
			return nil, err
		}
		items = append(items, data...)
		id.Number++
	}
	if tile.L > 0 {
		return items[:length], nil
	}

	var served []byte
	for leaf := range slices.Chunk(items[:length], logwire.LeafSize) {
		if tile.L == logwire.BundleLevel {
			served = logwire.AppendToBundle(served, leaf)
		} else {
			hash := tlog.RecordHash(leaf)
			served = append(served, hash[:]...)
		}
	}
	return served, nil
}

// maxCached is enough for the hashes above five million leaves, and takes about 25 MiB.
const maxCached = 21_000

// A Cache keeps the hashes of the chunks that proofs share. The zero value is ready to use.
type Cache struct {
	mu     sync.RWMutex
	chunks map[cacheKey]*chunkHashes
}

type cacheKey struct {
	ChunkID
	width int
}

func (c *Cache) get(key cacheKey) *chunkHashes {
	if c == nil {
		return nil
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.chunks[key]
}

func (c *Cache) put(key cacheKey, hashes *chunkHashes) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.chunks == nil || len(c.chunks) >= maxCached {
		c.chunks = map[cacheKey]*chunkHashes{}
	}
	c.chunks[key] = hashes
}

func (c *Cache) clear() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chunks = nil
}
