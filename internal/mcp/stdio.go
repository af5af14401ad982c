package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/format/strictjson"
)

const (
	// drainTime is how long calls in flight may still answer after the input ends.
	drainTime = 8 * time.Second
	// maxInFlight bounds the memory of unanswered calls. Past it, reading waits.
	maxInFlight = 64 << 20
	// batchRevision is the only revision of MCP that has JSON-RPC batches.
	batchRevision = "2025-03-26"
)

// weightOf estimates the memory that handling some messages takes, which is several times their size.
func weightOf(size int64, messages int) int64 { return min(4*size+int64(messages)*16<<10, maxInFlight) }

// ServeStdio serves one client until its input ends, its output fails or ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c := &stdio{
		server: s, in: bufio.NewReaderSize(in, 64<<10), out: outbox{to: out}, ctx: ctx, stop: stop,
		inFlight: semaphore.NewWeighted(maxInFlight), pending: map[jsonrpc.ID]*pendingCall{},
	}
	if _, err := s.sdk.Connect(ctx, c, nil); err != nil {
		return err
	}
	<-ctx.Done()
	if failed, ok := errors.AsType[*writeError](context.Cause(ctx)); ok {
		return failed
	}
	return nil
}

type writeError struct{ error }

func (e *writeError) Unwrap() error { return e.error }

// stdio is an [sdk.Transport] and its one [sdk.Connection].
type stdio struct {
	server   *Server
	ctx      context.Context
	stop     context.CancelCauseFunc
	inFlight *semaphore.Weighted

	// Only Read uses these.
	in           *bufio.Reader
	queue        []*jsonrpc.Request
	ended        bool
	takesBatches bool

	mu      sync.Mutex
	pending map[jsonrpc.ID]*pendingCall

	out outbox
}

type pendingCall struct {
	cancelled bool
	bypass    *bypass
	reply     *reply
}

// A reply gathers the answers to one line: one answer, or those of a batch.
type reply struct {
	isBatch bool
	weight  int64
	waiting int
	answers [][]byte
}

func (c *stdio) Connect(context.Context) (sdk.Connection, error) { return c, nil }
func (c *stdio) SessionID() string                               { return "" }

func (c *stdio) Close() error {
	c.stop(nil)
	return nil
}

func (c *stdio) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.queue) == 0 {
		if c.ended || c.ctx.Err() != nil {
			c.drain()
			return nil, io.EOF
		}
		line, rejected, err := readLine(c.in, maxMessageSize)
		if c.ended = err != nil; rejected == nil {
			rejected = c.admit(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))))
		}
		if weight := weightOf(0, 1); rejected != nil && c.inFlight.Acquire(c.ctx, weight) == nil && c.out.add(rejected.encode(), weight) {
			go c.flush()
		}
	}
	request := c.queue[0]
	c.queue[0], c.queue = nil, c.queue[1:]
	return request, nil
}

// drain waits until every reply is written. The SDK would cancel the calls and drop them.
func (c *stdio) drain() {
	defer c.stop(nil)
	if c.settled(drainTime) {
		return
	}
	c.mu.Lock()
	unfinished := slices.Collect(maps.Keys(c.pending))
	c.mu.Unlock()
	go func() {
		for _, id := range unfinished {
			_ = c.Write(c.ctx, &jsonrpc.Response{ID: id, Error: errors.New("the input ended before this call finished, so there is no answer")})
		}
	}()
	c.settled(time.Second)
}

// settled reports whether nothing is in flight within the given time.
func (c *stdio) settled(within time.Duration) bool {
	ctx, cancel := context.WithTimeout(c.ctx, within)
	defer cancel()
	return c.inFlight.Acquire(ctx, maxInFlight) == nil
}

// admit queues the requests of one line.
func (c *stdio) admit(line []byte) *rejection {
	root, rejected := parseLine(line)
	if !root.Exists() {
		return rejected
	}
	r := &reply{isBatch: root.Kind() == strictjson.Array, waiting: 1}
	messages := []strictjson.Value{root}
	if r.isBatch {
		if count := root.Len(); !c.takesBatches || count == 0 || count > 1000 {
			return &rejection{code: jsonrpc.CodeInvalidRequest, message: "send one request a line; batches, of up to 1000, are only for MCP " + batchRevision}
		}
		messages = nil
		for _, message := range root.Elements() {
			messages = append(messages, message)
		}
	}
	// A subscription lasts, so it must not hold up the end.
	if !root.Get("method").Is("subscriptions/listen") {
		r.weight = weightOf(int64(len(line)), len(messages))
	}
	if c.inFlight.Acquire(c.ctx, r.weight) == nil {
		for _, message := range messages {
			c.admitMessage(line, message, r)
		}
		if c.settle(r, nil) {
			go c.flush() // reading must go on, to see the input end, even if nobody takes the output
		}
	}
	return nil
}

func (c *stdio) admitMessage(line []byte, message strictjson.Value, r *reply) {
	request, rejected := decodeRequest(line, message)
	c.mu.Lock()
	defer c.mu.Unlock()
	if request != nil && c.pending[request.ID] != nil {
		request, rejected = nil, &rejection{code: jsonrpc.CodeInvalidRequest, message: fmt.Sprintf("the id %.60v is in use by a call in flight", request.ID.Raw())}
	}
	if rejected != nil {
		r.answers = append(r.answers, rejected.encode())
	}
	if request == nil {
		return
	}
	params := message.Get("params")
	switch request.Method {
	case "initialize":
		c.takesBatches = params.Get("protocolVersion").Is(batchRevision)
	case "notifications/cancelled":
		if call := c.pending[decodeID(params.Get("requestId"))]; call != nil {
			call.cancelled = true
		}
	}
	if request.IsCall() {
		c.pending[request.ID] = &pendingCall{reply: r, bypass: c.server.startBypass(request, params)}
		r.waiting++
	}
	c.queue = append(c.queue, request)
}

func (c *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse {
		line, err := jsonrpc.EncodeMessage(message)
		if err == nil && c.out.add(line, 0) {
			c.flush()
		}
		return err
	}
	c.mu.Lock()
	call := c.pending[response.ID]
	delete(c.pending, response.ID)
	c.mu.Unlock()
	if call == nil {
		return nil
	}
	if call.bypass != nil {
		c.server.endBypass(call.bypass, response)
	}
	var answer []byte
	if !call.cancelled { // the protocol forbids answering a cancelled call
		answer = encodeResponse(response)
	}
	if c.settle(call.reply, answer) {
		c.flush()
	}
	return nil
}

// settle counts one part of a reply as done, and queues the reply once all are. It
// reports whether the caller must flush.
func (c *stdio) settle(r *reply, answer []byte) (mustFlush bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answer != nil {
		r.answers = append(r.answers, answer)
	}
	switch r.waiting--; {
	case r.waiting > 0:
		return false
	case len(r.answers) == 0:
		c.inFlight.Release(r.weight)
		return false
	case r.isBatch:
		return c.out.add(fmt.Appendf(nil, "[%s]", bytes.Join(r.answers, []byte(","))), r.weight)
	}
	return c.out.add(r.answers[0], r.weight)
}

func (c *stdio) flush() {
	if err := c.out.flush(c.inFlight.Release); err != nil {
		c.stop(&writeError{fmt.Errorf("the client stopped reading: %w", err)})
	}
}
