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

const defaultTimeout = 10 * time.Second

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
	if npcwire.IsExposed(base.String()) && !config.AllowPlainHTTP {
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
	return c.lookUp(ctx, question, "", earlier)
}

// lookUp asks a normalized question. linkToken is empty, or stands in for the API key.
func (c *Client) lookUp(
	ctx context.Context, question Question, linkToken string, earlier []EarlierCheckpoint,
) (*AnswerWithProof, error) {
	asked := question.request()
	asked.linkToken = linkToken
	return againstHistory(ctx, c, earlier, func(known history) (*AnswerWithProof, error) {
		got, err := c.exchange(ctx, asked)
		if err != nil {
			return nil, err
		}
		answer := got.answer
		answer.Question = question
		answer.Evidence.Question = question
		if err := answer.interpret(got.Status, got.body, got.keys.issuers, got.Received); err != nil {
			return nil, err
		}
		return c.accept(ctx, got, known)
	})
}
