package trust

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/assay/assay/npc"
)

// A LogMemory is the [npc.CheckpointStore] of one process: the user's [CheckpointFile], and the
// checkpoints that may not or cannot be written to it. Those count until the process ends.
// The zero LogMemory is ready for use, and is safe for concurrent use.
type LogMemory struct {
	// ReadOnly forbids writing any file.
	ReadOnly bool
	// OnUnsaved, if set, gets one warning, when the file turns out not to be readable or writable.
	OnUnsaved func(error)

	mu        sync.Mutex
	hasWarned bool
	// unsaved holds logs by their registry's URL.
	unsaved map[string]npc.KeptLog
}

// Load implements [npc.CheckpointStore]. Another process may have written the file since this
// one's checkpoint was last compared with it. So both are returned, and both must be extended.
func (m *LogMemory) Load() ([]npc.KeptLog, error) {
	kept, err := loadDefaultCheckpoints()
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case errors.Is(err, errCheckpointsOutOfReach):
		// A job with a configured key often has no usable home, so this is no error.
		m.warn(fmt.Errorf("%w, so a rollback would not be seen, in this run or a later one", err))
	case err != nil:
		return nil, err
	}
	return slices.AppendSeq(kept, maps.Values(m.unsaved)), nil
}

func loadDefaultCheckpoints() ([]npc.KeptLog, error) {
	if file, noHome := DefaultCheckpoints(); noHome == nil {
		return file.Load()
	}
	return nil, nil
}

// warn passes on the first warning. The caller holds the lock.
func (m *LogMemory) warn(warning error) {
	if m.OnUnsaved != nil && !m.hasWarned {
		m.hasWarned = true
		m.OnUnsaved(fmt.Errorf("%w; %s", warning, useWritableHome))
	}
}

// Update implements [npc.CheckpointStore].
func (m *LogMemory) Update(url string, change func(npc.KeptLog) npc.KeptLog) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.ReadOnly && m.unsaved == nil {
		err := updateDefaultCheckpoints(url, change)
		if !errors.Is(err, ErrCheckpointsUnwritable) {
			return err
		}
		m.warn(fmt.Errorf("%w, so a later run will not notice a rollback", err))
	}
	if m.unsaved == nil {
		m.unsaved = map[string]npc.KeptLog{}
	}
	m.unsaved[url] = change(m.unsaved[url])
	return nil
}

func updateDefaultCheckpoints(url string, change func(npc.KeptLog) npc.KeptLog) error {
	file, err := DefaultCheckpoints()
	if err != nil {
		return fmt.Errorf("%w (%w)", ErrCheckpointsUnwritable, err)
	}
	return file.Update(url, change)
}
