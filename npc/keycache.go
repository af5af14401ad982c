package npc

import (
	"context"
	"net/http"
	"time"
)

const (
	// keysMaxAge bounds how long a key's retirement can go unnoticed.
	keysMaxAge = time.Minute
	// refetchPause follows a fetch that did not bring a usable key list. Without it, a
	// server could cause a fetch for every question by naming unknown keys.
	refetchPause = 5 * time.Second
)

// A keyCache holds the key list that a client fetched last.
type keyCache struct {
	// lock guards the other fields. It is a channel, so that a context can end the wait for it.
	lock        chan struct{}
	list        *keyList
	fetchedAt   time.Time
	pausedUntil time.Time
}

func newKeyCache() *keyCache { return &keyCache{lock: make(chan struct{}, 1)} }

func (k *keyCache) isStale() bool { return k.list == nil || time.Since(k.fetchedAt) > keysMaxAge }

func (k *keyCache) isPaused() bool { return !time.Now().After(k.pausedUntil) }

// expire makes the next question fetch the key list again.
func (k *keyCache) expire(ctx context.Context) error {
	if err := k.acquire(ctx); err != nil {
		return err
	}
	defer k.release()
	k.list = nil
	return nil
}

func (k *keyCache) acquire(ctx context.Context) error {
	select {
	case k.lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (k *keyCache) release() { <-k.lock }

// trustedKeys returns the registry's key list, and the pin under which it is trusted.
// It fetches the list again if it is old or untrusted, or lacks the key wantedID.
// An empty wantedID asks for no key in particular.
func (c *Client) trustedKeys(ctx context.Context, wantedID string) (*keyList, Pin, error) {
	cache := c.keys
	if err := cache.acquire(ctx); err != nil {
		return nil, Pin{}, err
	}
	defer cache.release()
	pin, err := c.config.Pins.Load(c.config.URL)
	if err != nil {
		return nil, Pin{}, err
	}
	isUsable := func(list *keyList) bool {
		hasWanted := wantedID == "" || list.hasKey(wantedID)
		return hasWanted && c.checkTrust(list, pin) == nil
	}

	if cache.isStale() || (!cache.isPaused() && !isUsable(cache.list)) {
		fetched, err := c.fetchKeys(ctx)
		if err != nil {
			return nil, Pin{}, err
		}
		cache.list = fetched
		cache.fetchedAt = time.Now()
		if !isUsable(fetched) {
			cache.pausedUntil = time.Now().Add(refetchPause)
		}
	}
	return cache.list, pin, c.checkTrust(cache.list, pin)
}

func (c *Client) fetchKeys(ctx context.Context) (*keyList, error) {
	request := request{method: http.MethodGet, path: "/v1/keys"}
	reply, err := c.send(ctx, request)
	if err != nil {
		return nil, err
	}
	if reply.Status != http.StatusOK {
		return nil, c.statusError(reply, request.path, nil)
	}
	return parseKeyList(reply.Response)
}
