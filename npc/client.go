package npc

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
)

const (
	defaultTimeout = 10 * time.Second
	maxClockSkew   = 5 * time.Minute
	// keysMaxAge bounds how long a retirement can go unnoticed.
	keysMaxAge = time.Minute
	// refetchPause follows a fetch of the keys that did not help.
	refetchPause = 5 * time.Second
)

// Config says which registry to ask and which keys to believe.
type Config struct {
	// URL is the registry's base address, without /v1.
	URL    string
	APIKey string

	// TrustedKeys are the registry's response keys, obtained by another channel.
	// If there are any, Pins and PinOnFirstUse play no part.
	TrustedKeys []ed25519.PublicKey
	// Pins remembers keys between runs. If nil, they last as long as the Client.
	Pins PinStore
	// PinOnFirstUse accepts whatever key a registry without a pin presents.
	PinOnFirstUse bool

	// AllowPlainHTTP permits an http URL that is not on loopback.
	AllowPlainHTTP bool
	// TLS, if set, replaces the default TLS settings.
	TLS *tls.Config
	// Timeout bounds each request, from connecting to the last byte. Zero means 10 seconds.
	Timeout time.Duration
	// MaxWait is how long one question may wait out rate limits. Past it, or if it
	// is zero, the result is a [*StatusError].
	MaxWait time.Duration
	// OnWait, if set, is called before each such wait.
	OnWait func(time.Duration)
}

// A Client asks one registry. It follows no redirect, uses no proxy and caches no
// answer. It is safe for concurrent use.
type Client struct {
	config Config
	http   *http.Client

	keysLock     chan struct{} // guards the rest; a channel, so that waiting honours a context
	keys         *keyList
	fetchedAt    time.Time
	noFetchUntil time.Time
}

// NewClient checks config. It does not contact the registry.
func NewClient(config Config) (*Client, error) {
	base, err := npcwire.ParseURL(config.URL)
	if err != nil {
		return nil, err
	}
	if base.Scheme == "http" && !npcwire.IsLoopback(base.Hostname()) && !config.AllowPlainHTTP {
		return nil, ErrPlainHTTP
	}
	config.URL, config.APIKey = base.String(), strings.TrimSpace(config.APIKey)
	if strings.ContainsFunc(config.APIKey, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the API key holds a space or a character that no key has; copy it again")
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.TrustedKeys = slices.Clone(config.TrustedKeys)
	if config.Pins == nil || len(config.TrustedKeys) > 0 {
		config.Pins = &memoryPin{}
	}
	return &Client{config: config, http: newHTTPClient(config.TLS), keysLock: make(chan struct{}, 1)}, nil
}

// URL returns the registry's base address in its normal form.
func (c *Client) URL() string { return c.config.URL }

// Ask puts one question to the registry. A subject that the registry does not know
// is an answer, not an error.
func (c *Client) Ask(ctx context.Context, question Question) (*Answer, error) {
	question, asked, err := question.prepare()
	if err != nil {
		return nil, err
	}
	for waited := time.Duration(0); ; {
		answer, err := c.askOnce(ctx, question, asked)
		limited, ok := errors.AsType[*StatusError](err)
		if !ok || limited.Status != http.StatusTooManyRequests {
			return answer, err
		}
		if waited += limited.RetryAfter; waited > c.config.MaxWait {
			return nil, err
		}
		if c.config.OnWait != nil {
			c.config.OnWait(limited.RetryAfter)
		}
		select {
		case <-time.After(limited.RetryAfter):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *Client) askOnce(ctx context.Context, question Question, asked request) (*Answer, error) {
	// The keys come first, so that a server with the wrong ones never sees the API key.
	keys, pin, err := c.trustedKeys(ctx, "")
	if err != nil {
		return nil, err
	}
	reply, err := c.send(ctx, asked, true)
	if err != nil {
		return nil, err
	}
	if reply.Status != http.StatusOK && reply.Status != http.StatusNotFound {
		return nil, c.statusError(reply, asked.path, keys)
	}
	if wanted := keys.inDoubt(reply.Response); wanted != "" {
		if keys, pin, err = c.trustedKeys(ctx, wanted); err != nil {
			return nil, err
		}
	}

	evidence, now := reply.Evidence, reply.Received
	evidence.Question, evidence.Keys = question, keys.signed
	next := pin.advance(keys, now)
	answer, err := evidence.open(keys, next, now)
	if err != nil {
		return nil, err
	}
	if skew := answer.Time.Sub(now).Abs(); skew > maxClockSkew {
		return nil, withheld("its signed time is %v from this machine's; one of the two clocks is wrong", skew.Round(time.Second))
	}
	if next.Binds = next.Binds || answer.Bound; !next.equal(pin) {
		if err := c.remember(keys, answer); err != nil {
			return nil, err
		}
	}
	switch {
	case len(c.config.TrustedKeys) > 0:
		answer.Trust = Configured
	case pin.isZero():
		answer.Trust = FirstUse
	default:
		answer.Trust = Pinned
	}
	return answer, nil
}

// remember stores what an answer taught. The trust decision is made again under the
// store's lock, since another process may have pinned a key meanwhile.
func (c *Client) remember(keys *keyList, answer *Answer) error {
	return c.config.Pins.Update(c.config.URL, func(pin Pin) (Pin, error) {
		if _, overtaken := pin.retired(keys.current.PublicKey); overtaken {
			return pin, pin.checkUse(keys.current, answer.Time)
		}
		next := pin.advance(keys, answer.Evidence.Received)
		next.Binds = next.Binds || answer.Bound
		return next, c.vouchFor(keys, pin)
	})
}

func (c *Client) vouchFor(keys *keyList, pin Pin) error {
	if pin.isZero() && c.config.PinOnFirstUse && len(c.config.TrustedKeys) == 0 {
		return nil
	}
	return pin.vouchFor(keys, c.config.TrustedKeys)
}

// trustedKeys returns the registry's key list and the pin under which it is trusted.
// It fetches the list again if it is old, untrusted or lacks the key wantedID.
func (c *Client) trustedKeys(ctx context.Context, wantedID string) (*keyList, Pin, error) {
	select {
	case c.keysLock <- struct{}{}:
		defer func() { <-c.keysLock }()
	case <-ctx.Done():
		return nil, Pin{}, ctx.Err()
	}
	pin, err := c.config.Pins.Load(c.config.URL)
	if err != nil {
		return nil, pin, err
	}
	serves := func() bool {
		_, listed := c.keys.byID[wantedID]
		return (listed || wantedID == "" || c.keys.hasIssuer(wantedID)) && c.vouchFor(c.keys, pin) == nil
	}
	if c.keys == nil || time.Since(c.fetchedAt) > keysMaxAge || !serves() && time.Now().After(c.noFetchUntil) {
		fetched, err := c.fetchKeys(ctx)
		if err != nil {
			return nil, pin, err
		}
		c.keys, c.fetchedAt = fetched, time.Now()
		if !serves() {
			c.noFetchUntil = time.Now().Add(refetchPause)
		}
	}
	return c.keys, pin, c.vouchFor(c.keys, pin)
}

func (c *Client) fetchKeys(ctx context.Context) (*keyList, error) {
	asked := request{method: http.MethodGet, path: "/v1/keys"}
	reply, err := c.send(ctx, asked, false)
	if err != nil {
		return nil, err
	}
	if reply.Status != http.StatusOK {
		return nil, c.statusError(reply, asked.path, nil)
	}
	return parseKeyList(reply.Response)
}
