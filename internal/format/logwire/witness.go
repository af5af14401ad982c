package logwire

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"
)

const (
	// cosignatureKeyType is the first byte of a witness's key (c2sp.org/tlog-cosignature).
	cosignatureKeyType = 0x04
	// A key id, and then a time, come before the Ed25519 signature in a cosignature.
	keyIDSize = 4
	timeSize  = 8
	// latestTime is the end of the year 9999, in Unix seconds. A later time would not print.
	latestTime = 253402300799
)

// A Witness is the name and the public key of a service that cosigns checkpoints.
type Witness struct {
	name   string
	public [ed25519.PublicKeySize]byte
}

// NewWitness returns the witness that has a name and a key.
func NewWitness(name string, public ed25519.PublicKey) (Witness, error) {
	if !IsName(name) || len(public) != ed25519.PublicKeySize {
		return Witness{}, errWitnessKey
	}
	return Witness{name: name, public: [ed25519.PublicKeySize]byte(public)}, nil
}

var errWitnessKey = errors.New("a witness's key is NAME+KEYID+KEY, as its operator publishes it")

// ParseWitness reads a witness's verifier key.
func ParseWitness(verifierKey string) (Witness, error) {
	// Base64 has plus signs of its own.
	parts := strings.SplitN(verifierKey, "+", 3)
	if len(parts) != 3 {
		return Witness{}, errWitnessKey
	}
	typed, ok := decodeBase64(parts[2])
	if !ok || len(typed) == 0 {
		return Witness{}, errWitnessKey
	}
	if typed[0] != cosignatureKeyType {
		return Witness{}, fmt.Errorf("the key has the type %d, but a witness's Ed25519 key has the type %d",
			typed[0], cosignatureKeyType)
	}
	witness, err := NewWitness(parts[0], typed[1:])
	if err != nil {
		return Witness{}, err
	}
	if !strings.EqualFold(witness.VerifierKey(), verifierKey) {
		return Witness{}, errors.New("the witness's key id does not match its name and key; copy the key again")
	}
	return witness, nil
}

// Name returns the witness's name, which is safe to print.
func (w Witness) Name() string { return w.name }

// PublicKey returns the witness's key. A cosignature does not cover the name, so the key is what tells witnesses apart.
func (w Witness) PublicKey() ed25519.PublicKey { return w.public[:] }

// VerifierKey returns the text that [ParseWitness] reads.
func (w Witness) VerifierKey() string {
	return fmt.Sprintf("%s+%08x+%s", w.name, w.KeyHash(), encodeBase64(w.typedKey()))
}

func (w Witness) typedKey() []byte { return append([]byte{cosignatureKeyType}, w.public[:]...) }

// KeyHash implements [note.Verifier].
func (w Witness) KeyHash() uint32 {
	hash := sha256.Sum256(slices.Concat([]byte(w.name+"\n"), w.typedKey()))
	return binary.BigEndian.Uint32(hash[:])
}

// Verify implements [note.Verifier].
func (w Witness) Verify(text, signature []byte) bool {
	if len(signature) != timeSize+ed25519.SignatureSize {
		return false
	}
	seconds := binary.BigEndian.Uint64(signature)
	message := cosignedBytes(string(text), seconds)
	return seconds <= latestTime && ed25519.Verify(w.PublicKey(), message, signature[timeSize:])
}

func cosignedBytes(text string, seconds uint64) []byte {
	return fmt.Appendf(nil, "cosignature/v1\ntime %d\n%s", seconds, text)
}

// A Cosignature says that, at a time, a checkpoint was the largest consistent one that a witness had seen.
type Cosignature struct {
	Time time.Time
	// Line is the cosignature as it stands in a signed checkpoint, with its newline.
	Line string
}

// ErrNotCosigned means that a checkpoint has no line by a witness.
var ErrNotCosigned = errors.New("the witness has not cosigned the checkpoint")

// Cosignature returns the witness's valid cosignature of a signed checkpoint.
// It does not check the log's own signature, nor compare the time with a clock.
func (w Witness) Cosignature(signed []byte) (Cosignature, error) {
	opened, err := note.Open(signed, note.VerifierList(w))
	if _, unsigned := errors.AsType[*note.UnverifiedNoteError](err); unsigned {
		return Cosignature{}, ErrNotCosigned
	}
	if _, invalid := errors.AsType[*note.InvalidSignatureError](err); invalid {
		return Cosignature{}, fmt.Errorf("the cosignature of %s does not match the checkpoint", w.name)
	}
	if err != nil {
		return Cosignature{}, errCheckpoint
	}
	withKeyID, ok := decodeBase64(opened.Sigs[0].Base64)
	if !ok {
		return Cosignature{}, errCheckpoint
	}
	signature := withKeyID[keyIDSize:]
	seconds := int64(binary.BigEndian.Uint64(signature))
	return Cosignature{Time: time.Unix(seconds, 0).UTC(), Line: signatureLine(w, signature)}, nil
}

// Cosign returns the line with which the witness, given its private key, cosigns a checkpoint.
func (w Witness) Cosign(key ed25519.PrivateKey, checkpoint Checkpoint, at time.Time) string {
	seconds := uint64(at.Unix())
	signature := ed25519.Sign(key, cosignedBytes(checkpoint.Text(), seconds))
	return signatureLine(w, append(binary.BigEndian.AppendUint64(nil, seconds), signature...))
}

// Witnessed is the answer of [WitnessedPath].
type Witnessed struct {
	// Checkpoints are signed and cosigned, the largest first. Among them is the newest that each witness has cosigned.
	Checkpoints []string `json:"checkpoints"`
}
