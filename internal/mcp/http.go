package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/sys/httpserve"
)

// HTTPPath is where the server answers.
const HTTPPath = "/mcp"

const (
	// smallRequest is the size up to which a request never waits behind larger ones.
	smallRequest = 64 << 10
	// transferTime is how long a client may take to send a body, or to receive a reply.
	transferTime = 30 * time.Second
)

var errBatchTooLong = fmt.Errorf("a batch may have up to %d messages", limits.BatchLength)

// Serve answers stateless streamable HTTP on listener until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener, policy HTTPPolicy) error {
	if err := policy.Check(); err != nil {
		return err
	}
	server := &http.Server{
		Handler:           s.httpHandler(policy),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		// These two are a last resort. The handler sets closer deadlines.
		ReadTimeout:  2 * time.Minute,
		WriteTimeout: 3 * time.Minute,
		IdleTimeout:  2 * time.Minute,
	}
	return httpserve.Until(ctx, server, listener, limits.DrainTime)
}

func (s *Server) httpHandler(policy HTTPPolicy) http.Handler {
	options := &sdk.StreamableHTTPOptions{
		Stateless:                    true,
		JSONResponse:                 true,
		MaxRequestBodyBytes:          limits.MessageSize,
		PropagateRequestCancellation: true,
		// The policy does this job, and also knows the names of a proxy.
		DisableLocalhostProtection: true,
	}
	return policy.guard(&httpEndpoint{
		protocol:    sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, options),
		uploads:     newUploads(),
		smallMemory: semaphore.NewWeighted(limits.Memory / 4),
		largeMemory: semaphore.NewWeighted(limits.Memory),
	})
}

// An httpEndpoint stands before the SDK's handler, and bounds the memory and time of each request.
type httpEndpoint struct {
	protocol http.Handler
	uploads  *uploads
	// These are charged for each request from when its body has come until it is answered.
	smallMemory *semaphore.Weighted
	largeMemory *semaphore.Weighted
}

func (e *httpEndpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != HTTPPath && r.URL.Path != "/" {
		http.Error(w, "the server is at "+HTTPPath, http.StatusNotFound)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), callTime)
	defer cancel()
	body, release, err := e.admit(ctx, w, r)
	if err != nil {
		refuseRequest(w, err)
		return
	}
	defer release()

	forSDK := r.Clone(withHTTPExchange(r.Context(), &httpExchange{ctx: ctx}))
	forSDK.Body = io.NopCloser(bytes.NewReader(body))
	acceptPlainJSON(forSDK.Header)
	e.protocol.ServeHTTP(timedWriter{w}, forSDK)
}

// admit reads a request's body, and waits until there is memory to handle it.
// Unless it fails, the caller must call release once the request is answered.
func (e *httpEndpoint) admit(
	ctx context.Context, w http.ResponseWriter, r *http.Request,
) (body []byte, release func(), err error) {
	if r.ContentLength > limits.MessageSize {
		return nil, nil, &http.MaxBytesError{Limit: limits.MessageSize}
	}
	upload := e.uploads.start(w, r)
	defer upload.release()
	if body, err = upload.readAll(ctx); err != nil {
		return nil, nil, err
	}
	messages := countMessages(body)
	if messages > limits.BatchLength {
		return nil, nil, errBatchTooLong
	}

	memory := e.largeMemory
	if len(body) <= smallRequest && messages == 1 {
		memory = e.smallMemory
	}
	cost := limits.Cost(len(body), messages)
	if memory.Acquire(ctx, cost) != nil {
		return nil, nil, errBusy
	}
	return body, func() { memory.Release(cost) }, nil
}

// countMessages returns the length of a batch, and 1 for any other body.
func countMessages(body []byte) int {
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		return 1
	}
	// Like the SDK, this reads the first value and ignores what follows it.
	var batch []skippedValue
	_ = json.NewDecoder(bytes.NewReader(body)).Decode(&batch) // the SDK reports a malformed body
	return max(len(batch), 1)
}

// A skippedValue takes any JSON value, and no memory.
type skippedValue struct{}

func (*skippedValue) UnmarshalJSON([]byte) error { return nil }

// refuseRequest answers a request that admit failed.
func refuseRequest(w http.ResponseWriter, err error) {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		problem := fmt.Sprintf("the message is larger than the limit of %d MiB", limits.MessageSize>>20)
		http.Error(w, problem, http.StatusRequestEntityTooLarge)
		return
	}
	status := http.StatusBadRequest
	if errors.Is(err, errBusy) {
		w.Header().Set("Retry-After", "5")
		status = http.StatusServiceUnavailable
	}
	http.Error(w, err.Error(), status)
}

// acceptPlainJSON serves the clients that accept only JSON, or do not say what they accept.
// The SDK demands that they accept event streams too, although this server answers calls in JSON.
func acceptPlainJSON(header http.Header) {
	if header.Get("Accept") == "" {
		header.Add("Accept", "application/json")
	}
	header.Add("Accept", "text/event-stream")
}

// A timedWriter gives up on a client that does not take its reply, which frees that call's turn.
type timedWriter struct{ http.ResponseWriter }

func (w timedWriter) Write(data []byte) (int, error) {
	// Where deadlines are not supported, the server's WriteTimeout still holds.
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(transferTime))
	return w.ResponseWriter.Write(data)
}

// Unwrap lets [http.ResponseController] flush the writer.
func (w timedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
