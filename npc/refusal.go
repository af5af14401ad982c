package npc

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// The wait after a rate limit, in seconds.
const (
	defaultRetrySeconds  = 5 // if the registry names none
	shortestRetrySeconds = 1 // so that a client never asks in a tight loop
	longestRetrySeconds  = 24 * 60 * 60
)

// statusError describes a refusal, as a [*StatusError] or [ErrHolderUnchecked]. keys is nil if no key is trusted yet.
func (c *Client) statusError(r *reply, path string, keys *keyList) error {
	explanation := r.signedExplanation(keys)
	if explanation.Get("error").Is(npcwire.TooManyGuesses) {
		// This is no rate limit to wait out, and it concerns one credential alone.
		hours := int(math.Ceil(r.retryDelay().Hours()))
		return holderUnchecked("this credential has had too many wrong names; try again in %s, or ask its issuer",
			printable.Count(hours, "hour"))
	}
	refusal := &StatusError{Path: path, Status: r.Status, Detail: c.redact(explanation.Get("detail").Text())}
	if r.Status == http.StatusTooManyRequests {
		refusal.RetryAfter = r.retryDelay()
	}
	if explanation.Get("error").Is("log_mismatch") {
		return fmt.Errorf("%w: %w", ErrLogMismatch, refusal)
	}
	return refusal
}

// signedExplanation returns the body of a refusal, if the registry's current key signed it.
func (r *reply) signedExplanation(keys *keyList) strictjson.Value {
	// The explanation of a refused API key could quote a part of that key.
	aboutAPIKey := r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden
	if keys == nil || aboutAPIKey {
		return strictjson.Value{}
	}
	key, body, err := keys.verify(r.Response)
	if err != nil || key.ID != keys.current.ID {
		return strictjson.Value{}
	}
	return body
}

// retryDelay returns how long to wait after a rate limit. The delay needs no signature:
// a forged one can only slow the caller down, and no further than its MaxWait.
func (r *reply) retryDelay() time.Duration {
	seconds := min(max(r.requestedRetrySeconds(), shortestRetrySeconds), longestRetrySeconds)
	return time.Duration(seconds * float64(time.Second))
}

// requestedRetrySeconds reads the Retry-After header, which holds seconds or a date.
// Without one it reads the body, where a v1 registry states the delay.
func (r *reply) requestedRetrySeconds() float64 {
	retryAfter := r.header.Get("Retry-After")
	seconds, err := strconv.Atoi(retryAfter)
	if err == nil || errors.Is(err, strconv.ErrRange) { // out of range, the result is the nearest int
		return float64(seconds)
	}
	if date, err := http.ParseTime(retryAfter); err == nil {
		return math.Ceil(date.Sub(r.serverTime()).Seconds())
	}

	body, _ := strictjson.Decode(r.Response.Body, npcwire.MaxDepth) // a body that is not JSON has no members
	if stated := body.Get("retry_after_seconds"); stated.Kind() == strictjson.Number {
		return stated.Float()
	}
	return defaultRetrySeconds
}

// serverTime returns the time of the reply by the server's clock, which may differ from
// this machine's. If the server does not state it, this machine's has to do.
func (r *reply) serverTime() time.Time {
	date, err := http.ParseTime(r.header.Get("Date"))
	if err != nil {
		return r.Received
	}
	return date
}
