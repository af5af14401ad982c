package npc

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
)

// retirementGrace is how long a retired key still counts, for answers that were on their way.
const retirementGrace = time.Minute

// A Pin is what a client remembers about one registry. The zero Pin knows nothing.
type Pin struct {
	// Current is the only key that can sign a live answer or endorse a successor.
	Current PinnedKey
	// Retired are earlier keys, which count only for evidence from their time.
	Retired []PinnedKey
	// Binds means that answers without the second signature are refused.
	Binds bool
}

// A PinnedKey is one of a registry's response keys.
type PinnedKey struct {
	// ID may be empty until the registry has been asked.
	ID     string
	Public ed25519.PublicKey
	// RetiredAt is zero for the current key.
	RetiredAt time.Time
	// Disowned means that the registry stopped publishing this retired key, as it
	// does for one that was stolen. Nothing that the key signed counts any more.
	Disowned bool
}

// A PinStore keeps a [Pin] for each registry, by the URL that [Client.URL] returns.
type PinStore interface {
	// Load returns the zero Pin for a registry that has none.
	Load(url string) (Pin, error)
	// Update replaces a pin with the result of change, unless that fails. No other
	// update may come between reading the old pin and storing the new one.
	Update(url string, change func(Pin) (Pin, error)) error
}

func (p Pin) isZero() bool { return p.Current.Public == nil }

// findRetired returns the pin's entry for key, if it knows the key as retired.
func (p Pin) findRetired(key responseKey) (PinnedKey, bool) {
	for _, retired := range p.Retired {
		if key.is(retired.Public) {
			return retired, true
		}
	}
	return PinnedKey{}, false
}

func (p Pin) hasRetired(key responseKey) bool {
	_, found := p.findRetired(key)
	return found
}

// checkKeyWasValid refuses a signature by a disowned key, or by a key that was already retired.
func (p Pin) checkKeyWasValid(key responseKey, signedAt time.Time) error {
	retired, found := p.findRetired(key)
	switch {
	case !found:
		return nil
	case retired.Disowned:
		return withheld("it is signed by a key that the registry has disowned")
	case signedAt.After(retired.RetiredAt.Add(retirementGrace)):
		return withheld("it is signed by a key that was retired on %s", npcwire.FormatTime(retired.RetiredAt))
	}
	return nil
}

// checkTrust returns nil if a list's current key is a trusted key or descends from one.
// The trusted keys are the configured ones or, if there are none, the pinned one.
func (p Pin) checkTrust(list *keyList, configured []ed25519.PublicKey) error {
	untrusted := func(reason string) error {
		return &UntrustedKeyError{Key: list.current.public, Reason: reason}
	}
	switch {
	case p.conflictsWith(list):
		return untrusted("a key id that is already known now stands for another key")
	case p.hasRetired(list.current):
		return fmt.Errorf("%w: %w, so this is a replay or an old backup", ErrWithheld, ErrKeyRollback)
	case len(configured) > 0:
		if !list.descendsFrom(configured) {
			return untrusted("it is not a configured key, and none of those endorsed it")
		}
	case p.isZero():
		return untrusted("no key is configured or pinned for this registry")
	case !list.descendsFrom([]ed25519.PublicKey{p.Current.Public}):
		return untrusted("it is not the pinned key, and that key did not endorse it")
	}
	return nil
}

// conflictsWith reports whether the list gives the id of a pinned key to another key.
func (p Pin) conflictsWith(list *keyList) bool {
	conflicts := func(pinned PinnedKey) bool {
		listed, found := list.byID[pinned.ID]
		return found && !listed.is(pinned.Public)
	}
	return conflicts(p.Current) || slices.ContainsFunc(p.Retired, conflicts)
}

// updatedFrom returns the pin with what a trusted list adds to it. A retirement never moves
// later, and a disowned key never returns. So replaying an older list undoes nothing.
func (p Pin) updatedFrom(list *keyList, now time.Time) Pin {
	retired := slices.Clone(p.Retired)
	if !p.isZero() && !list.current.is(p.Current.Public) {
		retired = append(retired, PinnedKey{ID: p.Current.ID, Public: p.Current.Public, RetiredAt: now})
	}

	// Each key leaves this map once it has its place in the pin.
	unplaced := retiredKeysOf(list, now)
	for i := range retired {
		known := &retired[i]
		listed, stillListed := unplaced[string(known.Public)]
		if !stillListed {
			known.Disowned = true
		} else if listed.RetiredAt.Before(known.RetiredAt) {
			known.RetiredAt = listed.RetiredAt
		}
		delete(unplaced, string(known.Public))
	}
	// The keys that are new to the pin follow, in the list's order.
	for _, key := range list.history {
		if listed, isNew := unplaced[string(key.public)]; isNew {
			retired = append(retired, listed)
			delete(unplaced, string(key.public))
		}
	}

	return Pin{
		Current: PinnedKey{ID: list.current.ID, Public: list.current.public},
		Retired: retired,
		Binds:   p.Binds || list.binds(),
	}
}

// retiredKeysOf returns a list's retired keys, by their bytes. A retirement that the
// list dates in the future counts from now.
func retiredKeysOf(list *keyList, now time.Time) map[string]PinnedKey {
	keys := map[string]PinnedKey{}
	for _, key := range list.history {
		retired := PinnedKey{ID: key.ID, Public: key.public, RetiredAt: key.retiredAt}
		if retired.RetiredAt.After(now) {
			retired.RetiredAt = now
		}
		keys[string(key.public)] = retired
	}
	delete(keys, string(list.current.public))
	return keys
}

func (p Pin) equal(other Pin) bool {
	return p.Binds == other.Binds &&
		p.Current.equal(other.Current) &&
		slices.EqualFunc(p.Retired, other.Retired, PinnedKey.equal)
}

func (k PinnedKey) equal(other PinnedKey) bool {
	return k.ID == other.ID &&
		k.Public.Equal(other.Public) &&
		k.RetiredAt.Equal(other.RetiredAt) &&
		k.Disowned == other.Disowned
}

// A memoryPinStore serves a client that was given no [PinStore]. A client asks one
// registry, so it holds one pin.
type memoryPinStore struct {
	mu  sync.Mutex
	pin Pin
}

func (m *memoryPinStore) Load(string) (Pin, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.pin, nil
}

func (m *memoryPinStore) Update(_ string, change func(Pin) (Pin, error)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	pin, err := change(m.pin)
	if err == nil {
		m.pin = pin
	}
	return err
}
