package trust

import (
	"bytes"
	"crypto/ed25519"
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

// errCheckpointsOutOfReach means that the user may not enter the file's folder, so it may or may not exist.
var errCheckpointsOutOfReach = errors.New("the checkpoints of earlier runs could not be read")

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
	// Registries goes by a registry's URL.
	Registries map[string]storedLog `json:"registries"`
	// Forgotten holds the logs that are not tied to their address any more. See [CheckpointFile.Forget].
	// It has a list for each URL, because several registries may have had one address.
	Forgotten map[string][]storedLog `json:"forgotten"`
}

// A storedLog is an [npc.KeptLog] without its URL.
type storedLog struct {
	Checkpoint   string              `json:"checkpoint,omitempty"`
	Contradicted string              `json:"contradicted_checkpoint,omitempty"`
	Keys         []ed25519.PublicKey `json:"response_keys,omitempty"`
	Approved     string              `json:"approved_log,omitempty"`
	WasApproved  bool                `json:"was_approved,omitempty"`
	Replaced     []string            `json:"replaced_logs,omitempty"`
}

func storedLogOf(kept npc.KeptLog) storedLog {
	return storedLog{
		Checkpoint:   string(kept.Checkpoint),
		Contradicted: string(kept.Contradicted),
		Keys:         kept.Keys,
		Approved:     kept.Approved,
		WasApproved:  kept.WasApproved,
		Replaced:     kept.Replaced,
	}
}

func (log storedLog) keptFor(url string) npc.KeptLog {
	return npc.KeptLog{
		URL:          url,
		Checkpoint:   []byte(log.Checkpoint),
		Contradicted: []byte(log.Contradicted),
		Keys:         log.Keys,
		Approved:     log.Approved,
		WasApproved:  log.WasApproved,
		Replaced:     log.Replaced,
	}
}

// Load implements [npc.CheckpointStore]. The result is in the order of the URLs, with the forgotten logs last.
func (f CheckpointFile) Load() ([]npc.KeptLog, error) {
	logs, err := f.read()
	if err != nil {
		return nil, err
	}
	var kept []npc.KeptLog
	for _, url := range slices.Sorted(maps.Keys(logs.Registries)) {
		kept = append(kept, logs.Registries[url].keptFor(url))
	}
	for _, url := range slices.Sorted(maps.Keys(logs.Forgotten)) {
		for _, log := range logs.Forgotten[url] {
			forgotten := log.keptFor(url)
			forgotten.Forgotten = true
			kept = append(kept, forgotten)
		}
	}
	return kept, nil
}

// Update implements [npc.CheckpointStore].
func (f CheckpointFile) Update(url string, change func(npc.KeptLog) npc.KeptLog) error {
	return f.edit(func(logs storedLogs) {
		logs.Registries[url] = storedLogOf(change(logs.Registries[url].keptFor(url)))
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
// The checkpoint still counts for the registry that showed it. Users forget a registry's keys after
// it was restored from a backup, and that is just when a rollback must not go unnoticed.
func (f CheckpointFile) Forget(url string) (bool, error) {
	logs, err := f.read()
	if _, found := logs.Registries[url]; !found {
		return false, err
	}
	return true, f.edit(func(logs storedLogs) {
		if log := logs.Registries[url]; log.Checkpoint != "" {
			log.Approved = ""
			logs.Forgotten[url] = append(logs.Forgotten[url], log)
		}
		delete(logs.Registries, url)
	})
}

// Delete removes all that is kept for an address, forgotten or not, and reports whether there was anything.
func (f CheckpointFile) Delete(url string) (bool, error) {
	logs, err := f.read()
	if _, found := logs.Registries[url]; !found && len(logs.Forgotten[url]) == 0 {
		return false, err
	}
	return true, f.edit(func(logs storedLogs) {
		delete(logs.Registries, url)
		delete(logs.Forgotten, url)
	})
}

func (f CheckpointFile) read() (storedLogs, error) {
	_, err := os.Lstat(f.Path)
	if errors.Is(err, os.ErrPermission) {
		return storedLogs{}, fmt.Errorf("%w (%w)", errCheckpointsOutOfReach, err)
	}
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		empty := storedLogs{Registries: map[string]storedLog{}, Forgotten: map[string][]storedLog{}}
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
		if !isOnlyApproval && log.isMalformed() {
			return logs, fmt.Errorf("the checkpoint of %q is malformed", url)
		}
	}
	for url, forgotten := range logs.Forgotten {
		if slices.ContainsFunc(forgotten, storedLog.isMalformed) {
			return logs, fmt.Errorf("the forgotten checkpoint of %q is malformed", url)
		}
	}
	return logs, nil
}

func (log storedLog) isMalformed() bool {
	_, err := logwire.ParseCheckpoint([]byte(log.Checkpoint))
	hasWrongLength := func(key ed25519.PublicKey) bool { return len(key) != ed25519.PublicKeySize }
	return err != nil || slices.ContainsFunc(log.Keys, hasWrongLength)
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
