package npc

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
)

// Errors to test for with [errors.Is].
var (
	// ErrUnreachable means that no complete response arrived in time.
	ErrUnreachable = errors.New("the registry is unreachable")
	// ErrWithheld means that a response failed a check, so none of it is passed on.
	ErrWithheld = errors.New("the answer is withheld")
	// ErrPlainHTTP means that a URL would send the API key over a network unencrypted.
	ErrPlainHTTP = errors.New("plain HTTP is allowed only on loopback")
)

func withheld(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrWithheld, fmt.Sprintf(format, args...))
}

// A StatusError is a response that is neither a record nor "unknown".
type StatusError struct {
	Path   string
	Status int
	// Detail is the registry's explanation, if it gave one and a trusted key signed it.
	Detail string
	// RetryAfter is how long a registry that answered 429 asks the caller to wait.
	RetryAfter time.Duration
}

func (e *StatusError) Error() string {
	message := fmt.Sprintf("the registry answered %s with status %d (%s)", e.Path, e.Status, http.StatusText(e.Status))
	if e.Detail != "" {
		message += fmt.Sprintf(` and said "%s"`, printable.Value(e.Detail))
	}
	return message
}

// An UntrustedKeyError means that the registry signs with a key that nothing trusted
// vouches for. Confirm the key with the registry's operator before you trust it.
type UntrustedKeyError struct {
	Key    ed25519.PublicKey
	Reason string
}

func (e *UntrustedKeyError) Error() string {
	return fmt.Sprintf("the registry's key %s is not trusted: %s", npcwire.FormatPublicKey(e.Key), e.Reason)
}
