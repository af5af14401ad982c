package npc

import (
	"crypto/ed25519"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
)

// retirementGrace lets an answer that was in flight during a rotation through.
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
	ID        string
	Public    ed25519.PublicKey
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

func (p Pin) retired(publicKey string) (PinnedKey, bool) {
	for _, key := range p.Retired {
		if npcwire.FormatPublicKey(key.Public) == publicKey {
			return key, true
		}
	}
	return PinnedKey{}, false
}

// checkUse refuses a signature made at a time when the key is known not to have counted.
func (p Pin) checkUse(key responseKey, at time.Time) error {
	switch old, retired := p.retired(key.PublicKey); {
	case old.Disowned:
		return withheld("it is signed by a key that the registry has disowned")
	case retired && at.After(old.RetiredAt.Add(retirementGrace)):
		return withheld("it is signed by a key that was retired on %s", npcwire.FormatTime(old.RetiredAt))
	}
	return nil
}

// vouchFor says why neither the configured keys nor, if there are none, the pin
// lead to a list's current key.
func (p Pin) vouchFor(list *keyList, configured []ed25519.PublicKey) error {
	untrusted := func(reason string) error { return &UntrustedKeyError{list.current.public, reason} }
	for _, known := range append([]PinnedKey{p.Current}, p.Retired...) {
		if listed, ok := list.byID[known.ID]; ok && !listed.public.Equal(known.Public) {
			return untrusted("a key id that is already known now stands for another key")
		}
	}
	switch _, retired := p.retired(list.current.PublicKey); {
	case retired:
		return withheld("the registry presents a retired key as its current one, so this is a replay or an old backup; " +
			"if its operator confirms a restore, run assay pins forget, then assay pins add with the operator's key")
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

// advance returns the pin that follows from a trusted list. A retirement never moves
// later and a disowned key never returns, so replaying an older list undoes nothing.
func (p Pin) advance(list *keyList, now time.Time) Pin {
	next := Pin{
		Current: PinnedKey{ID: list.current.ID, Public: list.current.public},
		Retired: slices.Clone(p.Retired),
		Binds:   p.Binds || list.binds,
	}
	if !p.isZero() && !p.Current.Public.Equal(next.Current.Public) {
		next.Retired = append(next.Retired, PinnedKey{ID: p.Current.ID, Public: p.Current.Public, RetiredAt: now})
	}
	unseen := map[string]responseKey{}
	for _, key := range list.history {
		if key.retiredAt.After(now) {
			key.retiredAt = now
		}
		unseen[string(key.public)] = key
	}
	delete(unseen, string(next.Current.Public))
	for i := range next.Retired {
		known := &next.Retired[i]
		listed, ok := unseen[string(known.Public)]
		known.Disowned = known.Disowned || !ok
		if ok && listed.retiredAt.Before(known.RetiredAt) {
			known.RetiredAt = listed.retiredAt
		}
		delete(unseen, string(known.Public))
	}
	for _, key := range list.history {
		if key, ok := unseen[string(key.public)]; ok {
			next.Retired = append(next.Retired, PinnedKey{ID: key.ID, Public: key.public, RetiredAt: key.retiredAt})
			delete(unseen, string(key.public))
		}
	}
	return next
}

func (p Pin) equal(q Pin) bool {
	same := func(a, b PinnedKey) bool {
		return a.ID == b.ID && a.Public.Equal(b.Public) && a.RetiredAt.Equal(b.RetiredAt) && a.Disowned == b.Disowned
	}
	return p.Binds == q.Binds && same(p.Current, q.Current) && slices.EqualFunc(p.Retired, q.Retired, same)
}

// memoryPin is the store of a client that has no other.
type memoryPin struct {
	mu  sync.Mutex
	pin Pin
}

func (m *memoryPin) Load(string) (Pin, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.pin, nil
}

func (m *memoryPin) Update(_ string, change func(Pin) (Pin, error)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	pin, err := change(m.pin)
	if err == nil {
		m.pin = pin
	}
	return err
}
