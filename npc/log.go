package npc

import (
	"context"
	"crypto/ed25519"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/logwire"
)

// LogConfig says how a client checks a registry's log. See [Client.WithLog].
type LogConfig struct {
	// Checkpoints remembers the log between runs. If nil, it is remembered as long as the Client lasts.
	Checkpoints CheckpointStore
	// Witnesses, if set, must have cosigned the entry behind each yes.
	Witnesses *WitnessPolicy
}

// WithLog returns a client that is like c, but checks the registry's log as config says.
func (c *Client) WithLog(config LogConfig) *Client {
	if config.Checkpoints == nil {
		config.Checkpoints = &memoryCheckpointStore{}
	}
	client := *c
	client.log = config
	return &client
}

// A Checkpoint is one state of a log, which the log has signed.
type Checkpoint struct {
	// Origin is the log's name. It is safe to print.
	Origin string
	// Size is the number of entries.
	Size int64
	// Signed is the whole checkpoint, as c2sp.org/tlog-checkpoint defines it.
	Signed []byte
}

// A KeptLog is what a client remembers about one registry's log. A store must keep every member.
type KeptLog struct {
	// URL is the registry's, as [Client.URL] returns it.
	URL string
	// Forgotten means that another registry may take over the URL. The checkpoint still counts for its own.
	Forgotten bool
	// Checkpoint is the newest signed checkpoint that the registry has shown, if any.
	Checkpoint []byte
	// Contradicted is an [EarlierCheckpoint] that the log signed, and then failed to extend.
	// Later checkpoints must extend both it and Checkpoint.
	Contradicted []byte
	// Keys are response keys that the registry has proved to be its own. They identify it at any address.
	Keys []ed25519.PublicKey
	// Approved is the origin of a log that may take the place of the checkpoint's. Set it to the origin
	// in a [NewLog] conflict, once the operator has confirmed that. The client clears it when it sees that log.
	Approved string
	// WasApproved means that the checkpoint's log was approved. Replaced are the logs whose place it took.
	WasApproved bool
	Replaced    []string
}

// A CheckpointStore keeps a [KeptLog] for each registry.
type CheckpointStore interface {
	// Load returns those of all registries, because one log may be reached at several addresses.
	Load() ([]KeptLog, error)
	// Update replaces a registry's KeptLog, which is empty at first, with the result of
	// change. No other update may come between reading the old one and storing the new one.
	Update(url string, change func(KeptLog) KeptLog) error
}

// A memoryCheckpointStore serves a client that was given no [CheckpointStore].
// A client asks one registry, so it holds one checkpoint.
type memoryCheckpointStore struct {
	mu   sync.Mutex
	kept KeptLog
}

func (m *memoryCheckpointStore) Load() ([]KeptLog, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return []KeptLog{m.kept}, nil
}

func (m *memoryCheckpointStore) Update(_ string, change func(KeptLog) KeptLog) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kept = change(m.kept)
	return nil
}

// An EarlierCheckpoint is one that the caller has from elsewhere, such as a saved answer.
// If the log signed it and does not extend it, the client keeps it, and goes on withholding answers.
type EarlierCheckpoint struct {
	// Signed is as in a [Checkpoint].
	Signed []byte
	// Keys is the key list that came with it, as in [Evidence]. It shows whose checkpoint this is, so that
	// the registry cannot drop or replace that log. Without it, only the log that signed it is held to it.
	Keys Signed
}

// A LogState is the result of [Client.CheckLog].
type LogState struct {
	Checkpoint Checkpoint
	// Trust says why the key list that names the log was accepted.
	Trust Trust
	// Cosignatures make up the quorum of [LogConfig.Witnesses]. They are for the checkpoint, or one that extends it.
	Cosignatures []Cosignature
}

// CheckLog fetches the log's newest checkpoint, and checks and keeps it as that of an answer.
// earlier is as for [Client.AskWithProof]. It needs no API key.
func (c *Client) CheckLog(ctx context.Context, earlier ...EarlierCheckpoint) (*LogState, error) {
	state, err := againstHistory(ctx, c, earlier, func(known history) (*LogState, error) {
		return c.checkLogOnce(ctx, known)
	})
	if errors.Is(err, ErrWithheld) {
		return nil, refusedLogError{err}
	}
	return state, err
}

// A refusedLogError rewords an error that wraps [ErrWithheld], for a check that involves no answer.
type refusedLogError struct{ error }

func (e refusedLogError) Error() string {
	return strings.Replace(e.error.Error(), ErrWithheld.Error(), "the log is not accepted", 1)
}

func (e refusedLogError) Unwrap() error { return e.error }

func (c *Client) checkLogOnce(ctx context.Context, known history) (*LogState, error) {
	keys, pin, err := c.trustedKeys(ctx, "")
	if err != nil {
		return nil, err
	}
	var signed []byte
	if keys.log != nil {
		signed, err = c.fetchFromLog(ctx, keys, logwire.CheckpointPath)
		if err != nil {
			return nil, err
		}
	}
	view, err := c.viewLog(ctx, keys, signed, known)
	if err != nil {
		return nil, err
	}
	if view == nil {
		return nil, ErrNoLog
	}
	if err := c.keep(view); err != nil {
		return nil, err
	}
	cosigned, err := c.log.Witnesses.require(ctx, view, view.presented.Size)
	if err != nil {
		return nil, err
	}
	now := currentTime()
	if err := c.updatePin(keys, pin, sighting{signedAt: now, received: now}); err != nil {
		return nil, err
	}
	return &LogState{Checkpoint: view.presented.exported(), Trust: c.trustUnder(pin), Cosignatures: cosigned.by}, nil
}

// ReadLog returns the body of one of the log's routes, such as /v1/log/tile/0/000. Nothing signs a
// tile, so check it against a checkpoint from [Client.CheckLog]. It needs no API key.
func (c *Client) ReadLog(ctx context.Context, path string) ([]byte, error) {
	if !strings.HasPrefix(path, logwire.PathPrefix) || slices.Contains(strings.Split(path, "/"), "..") {
		return nil, errors.New("the log's routes start with " + logwire.PathPrefix)
	}
	return patiently(ctx, c, func() ([]byte, error) { return c.fetchFromLog(ctx, nil, path) })
}

// fetchFromLog makes one request. keys, if there are any, check the explanation of a refusal.
func (c *Client) fetchFromLog(ctx context.Context, keys *keyList, path string) ([]byte, error) {
	reply, err := c.send(ctx, request{method: http.MethodGet, path: path})
	if err != nil {
		return nil, err
	}
	if reply.Status != http.StatusOK {
		return nil, c.statusError(reply, path, keys)
	}
	return reply.Response.Body, nil
}
