package log_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
	"github.com/assay/assay/internal/registry/log"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

type memory map[log.ChunkID][]byte

func (m memory) ReadChunk(_ context.Context, id log.ChunkID) ([]byte, error) { return m[id], nil }

func (m memory) WriteChunk(_ context.Context, id log.ChunkID, data []byte) error {
	m[id] = slices.Clone(data)
	return nil
}

// A pair is a tree in chunks, and the same tree as package tlog builds it.
type pair struct {
	chunks    memory
	reference *logtest.Log
}

func newPair(t *testing.T) pair { return pair{memory{}, logtest.New(t, "log")} }

// growTo adds leaves with a builder of their own, as one transaction does.
func (p pair) growTo(t *testing.T, size int64) log.Tree {
	t.Helper()
	builder := rt.Must(log.NewBuilder(t.Context(), p.chunks, p.reference.Checkpoint().Size))
	for builder.Size() < size {
		leaf := logwire.Leaf{Event: logwire.Issue, Commitment: logwire.Hash(logwire.NewSecret())}
		p.reference.AddLeaf(leaf)
		if err := builder.Add(t.Context(), leaf); err != nil {
			t.Fatal(err)
		}
	}
	if root := rt.Must(builder.Flush(t.Context())); root != p.reference.Checkpoint().Root {
		t.Fatalf("size %d has the wrong root", size)
	}
	return log.Tree{Storage: p.chunks, Checkpoint: p.reference.Checkpoint()}
}

func walk(t *testing.T, tree log.Tree) error {
	return tree.Walk(t.Context(), func(int64, logwire.Leaf) error { return nil })
}

func TestChunksGiveTheSameTreeAsPackageTlog(t *testing.T) {
	p := newPair(t)
	var trees []log.Tree
	for _, size := range []int64{0, 1, 15, 16, 17, 33, 255, 256, 257, 4095, 4096, 4113, 65536 + 300} {
		trees = append(trees, p.growTo(t, size))
	}
	// Each older tree is read from chunks that have grown since.
	cache := new(log.Cache)
	for i, tree := range trees {
		tree.Cache = cache
		size := tree.Checkpoint.Size
		if err := errors.Join(tree.CheckRoot(t.Context()), walk(t, tree)); err != nil {
			t.Errorf("size %d: %v", size, err)
		}
		for _, older := range trees[:i+1] {
			if err := tree.Extends(t.Context(), older.Checkpoint); err != nil {
				t.Errorf("size %d from %d: %v", size, older.Checkpoint.Size, err)
			}
		}
		for index := size - 1; index >= 0; index -= 1 + size/40 {
			_, path, err := tree.Prove(t.Context(), index)
			if want := rt.Must(tlog.ProveRecord(size, index, p.reference)); err != nil || !slices.Equal(path, want) {
				t.Errorf("size %d, leaf %d: %v", size, index, err)
			}
		}
		checkTiles(t, tree, p.reference)
	}
}

func checkTiles(t *testing.T, tree log.Tree, reference *logtest.Log) {
	tiles := tlog.NewTiles(logwire.TileHeight, 0, tree.Checkpoint.Size)
	for _, tile := range tiles {
		if tile.L == 0 {
			tiles = append(tiles, tlog.Tile{H: tile.H, L: logwire.BundleLevel, N: tile.N, W: tile.W})
		}
	}
	for _, tile := range tiles {
		path := logwire.TilePath(tile)
		if !bytes.Equal(rt.Must(tree.Tile(t.Context(), tile)), rt.Must(reference.Fetch(path))) {
			t.Errorf("size %d: %s differs", tree.Checkpoint.Size, path)
		}
	}
}

func TestAnyDamagedChunkIsFound(t *testing.T) {
	p := newPair(t)
	tree := p.growTo(t, 300)
	for id, data := range p.chunks {
		altered := slices.Clone(data)
		altered[len(altered)-1]++
		for _, damaged := range [][]byte{altered, data[:len(data)-1], nil} {
			chunks := maps.Clone(p.chunks)
			chunks[id] = damaged
			tree.Storage = chunks
			if err := walk(t, tree); !errors.Is(err, log.ErrMismatch) {
				t.Errorf("walking past %v: %v", id, err)
			}
			_, _, err := tree.Prove(t.Context(), id.Number*16)
			if id.Level == 0 && !errors.Is(err, log.ErrMismatch) {
				t.Errorf("proving from %v: %v", id, err)
			}
		}
	}
}

func TestATreeDoesNotExtendAForkOrItsFuture(t *testing.T) {
	p := newPair(t)
	older := p.growTo(t, 20)
	fork := pair{maps.Clone(p.chunks), p.reference.Copy()}
	newer := p.growTo(t, 40)
	for name, err := range map[string]error{
		"its future":          older.Extends(t.Context(), newer.Checkpoint),
		"a smaller fork":      newer.Extends(t.Context(), fork.growTo(t, 21).Checkpoint),
		"a fork of its size":  newer.Extends(t.Context(), fork.growTo(t, 40).Checkpoint),
		"a root of that fork": log.Tree{Storage: p.chunks, Checkpoint: fork.reference.Checkpoint()}.CheckRoot(t.Context()),
	} {
		if !errors.Is(err, log.ErrMismatch) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
