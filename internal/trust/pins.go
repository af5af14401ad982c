package trust

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/versioned"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/npc"
)

var pinsFormat = versioned.Format{Name: "assay.pins", Newest: 1}

const maxPinsSize = 16 << 20

// The reasons why the pins are left as they are.
var (
	ErrRetiredKey     = errors.New("that key is a retired key")
	ErrNotPinned      = errors.New("nothing is pinned")
	ErrPinsUnwritable = errors.New("cannot store the pin")
)

// A PinFile is an [npc.PinStore] that any number of processes can share.
type PinFile struct{ Path string }

// DefaultPins returns the user's pin file.
func DefaultPins() (PinFile, error) {
	home, err := Home()
	return PinFile{filepath.Join(home, "pins.json")}, err
}

// defaultPinOf returns the user's pin for a registry.
func defaultPinOf(url string) (npc.Pin, error) {
	pins, err := DefaultPins()
	if err != nil {
		return npc.Pin{}, err
	}
	return pins.Load(url)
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
	}
	if err != nil {
		return nil, err
	}
	pins, err := decodePins(data)
	if errors.Is(err, versioned.ErrNewer) {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	if err != nil {
		const fix = "restore it, or move it away and confirm each registry's key again"
		return nil, fmt.Errorf("the pin file %s is damaged (%w); %s", f.Path, err, fix)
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

// Approve makes key the registry's current key. The key that it replaces is retired.
// If that one was stolen it is disowned too, so that no answer signed by it counts.
func (f PinFile) Approve(url string, key ed25519.PublicKey, stolen bool) error {
	return f.Update(url, func(pin npc.Pin) (npc.Pin, error) {
		if slices.ContainsFunc(pin.Retired, func(old npc.PinnedKey) bool { return old.Public.Equal(key) }) {
			return pin, fmt.Errorf("%w of %s", ErrRetiredKey, url)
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
			return fmt.Errorf("%w for %s", ErrNotPinned, url)
		}
		delete(pins, url)
		return nil
	})
}

// edit rewrites the file under a lock. Readers need none, since the write is atomic.
func (f PinFile) edit(change func(map[string]npc.Pin) error) error {
	unwritable := func(cause error) error { return fmt.Errorf("%w (%w)", ErrPinsUnwritable, cause) }
	unlock, err := Lock(f.Path)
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
	options := safefile.WriteOptions{Overwrite: true, Private: true}
	if err := safefile.Write(f.Path, EncodePins(pins), options); err != nil {
		return unwritable(err)
	}
	return nil
}

// EncodePins returns pins in the format of the file.
func EncodePins(pins map[string]npc.Pin) []byte {
	file := storedPins{pinsFormat.Schema(1), map[string]storedPin{}}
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
	if err := pinsFormat.Decode(data, &file); err != nil {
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
