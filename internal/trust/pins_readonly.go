package trust

import (
	"sync"

	"github.com/assay/assay/npc"
)

// firstUses are the keys that were trusted on first use, and may not be written to the pin file.
// Clients that share them cannot be shown two different keys for one registry.
type firstUses struct {
	mutex sync.Mutex
	byURL map[string]npc.Pin
}

func newFirstUses() *firstUses { return &firstUses{byURL: map[string]npc.Pin{}} }

// readOnlyPins never writes the pin file.
//
// A pin in the file always decides, and a rotation is followed from it each time. If the
// file has none, a key that is trusted on first use is kept in memory.
type readOnlyPins struct {
	file PinFile
	*firstUses
}

func (r readOnlyPins) Load(url string) (npc.Pin, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	pin, _, err := r.current(url)
	return pin, err
}

func (r readOnlyPins) Update(url string, change func(npc.Pin) (npc.Pin, error)) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	pin, isInFile, err := r.current(url)
	if err != nil {
		return err
	}
	changed, err := change(pin)
	if err == nil && !isInFile {
		r.byURL[url] = changed
	}
	return err
}

func (r readOnlyPins) current(url string) (pin npc.Pin, isInFile bool, err error) {
	pin, err = r.file.Load(url)
	if err != nil || pin.Current.Public != nil {
		return pin, true, err
	}
	return r.byURL[url], false, nil
}
