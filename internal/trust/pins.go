package trust

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/npc"
)

const (
	pinsFormat  = "assay.pins"
	maxPinsSize = 16 << 20
)

// A PinFile is an [npc.PinStore] that any number of processes can share.
type PinFile struct{ Path string }

// DefaultPins returns the user's pin file.
func DefaultPins() (PinFile, error) {
	home, err := Home()
	return PinFile{filepath.Join(home, "pins.json")}, err
}

type storedPins struct {
	Schema     string               `json:"schema"`
	Registries map[string]storedPin `json:"registries"`
}

type storedPin struct {
	Current storedKey   `json:"current"`
	Retired []storedKey `json:"retired,omitempty"`
	Binds   bool        `json:"binds"`
}

type storedKey struct {
	ID        string            `json:"key_id,omitempty"`
	Public    ed25519.PublicKey `json:"public_key"`
	RetiredAt time.Time         `json:"retired_at,omitzero"`
	Disowned  bool              `json:"disowned,omitempty"`
}

// All returns every pin, by its registry's URL.
func (f PinFile) All() (map[string]npc.Pin, error) {
	data, err := safefile.Read(f.Path, maxPinsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]npc.Pin{}, nil
	} else if err != nil {
		return nil, err
	}
	pins, err := decodePins(data)
	if errors.Is(err, ErrNewerFormat) {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	} else if err != nil {
		return nil, fmt.Errorf("the pin file %s is damaged (%w); restore it, or move it away and confirm each registry's key again", f.Path, err)
	}
	return pins, nil
}

// Load implements [npc.PinStore].
func (f PinFile) Load(url string) (npc.Pin, error) {
	pins, err := f.All()
	return pins[url], err
}

// Update implements [npc.PinStore].
func (f PinFile) Update(url string, change func(npc.Pin) (npc.Pin, error)) error {
	return f.edit(func(pins map[string]npc.Pin) (err error) {
		pins[url], err = change(pins[url])
		return err
	})
}

// Approve makes key the registry's current key. The key that it replaces is retired,
// and if that one was stolen, disowned too.
func (f PinFile) Approve(url string, key ed25519.PublicKey, stolen bool) error {
	return f.Update(url, func(pin npc.Pin) (npc.Pin, error) {
		if slices.ContainsFunc(pin.Retired, func(old npc.PinnedKey) bool { return old.Public.Equal(key) }) {
			return pin, fmt.Errorf("that key is a retired key of %s; to trust it again, first run: assay pins forget %[1]s", url)
		}
		if pin.Current.Public.Equal(key) {
			return pin, nil
		}
		if pin.Current.Public != nil {
			pin.Current.RetiredAt = time.Now().UTC().Truncate(time.Second)
			pin.Current.Disowned = stolen
			pin.Retired = append(pin.Retired, pin.Current)
		}
		pin.Current = npc.PinnedKey{Public: key}
		return pin, nil
	})
}

// Forget removes all that is known about a registry.
func (f PinFile) Forget(url string) error {
	return f.edit(func(pins map[string]npc.Pin) error {
		if _, pinned := pins[url]; !pinned {
			return fmt.Errorf("nothing is pinned for %s; see: assay pins list", url)
		}
		delete(pins, url)
		return nil
	})
}

// edit rewrites the file under a lock. Readers need none, since the write is atomic.
func (f PinFile) edit(change func(map[string]npc.Pin) error) error {
	unwritable := func(err error) error {
		return fmt.Errorf("cannot store the pin (%w); set ASSAY_HOME to a writable folder, or use --trust-key", err)
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return unwritable(err)
	}
	unlock, err := lockedfile.MutexAt(f.Path + ".lock").Lock()
	if err != nil {
		return unwritable(err)
	}
	defer unlock()
	pins, err := f.All()
	if err != nil {
		return err
	}
	if err := change(pins); err != nil {
		return err
	}
	if err := safefile.Write(f.Path, EncodePins(pins), safefile.WriteOptions{Overwrite: true, Private: true}); err != nil {
		return unwritable(err)
	}
	return nil
}

// EncodePins returns pins in the format of the file.
func EncodePins(pins map[string]npc.Pin) []byte {
	file := storedPins{pinsFormat + "/1", map[string]storedPin{}}
	for url, pin := range pins {
		stored := storedPin{Current: storedKey(pin.Current), Binds: pin.Binds}
		for _, key := range pin.Retired {
			stored.Retired = append(stored.Retired, storedKey(key))
		}
		file.Registries[url] = stored
	}
	return strictjson.Marshal(file, strictjson.Indented)
}

func decodePins(data []byte) (map[string]npc.Pin, error) {
	var file storedPins
	if err := decodeVersioned(data, pinsFormat, &file); err != nil {
		return nil, err
	}
	if file.Registries == nil {
		return nil, errors.New("it has no list of registries")
	}
	pins := map[string]npc.Pin{}
	for url, stored := range file.Registries {
		pin := npc.Pin{Current: npc.PinnedKey(stored.Current), Binds: stored.Binds}
		whole := len(pin.Current.Public) == ed25519.PublicKeySize
		for _, key := range stored.Retired {
			pin.Retired = append(pin.Retired, npc.PinnedKey(key))
			whole = whole && len(key.Public) == ed25519.PublicKeySize
		}
		if !whole {
			return nil, fmt.Errorf("a key of %q is missing or of the wrong length", url)
		}
		pins[url] = pin
	}
	return pins, nil
}

// readOnlyPins follows a rotation for one run, and stores nothing.
type readOnlyPins struct{ PinFile }

func (r readOnlyPins) Update(url string, change func(npc.Pin) (npc.Pin, error)) error {
	pin, err := r.Load(url)
	if err == nil {
		_, err = change(pin)
	}
	return err
}
