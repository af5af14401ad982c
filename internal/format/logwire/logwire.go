// Package logwire holds the formats of a registry's log, on which the server and its
// clients must agree. docs/registry/log-format.md specifies them.
//
// The log is a Merkle tree with one [Leaf] for each change. The registry signs the tree's size
// and root as a [Checkpoint], which a [Witness] may cosign, and serves the tree as tiles.
//
// A client uses the package in this order:
//
//  1. [ParseLog] reads the log's name and key from a trusted key list.
//  2. [ParseHeaders] reads the [Proof] that came with an answer.
//  3. [Log.Verify] checks that the proof is for that very answer.
//  4. [Tree.Extends] checks the proof's checkpoint against one that the client has kept.
//  5. [Tree.Leaves] and [Inclusion.Follow] find what has happened to the record since.
//
// The package does no I/O, and does not import net/http, so that a browser can check saved proofs.
package logwire

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strconv"

	"golang.org/x/mod/sumdb/tlog"
)

// A Hash is a SHA-256 hash.
type Hash = tlog.Hash

// MaxSize is the most leaves that a log may claim. The arithmetic on tree positions cannot overflow below it.
const MaxSize = 1 << 48

// HashFields hashes a list of fields. Each follows its length, so no two lists give the same bytes.
// The domain is the first field, and keeps a hash that was made for one use from passing for another.
func HashFields(domain string, fields ...[]byte) Hash {
	// Most lists fit in this much, which then stays on the stack.
	message := make([]byte, 0, 1024)
	message = binary.BigEndian.AppendUint32(message, uint32(len(domain)))
	message = append(message, domain...)
	for _, field := range fields {
		message = binary.BigEndian.AppendUint32(message, uint32(len(field)))
		message = append(message, field...)
	}
	return sha256.Sum256(message)
}

func encodeBase64(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// decodeBase64 accepts only the standard spelling. Go's decoder alone would also accept line breaks and stray bits.
func decodeBase64(text string) ([]byte, bool) {
	data, err := base64.StdEncoding.DecodeString(text)
	return data, err == nil && encodeBase64(data) == text
}

func parseHash(text string) (Hash, bool) {
	data, ok := decodeBase64(text)
	if !ok || len(data) != tlog.HashSize {
		return Hash{}, false
	}
	return Hash(data), true
}

// ParseSize reads a tree's size or a leaf's index: a decimal number up to [MaxSize], with no sign or leading zero.
func ParseSize(text string) (int64, bool) {
	size, err := strconv.ParseInt(text, 10, 64)
	inRange := size >= 0 && size <= MaxSize
	return size, err == nil && inRange && strconv.FormatInt(size, 10) == text
}
