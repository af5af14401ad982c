package trust

import (
	"errors"
	"fmt"
	"sync"

	"github.com/assay/assay/npc"
)

// A LogMemory is the [npc.CheckpointStore] of one process: the user's [CheckpointFile], and the
// checkpoints that may not or cannot be written to it. Those count until the process ends.
// The zero LogMemory is ready for use, and is safe for concurrent use.
type LogMemory struct {
	// ReadOnly forbids writing any file.
	ReadOnly bool
	// OnUnsaved, if set, gets one warning, when the file turns out not to be writable.
	OnUnsaved func(error)

	mu sync.Mutex
	// unsaved holds signed checkpoints by their registry's URL.
	unsaved map[string][]byte
}

// Load implements [npc.CheckpointStore]. Another process may have written the file since this
// one's checkpoint was last compared with it. So both are returned, and both must be extended.
func (m *LogMemory) Load() ([]npc.KeptLog, error) {
	var kept []npc.KeptLog
	if file, noHome := DefaultCheckpoints(); noHome == nil {
		var err error
		if kept, err = file.Load(); err != nil {
			return nil, err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for url, checkpoint := range m.unsaved {
		kept = append(kept, npc.KeptLog{URL: url, Checkpoint: checkpoint})
	}
	return kept, nil
}

// Update implements [npc.CheckpointStore].
func (m *LogMemory) Update(url string, change func([]byte) []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.ReadOnly && m.unsaved == nil {
		err := updateDefaultCheckpoints(url, change)
		if !errors.Is(err, ErrCheckpointsUnwritable) {
			return err
		}
		if m.OnUnsaved != nil {
			m.OnUnsaved(fmt.Errorf("%w, so a later run will not notice a rollback; %s", err, useWritableHome))
		}
	}
	if m.unsaved == nil {
		m.unsaved = map[string][]byte{}
	}
	m.unsaved[url] = change(m.unsaved[url])
	return nil
}

func updateDefaultCheckpoints(url string, change func([]byte) []byte) error {
	file, err := DefaultCheckpoints()
	if err != nil {
		return fmt.Errorf("%w (%w)", ErrCheckpointsUnwritable, err)
	}
	return file.Update(url, change)
}
