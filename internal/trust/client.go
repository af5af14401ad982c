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
	"github.com/assay/assay/npc"
)

// The variables that configure a client.
const (
	URLVariable       = "NPC_VERIFY_API_URL"
	APIKeyVariable    = "NPC_VERIFY_API_KEY"
	KeysVariable      = "ASSAY_TRUST_KEYS"
	PlainHTTPVariable = "ASSAY_ALLOW_HTTP"
)

// maxWait is how long one question waits out rate limits.
const maxWait = 5 * time.Minute

// ClientOptions are what the environment does not say about a [Client].
type ClientOptions struct {
	// Keys is the result of [ConfiguredKeys].
	Keys []ed25519.PublicKey
	// MayPin allows pinning on first use. Without it, the pin file is never written.
	MayPin bool
	// Patient waits out rate limits, and OnWait, if set, hears of each wait.
	Patient bool
	OnWait  func(time.Duration)
}

// A Client asks the registry that the environment names. Its errors say what a user
// of assay can do about them. It is safe for concurrent use.
type Client struct {
	client     *npc.Client
	configured bool
}

// ConfiguredKeys parses the values of --trust-key or, if there are none, ASSAY_TRUST_KEYS.
func ConfiguredKeys(flagValues []string) ([]ed25519.PublicKey, error) {
	source := "--trust-key"
	if len(flagValues) == 0 {
		source, flagValues = KeysVariable, strings.Fields(strings.ReplaceAll(os.Getenv(KeysVariable), ",", " "))
	}
	var keys []ed25519.PublicKey
	for _, text := range flagValues {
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
		return nil, fmt.Errorf("%w; the registry's operator gets it from: assay registry key list", err)
	}
	return key, nil
}

// RegistryURL returns the normal form of url or, if that is empty, of the environment's.
func RegistryURL(url string) (string, error) {
	base, err := npcwire.ParseURL(cmp.Or(url, strings.TrimSpace(os.Getenv(URLVariable)), "http://"+npcwire.DefaultAddress))
	switch {
	case err == nil:
		return base.String(), nil
	case url == "":
		return "", fmt.Errorf("%s: %w", URLVariable, err)
	}
	return "", err
}

// NewClient reads the environment. It touches neither the network nor the disk.
func NewClient(options ClientOptions) (*Client, error) {
	url, err := RegistryURL("")
	if err != nil {
		return nil, err
	}
	config := npc.Config{
		URL:            url,
		APIKey:         strings.TrimSpace(os.Getenv(APIKeyVariable)),
		TrustedKeys:    options.Keys,
		PinOnFirstUse:  options.MayPin,
		AllowPlainHTTP: os.Getenv(PlainHTTPVariable) == "1",
		OnWait:         options.OnWait,
	}
	if config.APIKey == "" {
		return nil, fmt.Errorf("%s is not set; set it to an API key from the operator of %s, or try one of your own with: assay registry serve --demo",
			APIKeyVariable, url)
	}
	if options.Patient {
		config.MaxWait = maxWait
	}
	if len(options.Keys) == 0 {
		pins, err := DefaultPins()
		if err != nil {
			return nil, err
		}
		if config.Pins = pins; !options.MayPin {
			config.Pins = readOnlyPins{pins}
		}
	}
	client, err := npc.NewClient(config)
	if errors.Is(err, npc.ErrPlainHTTP) {
		return nil, fmt.Errorf("%s: %w, since it would expose the API key; use https://, or set %s=1 on a network that you trust",
			URLVariable, err, PlainHTTPVariable)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", APIKeyVariable, err)
	}
	return &Client{client, len(options.Keys) > 0}, nil
}

// URL returns the registry's base address.
func (c *Client) URL() string { return c.client.URL() }

// Ask is [npc.Client.Ask]. The errors wrap that method's.
func (c *Client) Ask(ctx context.Context, question npc.Question) (*npc.Answer, error) {
	answer, err := c.client.Ask(ctx, question)
	if fix := c.fix(err); fix != "" {
		return nil, fmt.Errorf("%w; %s", err, fix)
	}
	return answer, err
}

func (c *Client) fix(err error) string {
	if errors.Is(err, npc.ErrUnreachable) {
		return "check " + URLVariable + ", or start a registry with: assay registry serve"
	}
	if _, ok := errors.AsType[*npc.UntrustedKeyError](err); ok {
		const confirm = "get the current key from the registry's operator by another channel, then "
		if c.configured {
			return confirm + "give it with --trust-key"
		}
		return confirm + "approve it with: assay pins add " + c.URL() + " KEY"
	}
	refusal, ok := errors.AsType[*npc.StatusError](err)
	switch {
	case !ok:
		return ""
	case refusal.Status == http.StatusUnauthorized:
		return "the key in " + APIKeyVariable + " is unknown there, or revoked; ask the operator for another"
	case refusal.Status == http.StatusForbidden:
		return "the key in " + APIKeyVariable + " lacks the role for this; ask the operator for another"
	case refusal.Status == http.StatusTooManyRequests:
		return fmt.Sprintf("the rate limit is used up, so try again in %.0f seconds", refusal.RetryAfter.Seconds())
	case refusal.Status/100 == 3:
		return "redirects are never followed, so set " + URLVariable + " to the registry's final address"
	case refusal.Status/100 == 5:
		return "this says nothing about the subject, so try again later"
	}
	return "check that " + URLVariable + " is a registry's address"
}
