// Package log keeps a registry's Merkle tree in any [Storage], and its last checkpoint in a file.
//
// A [Builder] adds leaves, and a [Tree] gives roots, proofs and tiles. A [Keeper] holds the
// checkpoint that the database must never fall behind. Package logwire has the formats.
package log

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
)

// ErrMismatch means that the database has lost or changed something that the log holds.
var ErrMismatch = errors.New("the database does not match the registry's log")

// A MismatchError is [ErrMismatch] with a reason. Callers of the API see the reason, so it names no record.
type MismatchError struct{ Reason string }

func (e *MismatchError) Error() string { return ErrMismatch.Error() + ": " + e.Reason }

func (e *MismatchError) Unwrap() error { return ErrMismatch }

// Mismatch returns a [*MismatchError].
func Mismatch(format string, args ...any) error { return &MismatchError{fmt.Sprintf(format, args...)} }

// The tree is stored in chunks, which are like tiles but smaller. A proof needs one chunk of leaves,
// and hashing 16 of those takes far less time than signing the answer. Hashing 256 would take longer.
const (
	chunkHeight = 4
	chunkWidth  = 1 << chunkHeight
)

// A ChunkID names a chunk. A chunk of level 0 holds up to 16 leaves. A chunk of
// a higher level holds up to 16 hashes, each the root of a full chunk below it.
type ChunkID struct {
	Level  int
	Number int64
}

// itemSize returns the length of each of the chunk's leaves or hashes.
func (id ChunkID) itemSize() int {
	if id.Level == 0 {
		return logwire.LeafSize
	}
	return tlog.HashSize
}

// widthAt returns how many leaves or hashes the chunk has in a tree of a size.
func (id ChunkID) widthAt(size int64) int {
	itemsAtLevel := size >> (id.Level * chunkHeight)
	return int(min(max(itemsAtLevel-id.Number*chunkWidth, 0), chunkWidth))
}

// A Storage holds chunks. A chunk only ever grows, so what was read of it stays true.
type Storage interface {
	// ReadChunk returns nothing for a chunk that is not stored.
	ReadChunk(ctx context.Context, id ChunkID) ([]byte, error)
}

// readChunk returns as much of a chunk as belongs to a tree of a size.
func readChunk(ctx context.Context, storage Storage, id ChunkID, size int64) ([]byte, error) {
	length := id.widthAt(size) * id.itemSize()
	if length == 0 {
		return nil, nil
	}
	data, err := storage.ReadChunk(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(data) < length {
		return nil, Mismatch("a part of the tree is missing")
	}
	return data[:length:length], nil
}

// chunkHashes are all the hashes that a chunk gives. Row 0 has one for each
// of its items, and each further row has one for each whole pair in the row before.
type chunkHashes [chunkHeight + 1][]logwire.Hash

func hashChunk(id ChunkID, data []byte) *chunkHashes {
	all := make([]logwire.Hash, 0, 2*chunkWidth)
	for ; len(data) > 0; data = data[id.itemSize():] {
		if id.Level == 0 {
			all = append(all, tlog.RecordHash(data[:logwire.LeafSize]))
		} else {
			all = append(all, logwire.Hash(data))
		}
	}
	rows := &chunkHashes{all}
	for height := 1; height <= chunkHeight; height++ {
		start := len(all)
		for below := rows[height-1]; len(below) >= 2; below = below[2:] {
			all = append(all, tlog.NodeHash(below[0], below[1]))
		}
		rows[height] = all[start:]
	}
	return rows
}
