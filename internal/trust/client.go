package trust

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// The variables that configure a client.
const (
	URLVariable           = "NPC_VERIFY_API_URL"
	APIKeyVariable        = "NPC_VERIFY_API_KEY"
	KeysVariable          = "ASSAY_TRUST_KEYS"
	PlainHTTPVariable     = "ASSAY_ALLOW_HTTP"
	WitnessPolicyVariable = "ASSAY_WITNESS_POLICY"
)

// maxWait is how long one question waits out rate limits.
const maxWait = 5 * time.Minute

// ClientOptions are what the environment does not say about a [Client].
type ClientOptions struct {
	// Keys is the result of [ConfiguredKeys].
	Keys []ed25519.PublicKey
	// MayPin allows pinning on first use. Without it, the pin file is never written.
	MayPin bool
	// PinsInMemory keeps a key that is pinned on first use only as long as the client.
	PinsInMemory bool
	// Witnesses is the result of [ConfiguredWitnesses].
	Witnesses *npc.WitnessPolicy
	// Logs remembers the registry's log. If nil, the client gets one of its own.
	Logs *LogMemory
	// NoAPIKey is for a client that only reads the log or follows links. It is not given the API key.
	NoAPIKey bool
	// Patient waits out rate limits, and OnWait, if set, hears of each wait.
	Patient bool
	OnWait  func(time.Duration)

	// firstUses, if set, is shared with other clients.
	firstUses *firstUses
}

// A Client asks one registry. Its errors say what a user of assay can do about them. It is safe for concurrent use.
type Client struct {
	client            *npc.Client
	logs              *LogMemory
	hasConfiguredKeys bool
}

// ConfiguredKeys parses the keys that the user gave or, if there are none, those in the environment.
// source is what an error calls the given ones.
func ConfiguredKeys(source string, given []string) ([]ed25519.PublicKey, error) {
	if len(given) > 0 {
		return parseKeys(source, given)
	}
	return parseKeys(KeysVariable, strings.Fields(strings.ReplaceAll(os.Getenv(KeysVariable), ",", " ")))
}

func parseKeys(source string, texts []string) ([]ed25519.PublicKey, error) {
	var keys []ed25519.PublicKey
	for _, text := range texts {
		key, err := ParseKey(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// ParseKey reads a public key that a user gave. The error does not quote it, in
// case it was an API key.
func ParseKey(text string) (ed25519.PublicKey, error) {
	key, err := npcwire.ParsePublicKey(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, whereToGetAKey)
	}
	return key, nil
}

// RegistryURL returns the normal form of url or, if that is empty, of the environment's.
func RegistryURL(url string) (string, error) {
	fromEnvironment := strings.TrimSpace(os.Getenv(URLVariable))
	base, err := npcwire.ParseURL(cmp.Or(url, fromEnvironment, "http://"+npcwire.DefaultAddress))
	switch {
	case err == nil:
		return base.String(), nil
	case url == "":
		return "", fmt.Errorf("%s: %w", URLVariable, err)
	}
	return "", err
}

// NewClient returns a client of the registry that the environment names. It touches neither the network nor the disk.
func NewClient(options ClientOptions) (*Client, error) {
	url, err := RegistryURL("")
	if err != nil {
		return nil, err
	}
	client, err := newClient(url, options)
	if errors.Is(err, npc.ErrPlainHTTP) {
		return nil, errPlainHTTP(err, !options.NoAPIKey)
	}
	return client, err
}

func newClient(url string, options ClientOptions) (_ *Client, err error) {
	config := npc.Config{
		URL:            url,
		TrustedKeys:    options.Keys,
		PinOnFirstUse:  options.MayPin,
		AllowPlainHTTP: os.Getenv(PlainHTTPVariable) == "1",
		OnWait:         options.OnWait,
	}
	if !options.NoAPIKey {
		config.APIKey = strings.TrimSpace(os.Getenv(APIKeyVariable))
		if config.APIKey == "" {
			return nil, errNoAPIKey(url)
		}
	}
	if options.Patient {
		config.MaxWait = maxWait
	}
	if len(options.Keys) == 0 {
		if config.Pins, err = options.pinStore(); err != nil {
			return nil, err
		}
	}
	client, err := npc.NewClient(config)
	if errors.Is(err, npc.ErrPlainHTTP) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", APIKeyVariable, err)
	}
	logs := cmp.Or(options.Logs, &LogMemory{})
	client = client.WithLog(npc.LogConfig{Checkpoints: logs, Witnesses: options.Witnesses})
	return &Client{client: client, logs: logs, hasConfiguredKeys: len(options.Keys) > 0}, nil
}

func (o ClientOptions) pinStore() (npc.PinStore, error) {
	pins, err := DefaultPins()
	if !o.MayPin || o.PinsInMemory {
		return readOnlyPins{file: pins, firstUses: cmp.Or(o.firstUses, newFirstUses())}, err
	}
	return pins, err
}

// URL returns the registry's base address.
func (c *Client) URL() string { return c.client.URL() }

// AskWithProof is [npc.Client.AskWithProof]. The errors wrap that method's.
func (c *Client) AskWithProof(
	ctx context.Context, question npc.Question, earlier ...npc.EarlierCheckpoint,
) (*npc.AnswerWithProof, error) {
	answer, err := c.client.AskWithProof(ctx, question, earlier...)
	return answer, c.handle(err)
}

// Ask is [Client.AskWithProof], with no checkpoints but the kept ones.
// If holder is not empty, the answer is a yes only for a credential whose holder has that name.
func (c *Client) Ask(ctx context.Context, question npc.Question, holder string) (answers.Reply, error) {
	answer, err := c.client.AskWithProof(ctx, question)
	if err == nil && holder != "" {
		answer, err = c.client.CheckHolder(ctx, answer, holder)
	}
	return answers.Reply{AnswerWithProof: answer, Registry: c.URL()}, c.handle(err)
}

// askByLink is [Client.Ask] for the record that a link is for.
func (c *Client) askByLink(ctx context.Context, link npcwire.Link, holder string) (answers.Reply, error) {
	answer, err := c.client.AskByLink(ctx, link.String())
	if err == nil && holder != "" {
		answer, err = c.client.CheckHolder(ctx, answer, holder)
	}
	if fix := linkFix(err); fix != "" {
		return answers.Reply{}, fmt.Errorf("%w; %s", err, fix)
	}
	return answers.Reply{AnswerWithProof: answer, Registry: c.URL()}, c.handle(err)
}

// CheckLog is [npc.Client.CheckLog]. The errors wrap that method's.
func (c *Client) CheckLog(ctx context.Context, earlier ...npc.EarlierCheckpoint) (*npc.LogState, error) {
	state, err := c.client.CheckLog(ctx, earlier...)
	return state, c.handle(err)
}

// ReadLog is [npc.Client.ReadLog]. The errors wrap that method's.
func (c *Client) ReadLog(ctx context.Context, path string) ([]byte, error) {
	body, err := c.client.ReadLog(ctx, path)
	return body, c.handle(err)
}

// handle keeps the evidence of a conflict, and adds to an error what the user can do about it.
func (c *Client) handle(err error) error {
	if conflict, ok := errors.AsType[*npc.LogConflictError](err); ok {
		err = fmt.Errorf("%w; %s", err, c.logs.keepEvidence(c.URL(), conflict))
	}
	if fix := c.fix(err); fix != "" {
		return fmt.Errorf("%w; %s", err, fix)
	}
	return err
}

// StopsRun reports whether an error from [Client.Ask] is one that every later question
// would meet too, perhaps after a long wait. Any other error concerns only its own subject.
func StopsRun(err error) bool {
	if isLogConflict(err) {
		return true
	}
	if err == nil || errors.Is(err, npc.ErrWithheld) {
		return false
	}
	refusal, isRefusal := errors.AsType[*npc.StatusError](err)
	if !isRefusal {
		return true
	}
	switch refusal.Status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
		return true
	}
	// Below 400 it is a redirect, or something else that no registry sends.
	return refusal.Status < http.StatusBadRequest
}
