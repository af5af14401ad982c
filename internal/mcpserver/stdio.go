package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/strictjson"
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
		server: s, in: bufio.NewReaderSize(in, 64<<10), out: out, ctx: ctx, stop: stop,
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

// stdio is an [mcp.Transport] and its one [mcp.Connection].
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

	writing sync.Mutex
	out     io.Writer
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

func (c *stdio) Connect(context.Context) (mcp.Connection, error) { return c, nil }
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
			rejected = c.admit(bytes.TrimPrefix(line, []byte("\uFEFF")))
		}
		if rejected != nil {
			c.send(rejected.encode())
		}
	}
	request := c.queue[0]
	c.queue[0], c.queue = nil, c.queue[1:]
	return request, nil
}

// drain waits until every reply is written. The SDK would cancel the calls and drop them.
func (c *stdio) drain() {
	ctx, cancel := context.WithTimeout(c.ctx, drainTime)
	defer cancel()
	_ = c.inFlight.Acquire(ctx, maxInFlight) // on a timeout, we stop all the same
	c.stop(nil)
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
		c.settle(r, nil)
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
		if err == nil {
			c.send(line)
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
	if call.cancelled {
		c.settle(call.reply, nil) // the protocol forbids answering it
	} else {
		c.settle(call.reply, encodeResponse(response))
	}
	return nil
}

// settle counts one part of a reply as done, and sends the reply once all are.
func (c *stdio) settle(r *reply, answer []byte) {
	c.mu.Lock()
	if answer != nil {
		r.answers = append(r.answers, answer)
	}
	r.waiting--
	complete := r.waiting == 0
	c.mu.Unlock()
	if !complete {
		return
	}
	if len(r.answers) > 0 && r.isBatch {
		c.send(fmt.Appendf(nil, "[%s]", bytes.Join(r.answers, []byte(","))))
	} else if len(r.answers) > 0 {
		c.send(r.answers[0])
	}
	c.inFlight.Release(r.weight)
}

func (c *stdio) send(line []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(line, '\n')); err != nil {
		c.stop(&writeError{fmt.Errorf("the client stopped reading: %w", err)})
	}
}
