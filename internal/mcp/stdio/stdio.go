// Package stdio serves MCP on standard input and output, one JSON-RPC message to a line.
//
// The SDK has such a transport too. This one exists for what that one lacks:
//
//   - A bad or oversized line gets an error reply. The SDK would end the session.
//   - Calls in flight may answer after the input ends. The SDK would drop their replies.
//   - A cancelled call gets no reply, as the protocol requires.
//   - Unanswered requests share a budget of memory. When it is used up, reading waits.
package stdio

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/mcp/limits"
)

// Serve serves one client until its input ends, its output fails or ctx ends.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c := &connection{
		ctx:    ctx,
		stop:   stop,
		in:     bufio.NewReaderSize(in, 64<<10),
		memory: semaphore.NewWeighted(limits.Memory),
		calls:  map[jsonrpc.ID]*call{},
		// There is room for as many replies as the budget admits, so queueing one does not wait.
		output: make(chan *outputLine, limits.Memory/limits.MinCost),
	}
	go c.writeLines(out)
	if _, err := server.Connect(ctx, c, nil); err != nil {
		return err
	}
	<-ctx.Done()
	if cause := context.Cause(ctx); errors.Is(cause, errOutputFailed) {
		return cause
	}
	return nil
}

// A connection is an [sdk.Transport] and its one [sdk.Connection].
type connection struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	// memory is charged for each line that needs a reply, until that reply is written.
	memory *semaphore.Weighted
	output chan *outputLine

	// These belong to Read, which the SDK calls from one goroutine.
	in            *bufio.Reader
	inputEnded    bool
	allowsBatches bool
	// unread holds the requests of the last line that the SDK has not taken yet.
	unread []*jsonrpc.Request

	// mu guards calls, and the replies that they point to.
	mu    sync.Mutex
	calls map[jsonrpc.ID]*call
}

func (c *connection) Connect(context.Context) (sdk.Connection, error) { return c, nil }

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.stop(nil)
	return nil
}

// Read returns the next request. It answers bad lines itself.
func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.unread) == 0 {
		if c.inputEnded || c.ctx.Err() != nil {
			c.drain()
			return nil, io.EOF
		}
		line, err := readLine(c.in, limits.MessageSize)
		c.inputEnded = err != nil
		c.admit(decode(line, c.allowsBatches))
	}
	request := c.unread[0]
	c.unread[0] = nil // so that the slice does not keep a large request in memory
	c.unread = c.unread[1:]
	return request, nil
}

// Write sends a message, and returns once the line is written. An answer to part of a
// batch is only stored, unless it is the last.
func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := encode(message)
	if err != nil {
		return err
	}
	var line *outputLine
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		c.dropParams(response.ID)
		line = c.answer(response.ID, text)
	} else {
		line = c.send(text, 0)
	}
	if line != nil {
		select {
		case <-line.written:
		case <-c.ctx.Done():
		}
	}
	return nil
}

// drain gives the calls in flight some time to answer, fails those that do not, and stops the server.
func (c *connection) drain() {
	defer c.stop(nil)
	if c.waitForReplies(limits.DrainTime) {
		return
	}
	for _, id := range c.unansweredCalls() {
		const problem = "the input ended before this call finished, so there is no answer"
		c.answer(id, errorAnswer(id, jsonrpc.CodeInternalError, problem))
	}
	c.waitForReplies(time.Second)
}

// waitForReplies reports whether every reply was written in time. That is so when the whole budget is free.
func (c *connection) waitForReplies(timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	return c.memory.Acquire(ctx, limits.Memory) == nil
}
