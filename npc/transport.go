package npc

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/version"
)

func newHTTPClient(settings *tls.Config) *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig:        settings,
			DisableCompression:     true,
			MaxResponseHeaderBytes: 64 << 10,
			MaxIdleConnsPerHost:    16,
			IdleConnTimeout:        30 * time.Second,
		},
	}
}

// A reply is a response that has not been checked yet.
type reply struct {
	Evidence
	retryAfter string
}

// send makes one request. Only a look-up carries the API key and a nonce.
func (c *Client) send(ctx context.Context, asked request, lookup bool) (*reply, error) {
	bounded, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	out, err := http.NewRequestWithContext(bounded, asked.method, c.config.URL+asked.path, bytes.NewReader(asked.body))
	if err != nil {
		return nil, err
	}
	out.Header.Set("User-Agent", version.Name+"/"+version.Number())
	out.Header.Set("Accept", "application/json")
	out.Header.Set("Cache-Control", "no-store")
	if asked.body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	nonce := httpsig.NewNonce()
	if lookup {
		out.Header.Set(httpsig.NonceHeader, nonce)
		out.Header.Set(httpsig.DigestHeader, httpsig.Digest(asked.body))
		if c.config.APIKey != "" {
			out.Header.Set("Authorization", "Bearer "+c.config.APIKey)
		}
		// A look-up changes nothing, so net/http may repeat it on a connection that had gone stale.
		out.Header["Idempotency-Key"] = nil
	}

	in, err := c.http.Do(out)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	defer in.Body.Close()
	if in.ContentLength > npcwire.MaxAnswer {
		return nil, errTooLarge()
	}
	body, err := io.ReadAll(io.LimitReader(in.Body, npcwire.MaxAnswer+1))
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	if len(body) > npcwire.MaxAnswer {
		return nil, errTooLarge()
	}

	got := &reply{retryAfter: in.Header.Get("Retry-After"), Evidence: Evidence{
		Status:   in.StatusCode,
		Response: Signed{body, in.Header.Get(npcwire.KeyIDHeader), in.Header.Get(npcwire.SignatureHeader)},
		Received: time.Now().UTC().Truncate(time.Second),
	}}
	second := httpsig.Find(in.Header.Values(httpsig.InputHeader), in.Header.Values(httpsig.SignatureHeader))
	if !second.IsZero() {
		got.Nonce, got.SignatureInput, got.Signature = nonce, second.Input, second.Value
	}
	return got, nil
}

func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	cause := err.Error() // it may quote what the server sent
	if errors.Is(err, context.DeadlineExceeded) {
		cause = fmt.Sprintf("timed out after %v", c.config.Timeout)
	}
	return fmt.Errorf("%w at %s: %s", ErrUnreachable, c.config.URL, printable.Value(c.redact(cause)))
}

func (c *Client) redact(text string) string {
	if len(c.config.APIKey) < 8 { // too short to tell from ordinary words
		return text
	}
	return strings.ReplaceAll(text, c.config.APIKey, "[API key]")
}

// statusError describes a refusal. Its text is passed on only if one of keys signed it.
func (c *Client) statusError(r *reply, path string, keys *keyList) *StatusError {
	refusal := &StatusError{Path: path, Status: r.Status}
	if keys != nil && r.Status != http.StatusUnauthorized && r.Status != http.StatusForbidden {
		if key, body, err := keys.verify(r.Response); err == nil && key.ID == keys.current.ID {
			refusal.Detail = c.redact(body.Get("detail").Text())
		}
	}
	if r.Status == http.StatusTooManyRequests {
		refusal.RetryAfter = r.retryDelay()
	}
	return refusal
}

// retryDelay needs no signature: a forged delay can only slow the caller, within its own limit.
func (r *reply) retryDelay() time.Duration {
	const unstated, longest = 5, 24 * 60 * 60
	seconds := float64(unstated)
	body, _ := strictjson.Decode(r.Response.Body, npcwire.MaxDepth)
	if stated, err := strconv.Atoi(r.retryAfter); err == nil {
		seconds = float64(stated)
	} else if stated := body.Get("retry_after_seconds"); stated.Kind() == strictjson.Number {
		seconds = stated.Float()
	}
	return time.Duration(min(max(seconds, 1), longest) * float64(time.Second))
}
