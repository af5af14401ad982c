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
	"os"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/version"
)

// newHTTPClient returns a client that follows no redirect and uses no proxy, so that
// the API key goes only to the configured address.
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

// A request is what a client sends.
type request struct {
	method string
	path   string
	body   []byte
	// isLookup is set for a question. Only those carry the API key and a nonce.
	isLookup bool
	// linkToken, if set, is sent in place of the API key.
	linkToken string
	// needs is the extension that the registry must offer, if v1 has no such request.
	needs string
}

// A reply is a response that has not been checked yet.
type reply struct {
	Evidence
	header http.Header
}

// send makes one request, and reads the whole response.
func (c *Client) send(ctx context.Context, asked request) (*reply, error) {
	bounded, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	nonce := httpsig.NewNonce()
	httpRequest, err := c.newHTTPRequest(bounded, asked, nonce)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(httpRequest)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	defer response.Body.Close()

	if response.ContentLength > npcwire.MaxAnswer {
		return nil, errTooLarge()
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, npcwire.MaxAnswer+1))
	switch {
	case err != nil:
		return nil, c.unreachable(ctx, err)
	case len(body) > npcwire.MaxAnswer:
		return nil, errTooLarge()
	case isCompressedAnswer(response, body):
		return nil, withheld("it arrived compressed, although the request asked for no compression; " +
			"ask the operator to make the proxy in front of the registry honour Accept-Encoding")
	}
	return newReply(response, body, nonce), nil
}

func (c *Client) newHTTPRequest(ctx context.Context, asked request, nonce string) (*http.Request, error) {
	address := c.config.URL + asked.path
	httpRequest, err := http.NewRequestWithContext(ctx, asked.method, address, bytes.NewReader(asked.body))
	if err != nil {
		return nil, err
	}
	header := httpRequest.Header
	header.Set("User-Agent", version.Name+"/"+version.Number())
	if !strings.HasPrefix(asked.path, logwire.PathPrefix) {
		header.Set("Accept", "application/json")
	}
	// Without this header a proxy may compress the body, and the signatures cover its exact bytes.
	header.Set("Accept-Encoding", "identity")
	header.Set("Cache-Control", "no-store")
	if asked.body != nil {
		header.Set("Content-Type", "application/json")
	}
	if !asked.isLookup {
		return httpRequest, nil
	}

	header.Set(httpsig.NonceHeader, nonce)
	header.Set(httpsig.DigestHeader, httpsig.Digest(asked.body))
	header.Set(logwire.RequestHeader, logwire.RequestValue)
	if asked.linkToken != "" {
		header.Set(npcwire.LinkHeader, asked.linkToken)
	} else if c.config.APIKey != "" {
		header.Set("Authorization", "Bearer "+c.config.APIKey)
	}
	// A question changes no record. This empty entry is not sent, but tells net/http that it may
	// repeat a POST when an idle connection turns out to be closed.
	header["Idempotency-Key"] = nil
	return httpRequest, nil
}

// isCompressedAnswer reports whether something between the registry and the client compressed
// an answer. Its signature would fail too, but that error would suggest a forgery.
func isCompressedAnswer(response *http.Response, body []byte) bool {
	encoding := response.Header.Get("Content-Encoding")
	isEncoded := encoding != "" && !strings.EqualFold(encoding, "identity")
	return isAnswerStatus(response.StatusCode) && isEncoded && !bytes.HasPrefix(body, []byte("{"))
}

// isAnswerStatus reports whether status is that of a record or of "unknown".
func isAnswerStatus(status int) bool { return status == http.StatusOK || status == http.StatusNotFound }

func newReply(response *http.Response, body []byte, nonce string) *reply {
	header := response.Header
	evidence := Evidence{
		Status: response.StatusCode,
		Response: Signed{
			Body:      body,
			KeyID:     header.Get(npcwire.KeyIDHeader),
			Signature: header.Get(npcwire.SignatureHeader),
		},
		Received: currentTime(),
	}
	binding := httpsig.Find(header.Values(httpsig.InputHeader), header.Values(httpsig.SignatureHeader))
	if !binding.IsZero() {
		evidence.Nonce = nonce
		evidence.SignatureInput = binding.Input
		evidence.Signature = binding.Value
	}
	return &reply{Evidence: evidence, header: header}
}

// currentTime is as precise as the times that a registry signs.
func currentTime() time.Time { return time.Now().UTC().Truncate(time.Second) }

// unreachable returns the error for a request that got no complete response. If the
// caller's own context has ended, it returns that context's error instead.
func (c *Client) unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if withURL, ok := errors.AsType[*url.Error](cause); ok {
		cause = withURL.Err
	}
	// The cause may quote what the server sent.
	reason := printable.Value(c.redact(cause.Error()))

	// Two causes are replaced, because a caller would take them for the end of its own
	// context or of its own input.
	switch {
	case errors.Is(cause, context.DeadlineExceeded):
		cause = os.ErrDeadlineExceeded
		reason = fmt.Sprintf("timed out after %v", c.config.Timeout)
	case errors.Is(cause, io.EOF):
		cause = io.ErrUnexpectedEOF
		reason = "the connection was closed before an answer came"
	}
	return &unreachableError{url: c.config.URL, reason: reason, cause: cause}
}

// redact hides the API key in a text that came from the server.
func (c *Client) redact(text string) string {
	// A shorter key could match ordinary words.
	const shortestKey = 8
	if len(c.config.APIKey) < shortestKey {
		return text
	}
	return strings.ReplaceAll(text, c.config.APIKey, "[API key]")
}
