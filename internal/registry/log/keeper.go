package log

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/safefile"
)

// A Signed is a checkpoint with the log's signature.
type Signed struct {
	logwire.Checkpoint
	Note []byte
	// Cosignatures holds the witnesses' lines for this very checkpoint.
	Cosignatures []byte
}

// Cosigned returns the note with its cosignatures.
func (s Signed) Cosigned() []byte { return slices.Concat(s.Note, s.Cosignatures) }

// An origin has two parts. The first names the registry, and is the same in every log that it ever has.
// The second names the log. The first is also the name of the checkpoint's file, so that whoever can
// write to the database cannot point the registry at another file without changing the origin too.
const (
	originPrefix = "assay-log/"
	originDigits = 16
)

var originPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^` + originPrefix + `([0-9a-f]{16})-[0-9a-f]{16}$`)
})

// RegistryName returns the name of the registry whose very first key has an id.
func RegistryName(firstKeyID string) string { return fingerprint(firstKeyID) }

func fingerprint(keyID string) string { return npcwire.Digest([]byte(keyID))[:originDigits] }

// NewOrigin returns the origin of a registry's log, given the id of the key that was made for that log.
func NewOrigin(registryName, keyID string) string {
	return originPrefix + registryName + "-" + fingerprint(keyID)
}

// RegistryNameIn returns the registry's name from the result of [NewOrigin].
func RegistryNameIn(origin string) (string, error) {
	match := originPattern().FindStringSubmatch(origin)
	if match == nil {
		return "", Mismatch("the log's origin is damaged")
	}
	return match[1], nil
}

// ErrCheckpointFile means that the file of the last signed checkpoint is there, but holds no checkpoint.
var ErrCheckpointFile = errors.New("the last signed checkpoint is damaged")

// A Keeper keeps the last checkpoint that a registry signed in a folder, where restoring the database
// does not reach it. Each registry has a file of its own, because two databases may share a data folder.
type Keeper struct{ Folder string }

// File returns the path of a registry's checkpoint.
func (k Keeper) File(registryName string) string {
	return filepath.Join(k.Folder, registryName+".checkpoint")
}

// Load returns a registry's checkpoint, or nil if the folder has none.
func (k Keeper) Load(registryName string) (*Signed, error) {
	note, err := safefile.Read(k.File(registryName), logwire.MaxNote)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	checkpoint, err := logwire.ParseCheckpoint(note)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", ErrCheckpointFile, k.File(registryName))
	}
	return &Signed{Checkpoint: checkpoint, Note: note}, nil
}

// Save stores a checkpoint. It has been checked against the one that [Keeper.Load] gave, whose origin
// is replacedOrigin. Save leaves the file alone if another process has stored a later checkpoint since.
func (k Keeper) Save(signed Signed, replacedOrigin string) error {
	name, err := RegistryNameIn(signed.Origin)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(k.Folder, 0o700); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(k.File(name) + ".lock").Lock()
	if err != nil {
		return err
	}
	defer unlock()

	kept, err := k.Load(name)
	if err != nil && !errors.Is(err, ErrCheckpointFile) {
		return err
	}
	if kept != nil {
		isLater := kept.Origin == signed.Origin && kept.Size >= signed.Size
		isOfLaterLog := kept.Origin != signed.Origin && kept.Origin != replacedOrigin
		if isLater || isOfLaterLog {
			return nil
		}
	}
	// A file that is there keeps its owner and mode, so that a command run by root does not lock the server out.
	return safefile.Write(k.File(name), signed.Note, safefile.WriteOptions{Overwrite: true, Private: kept == nil})
}
