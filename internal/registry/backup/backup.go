// Package backup writes and reads the file of a registry's backup, a line at a time.
//
// The file is JSON Lines, and is the same for both kinds of database:
//
//	{"schema":"assay.backup/1","database_version":3,"created_at":"…","private_keys":[{"key_id":"…","seed":"…"}]}
//	{"table":"registry","columns":["demo"]}
//	[false]
//	… every other table, each followed by its rows …
//	{"sha256":"…"}
//
// Bytes are in base64. The last line has the hash of all that comes before it, in hexadecimal.
package backup

import (
	"bytes"
	"encoding/hex"
	"errors"
	"hash"
	"io"
)

const (
	schemaFamily = "assay.backup/"
	schema       = schemaFamily + "1"
	// opening is how a backup of any version starts.
	opening = `{"schema":"` + schemaFamily
	// maxLine is in bytes, and is several times what the largest record needs.
	maxLine = 32 << 20
)

// The reasons why a file is refused.
var (
	ErrNotBackup = errors.New("is not a registry's backup")
	ErrDamaged   = errors.New("the backup is damaged")
	ErrNewer     = errors.New("the backup was made by a newer assay; upgrade assay")
)

// A Header is all that a backup holds beside the tables.
type Header struct {
	CreatedAt   string       `json:"created_at"`
	PrivateKeys []PrivateKey `json:"private_keys"`
}

// A PrivateKey is one of the keys that were in service.
type PrivateKey struct {
	ID string `json:"key_id"`
	// Seed is the 32 bytes from which Ed25519 makes the key.
	Seed []byte `json:"seed"`
}

type firstLine struct {
	Schema string `json:"schema"`
	// DatabaseVersion is the migration that the tables follow.
	DatabaseVersion int `json:"database_version"`
	Header
}

type tableLine struct {
	Table   string   `json:"table"`
	Columns []string `json:"columns"`
}

// lastLine returns the line that ends a backup, given the hash of the lines before it.
func lastLine(digest hash.Hash) []byte {
	return []byte(lastLineOpening + hex.EncodeToString(digest.Sum(nil)) + "\"}\n")
}

const lastLineOpening = `{"sha256":"`

// StartsAsBackup reports whether a file starts as a backup does, whatever its version.
func StartsAsBackup(file io.ReaderAt) bool {
	start := make([]byte, len(opening))
	_, err := file.ReadAt(start, 0)
	return err == nil && bytes.Equal(start, []byte(opening))
}
