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
	// The error also wraps its cause, which [errors.As] or [errors.Is] finds:
	//
	//   - [*crypto/tls.CertificateVerificationError] for a certificate that is not trusted. It
	//     wraps the reason, such as [crypto/x509.UnknownAuthorityError], [crypto/x509.HostnameError]
	//     or [crypto/x509.CertificateInvalidError].
	//   - [net/http.ErrSchemeMismatch] for an https URL whose port speaks plain HTTP.
	//   - [*net.OpError] for a connection that failed. It may wrap a [*net.DNSError].
	//   - [io.ErrUnexpectedEOF] for a connection that was closed too early.
	//   - [os.ErrDeadlineExceeded] when [Config.Timeout] has passed.
	ErrUnreachable = errors.New("the registry is unreachable")
	// ErrWithheld means that a response failed a check, so none of it is passed on.
	ErrWithheld = errors.New("the answer is withheld")
	// ErrKeyRollback means that the registry has gone back to a key that the pin knows as retired.
	// It comes together with ErrWithheld. If the operator confirms a restore, replace the pin.
	ErrKeyRollback = errors.New("the registry presents a retired key as its current one")
	// ErrPlainHTTP means that a URL would send the API key over a network unencrypted.
	ErrPlainHTTP = errors.New("plain HTTP is allowed only on loopback")
	// ErrNoLog means that [Client.CheckLog] found a registry that keeps no log.
	ErrNoLog = errors.New("the registry keeps no log")
	// ErrLogMismatch means that the registry has found its own database to be behind its log, or
	// to differ from it, and answers nothing. It comes together with a [*StatusError].
	ErrLogMismatch = errors.New("the registry's database has lost or changed part of its history")
	// ErrNotWitnessed means that a yes does not satisfy the [WitnessPolicy]. It comes together with ErrWithheld.
	ErrNotWitnessed = errors.New("it is not witnessed")
	// ErrHolderUnchecked means that the registry cannot compare a name with the holder's, so its yes is withheld.
	// It comes together with ErrWithheld.
	ErrHolderUnchecked = errors.New("the holder's name cannot be checked")
)

// errNotOffered means that a request was not sent, because the registry lacks the extension that it needs.
var errNotOffered = errors.New("the registry does not offer this")

// An unreachableError is [ErrUnreachable] with its cause.
type unreachableError struct {
	url string
	// reason describes the cause in words that are safe to print.
	reason string
	cause  error
}

func (e *unreachableError) Error() string {
	return fmt.Sprintf("%v at %s: %s", ErrUnreachable, e.url, e.reason)
}

func (e *unreachableError) Unwrap() []error { return []error{ErrUnreachable, e.cause} }

// withheld returns [ErrWithheld] with a reason.
func withheld(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrWithheld, fmt.Sprintf(format, args...))
}

// withheldBecause returns [ErrWithheld] together with its cause.
func withheldBecause(cause error) error { return fmt.Errorf("%w: %w", ErrWithheld, cause) }

func errTooLarge() error {
	return withheld("the body is over the limit of %d MiB", npcwire.MaxAnswer>>20)
}

// A StatusError is a response that is neither a record nor "unknown".
type StatusError struct {
	Path   string
	Status int
	// Detail is the registry's explanation, if it gave one and a trusted key signed it.
	Detail string
	// RetryAfter is how long a registry that answered 429 asks the caller to wait.
	// It is at least a second and at most a day.
	RetryAfter time.Duration
}

func (e *StatusError) Error() string {
	message := fmt.Sprintf("the registry answered %s with status %d (%s)", e.Path, e.Status, http.StatusText(e.Status))
	if e.Detail != "" {
		message += fmt.Sprintf(` and said "%s"`, printable.Value(e.Detail))
	}
	return message
}

// An UntrustedKeyError means that the registry signs with a key that is neither
// trusted nor endorsed by a trusted key.
// Confirm the key with the registry's operator before you trust it.
type UntrustedKeyError struct {
	Key    ed25519.PublicKey
	Reason string
}

func (e *UntrustedKeyError) Error() string {
	return fmt.Sprintf("the registry's key %s is not trusted: %s", npcwire.FormatPublicKey(e.Key), e.Reason)
}
