package logwire

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// A SavedProof is a [Proof] as a saved answer holds it. Each member is a proof file (c2sp.org/tlog-proof).
type SavedProof struct {
	Entry      string `json:"entry"`
	Revocation string `json:"revocation,omitempty"`
}

const proofFileHeading = "c2sp.org/tlog-proof@v1"

// Save returns the proof in the form that is kept. The result is zero if the proof has no entry.
func (p Proof) Save() SavedProof {
	return SavedProof{Entry: p.Entry.file(p.Checkpoint), Revocation: p.Revocation.file(p.Checkpoint)}
}

func (p *LeafProof) file(checkpoint []byte) string {
	if p == nil {
		return ""
	}
	text := fmt.Sprintf("%s\nextra %s\nindex %d\n", proofFileHeading, encodeBase64(p.Opening.bytes()), p.Index)
	for _, hash := range p.Path {
		text += hash.String() + "\n"
	}
	return text + "\n" + string(checkpoint)
}

// Parse reads the result of [Proof.Save].
func (s SavedProof) Parse() (Proof, error) {
	entry, checkpoint, err := parseProofFile(s.Entry)
	if err != nil {
		return Proof{}, fmt.Errorf("the proof of the entry: %w", err)
	}
	if s.Revocation == "" {
		return Proof{Checkpoint: checkpoint, Entry: entry}, nil
	}
	revocation, secondCheckpoint, err := parseProofFile(s.Revocation)
	if err != nil {
		return Proof{}, fmt.Errorf("the proof of the revocation: %w", err)
	}
	if !bytes.Equal(checkpoint, secondCheckpoint) {
		return Proof{}, errors.New("the proofs of the entry and of the revocation have different checkpoints")
	}
	return Proof{Checkpoint: checkpoint, Entry: entry, Revocation: revocation}, nil
}

func parseProofFile(text string) (proof *LeafProof, checkpoint []byte, err error) {
	const linesBeforePath = 3
	errLayout := errors.New("it is not laid out as " + proofFileHeading)
	head, signed, _ := strings.Cut(text, "\n\n")
	lines := strings.SplitN(head, "\n", linesBeforePath+maxPath)
	if len(lines) < linesBeforePath || lines[0] != proofFileHeading || signed == "" {
		return nil, nil, errLayout
	}
	opening, hasOpening := strings.CutPrefix(lines[1], "extra ")
	index, hasIndex := strings.CutPrefix(lines[2], "index ")
	if !hasOpening || !hasIndex {
		return nil, nil, errLayout
	}
	proof, err = newLeafProof(index, opening)
	if err != nil {
		return nil, nil, err
	}
	for _, line := range lines[linesBeforePath:] {
		hash, ok := parseHash(line)
		if !ok {
			return nil, nil, errPath
		}
		proof.Path = append(proof.Path, hash)
	}
	return proof, []byte(signed), nil
}
