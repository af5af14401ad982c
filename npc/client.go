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
	// maxClockSkew is how far an answer's signed time may be from this machine's clock.
	maxClockSkew = 5 * time.Minute
)

// Config says which registry to ask and which keys to trust.
type Config struct {
	// URL is the registry's base address, without /v1.
	URL string
	// APIKey is sent with each look-up, once the registry's key is trusted.
	APIKey string

	// TrustedKeys are the registry's response keys, obtained from its operator.
	// If there are any, Pins and PinOnFirstUse are ignored.
	TrustedKeys []ed25519.PublicKey
	// Pins remembers keys between runs. If nil, they last as long as the Client.
	Pins PinStore
	// PinOnFirstUse trusts the key that the registry presents, if there is no pin for it yet.
	PinOnFirstUse bool

	// AllowPlainHTTP permits an http URL that is not on loopback.
	AllowPlainHTTP bool
	// TLS, if set, replaces the default TLS settings.
	TLS *tls.Config
	// Timeout bounds each request, from connecting to the last byte. Zero means 10 seconds.
	Timeout time.Duration
	// MaxWait is how long one question may wait in all for rate limits to pass. If the
	// registry asks for more, the result is a [*StatusError]. Zero means no waiting.
	MaxWait time.Duration
	// OnWait, if set, is called before each such wait.
	OnWait func(time.Duration)
}

// A Client asks one registry. It follows no redirect, uses no proxy and caches no
// answer. It is safe for concurrent use.
type Client struct {
	config Config
	log    LogConfig
	http   *http.Client
	keys   *keyCache
}

// NewClient checks config and returns a client. It does not contact the registry.
func NewClient(config Config) (*Client, error) {
	base, err := npcwire.ParseURL(config.URL)
	if err != nil {
		return nil, err
	}
	if base.Scheme == "http" && !npcwire.IsLoopback(base.Hostname()) && !config.AllowPlainHTTP {
		return nil, ErrPlainHTTP
	}
	config.URL = base.String()

	config.APIKey = strings.TrimSpace(config.APIKey)
	if strings.ContainsFunc(config.APIKey, isNotVisibleASCII) {
		return nil, errors.New("the API key holds a space or a character that no key has; copy it again")
	}

	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.TrustedKeys = slices.Clone(config.TrustedKeys)
	if config.Pins == nil || len(config.TrustedKeys) > 0 {
		config.Pins = &memoryPinStore{}
	}
	client := &Client{config: config, http: newHTTPClient(config.TLS), keys: newKeyCache()}
	return client.WithLog(LogConfig{}), nil
}

func isNotVisibleASCII(r rune) bool { return r <= ' ' || r > '~' }

// URL returns the registry's base address in its normal form.
func (c *Client) URL() string { return c.config.URL }

// Ask sends one question to the registry. A subject that the registry does not know
// gives an answer, not an error. If the registry keeps a log, the answer is checked against it.
func (c *Client) Ask(ctx context.Context, question Question) (*Answer, error) {
	answer, err := c.AskWithProof(ctx, question)
	if err != nil {
		return nil, err
	}
	return answer.Answer, nil
}

// AskWithProof is [Client.Ask], and also returns what the registry's log shows about the answer.
//
// earlier are checkpoints from elsewhere, such as those of saved answers. The registry is held
// to those that are its own, as it is held to the one that the client keeps.
func (c *Client) AskWithProof(
	ctx context.Context, question Question, earlier ...EarlierCheckpoint,
) (*AnswerWithProof, error) {
	question, err := question.normalize()
	if err != nil {
		return nil, err
	}
	return againstHistory(ctx, c, earlier, func(known history) (*AnswerWithProof, error) {
		return c.askOnce(ctx, question, known)
	})
}

func (c *Client) askOnce(ctx context.Context, question Question, known history) (*AnswerWithProof, error) {
	// The keys come first, so that a server with the wrong ones never sees the API key.
	keys, pin, err := c.trustedKeys(ctx, "")
	if err != nil {
		return nil, err
	}
	request := question.request()
	reply, err := c.send(ctx, request)
	if err != nil {
		return nil, err
	}
	if !isAnswerStatus(reply.Status) {
		return nil, c.statusError(reply, request.path, keys)
	}
	if keyID := keys.unexpectedKeyID(reply.Response); keyID != "" {
		keys, pin, err = c.trustedKeys(ctx, keyID)
		if err != nil {
			return nil, err
		}
	}

	answer, err := reply.verifyLive(question, keys, pin)
	if err != nil {
		return nil, err
	}
	answer.Trust = c.trustUnder(pin)
	proven, err := c.checkAgainstLog(ctx, answer, reply, keys, known)
	if err != nil {
		return nil, err
	}
	seen := sighting{signedAt: answer.Time, received: reply.Received, bound: answer.Bound}
	if err := c.updatePin(keys, pin, seen); err != nil {
		return nil, err
	}
	return proven, nil
}

// verifyLive checks the signatures and the time of an answer that has just arrived.
func (r *reply) verifyLive(question Question, keys *keyList, pin Pin) (*Answer, error) {
	evidence := r.Evidence
	evidence.Question = question
	evidence.Keys = keys.signed
	now := evidence.Received
	answer, err := evidence.verify(keys, pin.updatedFrom(keys, now), now)
	if err != nil {
		return nil, err
	}
	if skew := answer.Time.Sub(now).Abs(); skew > maxClockSkew {
		return nil, withheld("its signed time is %v from this machine's; one of the two clocks is wrong",
			skew.Round(time.Second))
	}
	return answer, nil
}

// trustUnder says why an answer was trusted, given the pin as it was before the answer.
func (c *Client) trustUnder(pin Pin) Trust {
	switch {
	case len(c.config.TrustedKeys) > 0:
		return Configured
	case pin.isZero():
		return FirstUse
	}
	return Pinned
}

// A sighting is an occasion on which a registry's key was seen at work.
type sighting struct {
	signedAt time.Time
	received time.Time
	// bound means that the response had the second signature.
	bound bool
}

// updatePin saves what a response showed about the registry, if pin lacks any of it. It decides
// on trust again under the store's lock, because another process may have changed the pin meanwhile.
func (c *Client) updatePin(keys *keyList, pin Pin, seen sighting) error {
	update := func(old Pin) Pin {
		updated := old.updatedFrom(keys, seen.received)
		updated.Binds = updated.Binds || seen.bound
		return updated
	}
	if update(pin).equal(pin) {
		return nil
	}
	return c.config.Pins.Update(c.config.URL, func(stored Pin) (Pin, error) {
		if stored.hasRetired(keys.current) {
			// Another question has already seen a later rotation, so the stored pin stays.
			return stored, stored.checkKeyWasValid(keys.current, seen.signedAt)
		}
		return update(stored), c.checkTrust(keys, stored)
	})
}

// checkTrust is [Pin.checkTrust], except that it allows a first use if the Config does.
func (c *Client) checkTrust(keys *keyList, pin Pin) error {
	if pin.isZero() && c.config.PinOnFirstUse && len(c.config.TrustedKeys) == 0 {
		return nil
	}
	return pin.checkTrust(keys, c.config.TrustedKeys)
}
