package trust

import (
	"context"
	"errors"
	"sync"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// Registries are all that a user may ask: the one that the environment names, and, by link, those that are pinned.
// Each client is made when it is first needed, so that a user with no registry can still start.
// It is safe for concurrent use.
type Registries struct {
	options ClientOptions

	mutex      sync.Mutex
	configured *Client
	// byLink holds the clients that follow links, by their registry's URL. None has the API key.
	byLink map[string]*Client
	// stoppedBy holds an error that [StopsRun] for each registry that a patient run has given up on.
	stoppedBy map[string]error
}

// NewRegistries touches neither the network nor the disk. options.Keys are for the configured registry alone.
func NewRegistries(options ClientOptions) *Registries {
	if options.Logs == nil {
		options.Logs = &LogMemory{}
	}
	options.firstUses = newFirstUses()
	return &Registries{options: options, byLink: map[string]*Client{}, stoppedBy: map[string]error{}}
}

// Configured returns the client of the registry that the environment names. It alone has the API key.
func (r *Registries) Configured() (_ *Client, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.configured == nil {
		r.configured, err = NewClient(r.options)
	}
	return r.configured, err
}

// AskByLink is [Client.Ask] for the record that a link is for.
// It makes no request unless the link is to the configured registry or a pinned one.
func (r *Registries) AskByLink(ctx context.Context, text, holder string) (answers.Reply, error) {
	link, err := npcwire.ParseLink(text)
	if err != nil {
		return answers.Reply{}, withLinkAdvice(err)
	}
	client, err := r.clientOf(link.Registry)
	if err != nil {
		return answers.Reply{}, err
	}
	reply, err := client.askByLink(ctx, link, holder)
	// A run must not wait for a dead registry once for each of its links. A server that lasts has to try again.
	if r.options.Patient && StopsRun(err) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.stoppedBy[link.Registry] = err
	}
	return reply, err
}

// clientOf reads the pins each time, so that a server notices one that is added or forgotten while it runs.
func (r *Registries) clientOf(url string) (*Client, error) {
	options, err := r.optionsFor(url)
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if client, ok := r.byLink[url]; ok {
		return client, r.stoppedBy[url]
	}
	client, err := newClient(url, options)
	if errors.Is(err, npc.ErrPlainHTTP) {
		return nil, errPlainHTTPLink(err)
	} else if err != nil {
		return nil, err
	}
	r.byLink[url] = client
	return client, nil
}

// optionsFor returns the options with which to follow a link to url, or an error if that registry is not trusted.
func (r *Registries) optionsFor(url string) (ClientOptions, error) {
	options := r.options
	options.NoAPIKey = true
	configuredURL, err := RegistryURL("")
	if err != nil || url == configuredURL {
		return options, err
	}
	pin, err := defaultPinOf(url)
	if err != nil {
		return options, err
	}
	if pin.Current.Public == nil {
		return options, errUntrustedRegistry(url)
	}
	options.Keys = nil
	return options, nil
}
