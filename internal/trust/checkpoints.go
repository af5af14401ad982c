package trust

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/versioned"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/npc"
)

var checkpointsFormat = versioned.Format{Name: "assay.checkpoints", Newest: 1}

const maxCheckpointsSize = 16 << 20

// The reasons why the checkpoint file is left as it is.
var (
	ErrCheckpointsUnwritable = errors.New("cannot store the log's checkpoint")
	ErrNotAnOrigin           = errors.New("that is not a log's origin, which looks like assay-log/5c1f0e9a…")
)

// A CheckpointFile is an [npc.CheckpointStore] that any number of processes can share.
// It is apart from the pins, because it is kept under a configured key too.
type CheckpointFile struct{ Path string }

// DefaultCheckpoints returns the user's checkpoint file.
func DefaultCheckpoints() (CheckpointFile, error) {
	home, err := Home()
	return CheckpointFile{filepath.Join(home, "checkpoints.json")}, err
}

type storedLogs struct {
	Schema string `json:"schema"`
	// Both maps go by a registry's URL.
	Registries map[string]storedLog `json:"registries"`
	// Forgotten holds the checkpoints that are not tied to their address any more. See [CheckpointFile.Forget].
	Forgotten map[string]string `json:"forgotten"`
}

type storedLog struct {
	Checkpoint string `json:"checkpoint,omitempty"`
	Approved   string `json:"approved_log,omitempty"`
}

// Load implements [npc.CheckpointStore]. The result is in the order of the URLs.
// The forgotten checkpoints follow, and have no URL.
func (f CheckpointFile) Load() ([]npc.KeptLog, error) {
	logs, err := f.read()
	if err != nil {
		return nil, err
	}
	var kept []npc.KeptLog
	for _, url := range slices.Sorted(maps.Keys(logs.Registries)) {
		log := logs.Registries[url]
		kept = append(kept, npc.KeptLog{URL: url, Checkpoint: []byte(log.Checkpoint), Approved: log.Approved})
	}
	for _, url := range slices.Sorted(maps.Keys(logs.Forgotten)) {
		kept = append(kept, npc.KeptLog{Checkpoint: []byte(logs.Forgotten[url])})
	}
	return kept, nil
}

// Update implements [npc.CheckpointStore].
func (f CheckpointFile) Update(url string, change func([]byte) []byte) error {
	return f.edit(func(logs storedLogs) {
		log := logs.Registries[url]
		log.Checkpoint = string(change([]byte(log.Checkpoint)))
		logs.Registries[url] = log
	})
}

// Approve lets the log with this origin take the place of a registry's present one. The
// present checkpoint stays until that log is seen, so a mistyped origin loses nothing.
func (f CheckpointFile) Approve(url, origin string) error {
	// A registry's URL, given alone by mistake, would otherwise pass for an origin.
	if !logwire.IsName(origin) || strings.Contains(origin, "://") {
		return ErrNotAnOrigin
	}
	return f.edit(func(logs storedLogs) {
		log := logs.Registries[url]
		log.Approved = origin
		logs.Registries[url] = log
	})
}

// Forget frees an address for another registry, and reports whether it was tied to a log.
//
// The checkpoint still counts for the log that signed it. Users forget a registry's keys after
// it was restored from a backup, and that is just when a rollback must not go unnoticed.
func (f CheckpointFile) Forget(url string) (bool, error) {
	logs, err := f.read()
	if _, found := logs.Registries[url]; !found {
		return false, err
	}
	return true, f.edit(func(logs storedLogs) {
		if checkpoint := logs.Registries[url].Checkpoint; checkpoint != "" {
			logs.Forgotten[url] = checkpoint
		}
		delete(logs.Registries, url)
	})
}

// Delete removes all that is kept for an address, forgotten or not, and reports whether there was anything.
func (f CheckpointFile) Delete(url string) (bool, error) {
	logs, err := f.read()
	if _, found := logs.Registries[url]; !found && logs.Forgotten[url] == "" {
		return false, err
	}
	return true, f.edit(func(logs storedLogs) {
		delete(logs.Registries, url)
		delete(logs.Forgotten, url)
	})
}

func (f CheckpointFile) read() (storedLogs, error) {
	if isOutOfReach(f.Path) {
		empty := storedLogs{Registries: map[string]storedLog{}, Forgotten: map[string]string{}}
		return empty, nil
	}
	data, err := safefile.Read(f.Path, maxCheckpointsSize)
	if err != nil {
		return storedLogs{}, err
	}
	logs, err := decodeLogs(data)
	if errors.Is(err, versioned.ErrNewer) {
		return storedLogs{}, fmt.Errorf("%s: %w", f.Path, err)
	}
	if err != nil {
		const fix = "restore it, or move it away, after which no earlier rollback can be noticed"
		return storedLogs{}, fmt.Errorf("the checkpoint file %s is damaged (%w); %s", f.Path, err, fix)
	}
	return logs, nil
}

// isOutOfReach reports whether there is no such file, or no folder that this user could have put it in.
// A job with a configured key often has no usable home.
func isOutOfReach(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, os.ErrNotExist) || errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.ENOTDIR)
}

func decodeLogs(data []byte) (storedLogs, error) {
	var logs storedLogs
	if err := checkpointsFormat.Decode(data, &logs); err != nil {
		return logs, err
	}
	if logs.Registries == nil || logs.Forgotten == nil {
		return logs, errors.New("it lacks the member registries or forgotten")
	}
	for url, log := range logs.Registries {
		isOnlyApproval := log.Checkpoint == "" && log.Approved != ""
		if !isOnlyApproval && !isCheckpoint(log.Checkpoint) {
			return logs, fmt.Errorf("the checkpoint of %q is malformed", url)
		}
	}
	for url, checkpoint := range logs.Forgotten {
		if !isCheckpoint(checkpoint) {
			return logs, fmt.Errorf("the forgotten checkpoint of %q is malformed", url)
		}
	}
	return logs, nil
}

func isCheckpoint(text string) bool {
	_, err := logwire.ParseCheckpoint([]byte(text))
	return err == nil
}

func (logs storedLogs) encode() []byte {
	logs.Schema = checkpointsFormat.Schema(1)
	return strictjson.Marshal(logs, strictjson.Indented)
}

// edit rewrites the file under a lock. Readers need none, since the write is atomic.
func (f CheckpointFile) edit(change func(storedLogs)) error {
	unwritable := func(cause error) error { return fmt.Errorf("%w (%w)", ErrCheckpointsUnwritable, cause) }
	unlock, err := Lock(f.Path)
	if err != nil {
		return unwritable(err)
	}
	defer unlock()
	logs, err := f.read()
	if err != nil {
		return err
	}
	before := logs.encode()
	change(logs)
	after := logs.encode()
	if bytes.Equal(before, after) {
		return nil
	}
	if err := safefile.Write(f.Path, after, safefile.WriteOptions{Overwrite: true, Private: true}); err != nil {
		return unwritable(err)
	}
	return nil
}
