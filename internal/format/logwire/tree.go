package logwire

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// The ways in which a checkpoint can conflict with an older one of the same log.
var (
	// ErrSmaller means that the checkpoint has fewer leaves. If it is the later of the two, the log was rolled back.
	ErrSmaller = errors.New("the log is smaller than it was")
	// ErrFork means that the log's key has signed two histories. The two checkpoints are evidence of that.
	ErrFork = errors.New("the log has signed two different histories")
)

// ErrBadTile means that the tiles are not those of the checkpoint. That proves no fork, because nothing signs a tile.
var ErrBadTile = errors.New("the log's tiles do not match its checkpoint")

// A Tree reads the tree of one checkpoint from its tiles, and checks all that it reads against the checkpoint.
// Its methods return the fetch function's errors as they are. It is not safe for concurrent use.
type Tree struct {
	checkpoint Checkpoint
	tiles      *tileReader
}

// NewTree returns the tree of a checkpoint whose signature has been checked.
// fetch returns the body of one of the registry's routes, such as /v1/log/tile/0/000.
func NewTree(checkpoint Checkpoint, fetch func(path string) ([]byte, error)) *Tree {
	return &Tree{checkpoint: checkpoint, tiles: &tileReader{fetch: fetch}}
}

// Extends returns nil if the tree starts with all the leaves of an older checkpoint.
// It fetches nothing unless it is the larger of the two.
func (t *Tree) Extends(older Checkpoint) error {
	switch {
	case older.Origin != t.checkpoint.Origin:
		return errors.New("the checkpoints are those of two different logs")
	case older.Size > t.checkpoint.Size:
		return ErrSmaller
	}
	root := t.checkpoint.Root
	if older.Size < t.checkpoint.Size {
		var err error
		root, err = tlog.TreeHash(older.Size, t)
		if err != nil {
			return err
		}
	}
	if root != older.Root {
		return ErrFork
	}
	return nil
}

// ReadHashes implements [tlog.HashReader].
func (t *Tree) ReadHashes(indexes []int64) ([]Hash, error) {
	t.tiles.fetchError = nil
	root := tlog.Tree{N: t.checkpoint.Size, Hash: t.checkpoint.Root}
	hashes, err := tlog.TileHashReader(root, t.tiles).ReadHashes(indexes)
	if err != nil && t.tiles.fetchError == nil {
		return nil, ErrBadTile
	}
	return hashes, err
}

// Leaves visits the leaves from an index to the end of the tree, in order. Each is checked before it is visited.
// From index 0, that checks every tile and every bundle.
func (t *Tree) Leaves(from int64, visit func(index int64, leaf Leaf) error) error {
	for from < t.checkpoint.Size {
		first := from - from%TileWidth
		bundle, err := t.readBundle(first)
		if err != nil {
			return err
		}
		for _, data := range bundle[from-first:] {
			leaf, err := ParseLeaf(data)
			if err != nil {
				return fmt.Errorf("leaf %d: %w", from, err)
			}
			if err := visit(from, leaf); err != nil {
				return err
			}
			from++
		}
	}
	return nil
}

// readBundle returns the checked leaves of the bundle that starts at the index first.
func (t *Tree) readBundle(first int64) ([][]byte, error) {
	width := int(min(t.checkpoint.Size-first, TileWidth))
	data, err := t.tiles.fetch(TilePath(tlog.Tile{H: TileHeight, L: BundleLevel, N: first / TileWidth, W: width}))
	if err != nil {
		return nil, err
	}
	leaves, ok := splitByLengths(data, width)
	if !ok {
		return nil, ErrBadTile
	}
	indexes := make([]int64, width)
	served := make([]Hash, width)
	for i, leaf := range leaves {
		indexes[i] = tlog.StoredHashIndex(0, first+int64(i))
		served[i] = tlog.RecordHash(leaf)
	}
	signed, err := t.ReadHashes(indexes)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(served, signed) {
		return nil, ErrBadTile
	}
	return leaves, nil
}

// Prove returns the path from a leaf to the tree's root.
func (t *Tree) Prove(index int64) ([]Hash, error) {
	if index >= t.checkpoint.Size {
		return nil, fmt.Errorf("the checkpoint has %d leaves, so it does not hold leaf %d", t.checkpoint.Size, index)
	}
	return tlog.ProveRecord(t.checkpoint.Size, index, t)
}

// A tileReader is a [tlog.TileReader] that keeps the tiles of its last read.
// Those are the ones that a walk through the leaves needs again.
type tileReader struct {
	fetch func(path string) ([]byte, error)
	// fetchError tells a failed request from a wrong tile, which package tlog reports alike.
	fetchError error
	kept       map[tlog.Tile][]byte
}

func (r *tileReader) Height() int { return TileHeight }

func (r *tileReader) ReadTiles(tiles []tlog.Tile) ([][]byte, error) {
	data := make([][]byte, len(tiles))
	for i, tile := range tiles {
		data[i] = r.kept[tile]
		if data[i] != nil {
			continue
		}
		data[i], r.fetchError = r.fetch(TilePath(tile))
		if r.fetchError != nil {
			return nil, r.fetchError
		}
	}
	return data, nil
}

func (r *tileReader) SaveTiles(tiles []tlog.Tile, data [][]byte) {
	r.kept = map[tlog.Tile][]byte{}
	for i, tile := range tiles {
		r.kept[tile] = data[i]
	}
}
