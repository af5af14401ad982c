// Package logtest keeps a log in memory, for tests of code that checks proofs. Unlike a
// registry, it signs whatever it is told to, so a test can make it roll back or fork.
package logtest

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"testing"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Log is a log and its private key. It is not safe for concurrent use.
type Log struct {
	logwire.Log
	t      testing.TB
	key    ed25519.PrivateKey
	leaves []logwire.Leaf
	hashes []logwire.Hash
	// secrets is shared with the log's copies, as it would be with a backup.
	secrets map[logwire.Subject]logwire.Secret
}

// New returns an empty log with a fresh key.
func New(t testing.TB, origin string) *Log {
	seed := logwire.NewSecret()
	l := &Log{t: t, key: ed25519.NewKeyFromSeed(seed[:]), secrets: map[logwire.Subject]logwire.Secret{}}
	var err error
	l.Log, err = logwire.NewLog(origin, l.publicKey())
	l.must(err)
	return l
}

func (l *Log) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *Log) publicKey() ed25519.PublicKey { return l.key.Public().(ed25519.PublicKey) }

// Copy returns a log with the same key and leaves. Adding different leaves to the two makes a fork.
func (l *Log) Copy() *Log {
	other := *l
	other.leaves = slices.Clone(l.leaves)
	other.hashes = slices.Clone(l.hashes)
	return &other
}

// Published returns the log's part of a key list.
func (l *Log) Published() npcwire.Log {
	key := npcwire.Key{
		ID:        npcwire.KeyID(npcwire.Checkpoints, l.publicKey()),
		PublicKey: npcwire.FormatPublicKey(l.publicKey()),
		Algorithm: npcwire.Algorithm,
		Status:    npcwire.KeyActive,
	}
	return npcwire.Log{Origin: l.Origin(), VerifierKey: l.VerifierKey(), Current: key}
}

// An Entry is a leaf's place and its opening.
type Entry struct {
	Index   int64
	Opening logwire.Opening
}

// AddRecord logs a version of a record, given as canonical JSON. An attestation decides its claim.
func (l *Log) AddRecord(event logwire.Event, kind string, answer []byte) *Entry {
	body, err := strictjson.Decode(answer, npcwire.MaxDepth)
	l.must(err)
	return l.Add(event, logwire.ReadStatement(kind, body))
}

// Add logs a statement.
func (l *Log) Add(event logwire.Event, statement logwire.Statement) *Entry {
	opening := logwire.Opening{
		Event:  event,
		Secret: l.secretOf(statement.Subject),
		Salt:   logwire.NewSecret(),
		Row:    logwire.Hash(logwire.NewSecret()),
		Stored: statement.State,
	}
	if statement.Related != (logwire.Subject{}) {
		opening.RelatedSecret = l.secretOf(statement.Related)
	}
	return &Entry{Index: l.AddLeaf(opening.Leaf(statement)), Opening: opening}
}

func (l *Log) secretOf(subject logwire.Subject) logwire.Secret {
	if _, known := l.secrets[subject]; !known {
		l.secrets[subject] = logwire.NewSecret()
	}
	return l.secrets[subject]
}

// AddOthers logs the issue of some records that no test asks about.
func (l *Log) AddOthers(count int) {
	for range count {
		l.AddLeaf(logwire.Opening{Event: logwire.Issue, Salt: logwire.NewSecret()}.Leaf(logwire.Statement{}))
	}
}

// AddLeaf adds any leaf, and returns its index.
func (l *Log) AddLeaf(leaf logwire.Leaf) int64 {
	index := l.size()
	hashes, err := tlog.StoredHashes(index, leaf.Bytes(), l)
	l.must(err)
	l.leaves = append(l.leaves, leaf)
	l.hashes = append(l.hashes, hashes...)
	return index
}

func (l *Log) size() int64 { return int64(len(l.leaves)) }

// ReadHashes implements [tlog.HashReader].
func (l *Log) ReadHashes(indexes []int64) ([]logwire.Hash, error) {
	hashes := make([]logwire.Hash, len(indexes))
	for i, index := range indexes {
		hashes[i] = l.hashes[index]
	}
	return hashes, nil
}

// Checkpoint returns the log's state.
func (l *Log) Checkpoint() logwire.Checkpoint {
	root, err := tlog.TreeHash(l.size(), l)
	l.must(err)
	return logwire.Checkpoint{Origin: l.Origin(), Size: l.size(), Root: root}
}

// Signed returns the log's checkpoint with its signature.
func (l *Log) Signed() []byte {
	signed, err := l.Checkpoint().Sign(l.key)
	l.must(err)
	return signed
}

// Prove returns the proof of an entry and its revocation, at the log's present size. Either may be nil.
func (l *Log) Prove(entry, revocation *Entry) logwire.Proof {
	return logwire.Proof{Checkpoint: l.Signed(), Entry: l.proveLeaf(entry), Revocation: l.proveLeaf(revocation)}
}

func (l *Log) proveLeaf(entry *Entry) *logwire.LeafProof {
	if entry == nil {
		return nil
	}
	path, err := tlog.ProveRecord(l.size(), entry.Index, l)
	l.must(err)
	return &logwire.LeafProof{Index: entry.Index, Opening: entry.Opening, Path: path}
}

// Fetch returns what a registry serves at the route of the checkpoint, a tile or a bundle.
func (l *Log) Fetch(path string) ([]byte, error) {
	if path == logwire.CheckpointPath {
		return l.Signed(), nil
	}
	tile, ok := logwire.ParseTilePath(path)
	if !ok || !logwire.TileExists(tile, l.size()) {
		return nil, fmt.Errorf("the log has no %s", path)
	}
	if tile.L != logwire.BundleLevel {
		return tlog.ReadTileData(tile, l)
	}
	var bundle []byte
	for _, leaf := range l.leaves[tile.N*logwire.TileWidth:][:tile.W] {
		bundle = logwire.AppendToBundle(bundle, leaf.Bytes())
	}
	return bundle, nil
}
