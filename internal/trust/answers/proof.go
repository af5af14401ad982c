package answers

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/npc"
)

// logOf returns a proof as a file holds it. The result is nil if there is no proof.
func logOf(proof npc.Proof) *savedanswer.Log {
	if proof == (npc.Proof{}) {
		return nil
	}
	return &savedanswer.Log{
		SavedProof: logwire.SavedProof{Entry: proof.Entry, Revocation: proof.Revocation},
		Cosigned:   logwire.SavedProof{Entry: proof.CosignedEntry, Revocation: proof.CosignedRevocation},
	}
}

func proofOf(file savedanswer.File) npc.Proof {
	if file.Log == nil {
		return npc.Proof{}
	}
	return npc.Proof{
		Entry:              file.Log.Entry,
		Revocation:         file.Log.Revocation,
		CosignedEntry:      file.Log.Cosigned.Entry,
		CosignedRevocation: file.Log.Cosigned.Revocation,
	}
}

// Inclusion returns the labels by which the record of a logged answer is followed through the log.
func (s *Saved) Inclusion() (logwire.Inclusion, error) {
	var keys npcwire.KeyList
	if err := json.Unmarshal(s.Evidence.Keys.Body, &keys); err != nil || keys.Log == nil {
		return logwire.Inclusion{}, errors.New("its key list names no log")
	}
	log, err := logwire.ParseLog(*keys.Log)
	if err != nil {
		return logwire.Inclusion{}, err
	}
	proof, err := logwire.SavedProof{Entry: s.Proof.Entry, Revocation: s.Proof.Revocation}.Parse()
	if err != nil {
		return logwire.Inclusion{}, err
	}
	body := strictjson.Parse(s.Body, strictjson.Limits{}).Root()
	return log.Verify(logwire.Answer{Kind: string(s.Question.Kind), Body: body, Time: s.Time}, proof)
}

// DescribeEntry says where an answer stands in its registry's log. It returns "" if the answer is not logged.
func DescribeEntry(answer *npc.AnswerWithProof) string {
	if !answer.Logged {
		return ""
	}
	return fmt.Sprintf("at index %d of %s, whose size was %d",
		answer.Index, answer.Checkpoint.Origin, answer.Checkpoint.Size)
}

// DescribeCosignatures says who cosigned, and when. It returns "" if nobody did.
func DescribeCosignatures(cosignatures []npc.Cosignature) string {
	var parts []string
	for _, cosignature := range cosignatures {
		parts = append(parts, fmt.Sprintf("by %s at %s", cosignature.Witness, npcwire.FormatTime(cosignature.Time)))
	}
	return strings.Join(parts, ", and ")
}

// A LogJSON describes a log's checkpoint in a result.
type LogJSON struct {
	Origin string `json:"origin"`
	Size   int64  `json:"size"`
	// Index is that of an answer's entry.
	Index        *int64            `json:"index,omitempty"`
	Cosignatures []cosignatureJSON `json:"cosignatures,omitempty"`
}

type cosignatureJSON struct {
	Witness string `json:"witness"`
	Time    string `json:"time"`
}

// NewLogJSON returns the description of a checkpoint, without an index.
func NewLogJSON(checkpoint npc.Checkpoint, cosignatures []npc.Cosignature) *LogJSON {
	log := &LogJSON{Origin: checkpoint.Origin, Size: checkpoint.Size}
	for _, cosignature := range cosignatures {
		described := cosignatureJSON{Witness: cosignature.Witness, Time: npcwire.FormatTime(cosignature.Time)}
		log.Cosignatures = append(log.Cosignatures, described)
	}
	return log
}
