package logwire

import (
	"bytes"
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/assay/assay/internal/format/npcwire"
)

// MaxNote is the most bytes that a signed checkpoint may have, with all its cosignatures.
const MaxNote = 64 << 10

// maxName is the most bytes in a log's origin or a witness's name.
const maxName = 255

// A Checkpoint names one state of a log (c2sp.org/tlog-checkpoint).
type Checkpoint struct {
	Origin string
	// Size is the number of leaves.
	Size int64
	Root Hash
}

// Text returns the lines that the log and its witnesses sign.
func (c Checkpoint) Text() string { return fmt.Sprintf("%s\n%d\n%s\n", c.Origin, c.Size, c.Root) }

var errCheckpoint = errors.New("the checkpoint is malformed")

// ParseCheckpoint reads a signed checkpoint, and checks no signature. Use it only on
// a checkpoint that was checked before it was stored. [Log.Open] checks one.
func ParseCheckpoint(signed []byte) (Checkpoint, error) {
	text, signatures, _ := bytes.Cut(signed, []byte("\n\n"))
	if len(signed) > MaxNote || !bytes.HasSuffix(signatures, []byte("\n")) {
		return Checkpoint{}, errCheckpoint
	}
	return parseCheckpointText(string(text) + "\n")
}

func parseCheckpointText(text string) (Checkpoint, error) {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) != 3 {
		return Checkpoint{}, errCheckpoint
	}
	size, hasSize := ParseSize(lines[1])
	root, hasRoot := parseHash(lines[2])
	if !IsName(lines[0]) || !hasSize || !hasRoot {
		return Checkpoint{}, errCheckpoint
	}
	return Checkpoint{Origin: lines[0], Size: size, Root: root}, nil
}

// IsName reports whether text can name a log or a witness. It allows only visible ASCII, so a name is safe to print.
func IsName(text string) bool {
	isForbidden := func(r rune) bool { return r <= ' ' || r > '~' || r == '+' }
	return text != "" && len(text) <= maxName && !strings.ContainsFunc(text, isForbidden)
}

// A Log is the name and the public key by which a log's checkpoints are checked.
type Log struct {
	verifier    note.Verifier
	verifierKey string
}

// NewLog returns the log that has an origin and a key.
func NewLog(origin string, public ed25519.PublicKey) (Log, error) {
	if !IsName(origin) {
		return Log{}, errors.New("the log's origin is malformed")
	}
	verifierKey, err := note.NewEd25519VerifierKey(origin, public)
	if err != nil {
		return Log{}, err
	}
	verifier, err := note.NewVerifier(verifierKey)
	return Log{verifier: verifier, verifierKey: verifierKey}, err
}

// ParseLog returns the log that a key list names. It is as trustworthy as that list.
func ParseLog(published npcwire.Log) (Log, error) {
	public, err := npcwire.ParsePublicKey(published.Current.PublicKey)
	if err != nil {
		return Log{}, fmt.Errorf("the log's key is malformed: %w", err)
	}
	log, err := NewLog(published.Origin, public)
	if err != nil {
		return Log{}, err
	}
	if log.verifierKey != published.VerifierKey {
		return Log{}, errors.New("the log's verifier key is not its origin and its current key")
	}
	return log, nil
}

// Origin returns the log's name, which is safe to print.
func (l Log) Origin() string { return l.verifier.Name() }

// VerifierKey returns the origin and the key in the form that witnesses and policy files take.
func (l Log) VerifierKey() string { return l.verifierKey }

// ErrOtherKey means that a checkpoint has no signature by the log's key.
// A rotation of that key, or a new log, may have come between it and the key list.
var ErrOtherKey = errors.New("the checkpoint is not signed by the log's current key")

// Open checks that the log signed a checkpoint, and returns it. It ignores cosignatures.
func (l Log) Open(signed []byte) (Checkpoint, error) {
	if len(signed) > MaxNote {
		return Checkpoint{}, errCheckpoint
	}
	opened, err := note.Open(signed, note.VerifierList(l.verifier))
	if _, unsigned := errors.AsType[*note.UnverifiedNoteError](err); unsigned {
		return Checkpoint{}, ErrOtherKey
	}
	if _, invalid := errors.AsType[*note.InvalidSignatureError](err); invalid {
		return Checkpoint{}, errors.New("the checkpoint's signature does not match, so it was changed or forged")
	}
	if err != nil {
		return Checkpoint{}, errCheckpoint
	}
	// Package note ignores the spare bits of base64, so a changed file could otherwise pass.
	if _, isStandard := decodeBase64(opened.Sigs[0].Base64); !isStandard {
		return Checkpoint{}, errCheckpoint
	}
	checkpoint, err := parseCheckpointText(opened.Text)
	if err != nil {
		return Checkpoint{}, err
	}
	if checkpoint.Origin != l.Origin() {
		return Checkpoint{}, errors.New("the checkpoint is that of another log")
	}
	return checkpoint, nil
}

// Sign returns the checkpoint with the log's signature. Append a [Cosignature]'s line to add it.
func (c Checkpoint) Sign(key ed25519.PrivateKey) ([]byte, error) {
	log, err := NewLog(c.Origin, key.Public().(ed25519.PublicKey))
	if err != nil {
		return nil, err
	}
	signature := ed25519.Sign(key, []byte(c.Text()))
	return []byte(c.Text() + "\n" + signatureLine(log.verifier, signature)), nil
}

// signatureLine writes a signature as a signed note holds it (c2sp.org/signed-note).
func signatureLine(key note.Verifier, signature []byte) string {
	keyID := binary.BigEndian.AppendUint32(nil, key.KeyHash())
	return "— " + key.Name() + " " + encodeBase64(append(keyID, signature...)) + "\n"
}
