package trust

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/versioned"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/npc"
)

var conflictFormat = versioned.Format{Name: "assay.conflict", Newest: 1}

// A storedConflict is the evidence of a conflict, for a person to pass on. assay never reads it back.
type storedConflict struct {
	Schema      string           `json:"schema"`
	Registry    string           `json:"registry"`
	Kind        npc.ConflictKind `json:"kind"`
	SeenAt      time.Time        `json:"seen_at"`
	Kept        string           `json:"kept_checkpoint"`
	Presented   string           `json:"presented_checkpoint,omitempty"`
	VerifierKey string           `json:"verifier_key,omitempty"`
	Reason      string           `json:"operators_reason,omitempty"`
}

// keepEvidence stores a conflict's checkpoints, and says where they are.
// If no file can hold them, the words themselves do.
func (m *LogMemory) keepEvidence(url string, conflict *npc.LogConflictError) string {
	if !m.ReadOnly {
		if path, err := writeEvidence(url, conflict); err == nil {
			return "the checkpoints are kept as evidence in " + path
		}
	}
	return fmt.Sprintf("no file was written, so keep these checkpoints as evidence: %q and %q",
		conflict.Kept.Signed, conflict.Presented.Signed)
}

func writeEvidence(url string, conflict *npc.LogConflictError) (path string, err error) {
	home, err := Home()
	if err != nil {
		return "", err
	}
	// The name comes from the checkpoints, so meeting the same conflict again adds no file.
	digest := logwire.HashFields("assay conflict 1", conflict.Kept.Signed, conflict.Presented.Signed)
	name := fmt.Sprintf("%s-%s.json", conflict.Kind, hex.EncodeToString(digest[:8]))
	path = filepath.Join(home, "evidence", name)

	evidence := storedConflict{
		Schema:      conflictFormat.Schema(1),
		Registry:    url,
		Kind:        conflict.Kind,
		SeenAt:      time.Now().UTC().Truncate(time.Second),
		Kept:        string(conflict.Kept.Signed),
		Presented:   string(conflict.Presented.Signed),
		VerifierKey: conflict.VerifierKey,
		Reason:      conflict.Reason,
	}
	data := strictjson.MarshalForTerminal(evidence, strictjson.Indented)
	err = safefile.Write(path, data, safefile.WriteOptions{Private: true})
	if errors.Is(err, fs.ErrExist) {
		return path, nil
	}
	return path, err
}

// isLogConflict reports whether an error means that the registry has lost or rewritten some of its history.
func isLogConflict(err error) bool {
	_, seenByClient := errors.AsType[*npc.LogConflictError](err)
	return seenByClient || errors.Is(err, npc.ErrLogMismatch)
}
