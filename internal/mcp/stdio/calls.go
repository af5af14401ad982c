package stdio

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/assay/assay/internal/mcp/limits"
)

// This file follows each call from the line that made it to the line that answers it.

// A call is a request that the SDK has not answered yet.
type call struct {
	request   *jsonrpc.Request
	reply     *reply
	cancelled bool
}

// A reply gathers the answers to one line of input. Only a batch has more than one.
type reply struct {
	isBatch bool
	// cost is the line's share of the memory budget.
	cost       int64
	unanswered int
	answers    [][]byte
	// size is that of the calls' answers, in bytes.
	size int
}

func (r *reply) addAnswer(id jsonrpc.ID, text []byte) {
	r.size += len(text)
	if r.isBatch && r.size > limits.BatchReplySize {
		text = errorAnswer(id, jsonrpc.CodeInternalError, limits.ErrBatchReplySize.Error())
	}
	r.answers = append(r.answers, text)
}

// admit waits for a line's share of the budget, and then queues its requests for the SDK.
func (c *connection) admit(line input) {
	reply := &reply{isBatch: line.isBatch}
	// Notifications do not wait. One may cancel the very call that holds the budget.
	if slices.ContainsFunc(line.messages, message.needsAnswer) {
		reply.cost = limits.Cost(line.size, len(line.messages))
		if c.memory.Acquire(c.ctx, reply.cost) != nil {
			return // the server is stopping
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, message := range line.messages {
		c.admitMessage(message, reply)
	}
	c.sendIfComplete(reply)
}

// admitMessage needs c.mu to be held.
func (c *connection) admitMessage(m message, reply *reply) {
	if m.refusal != nil {
		reply.answers = append(reply.answers, m.refusal)
		return
	}
	if id := m.request.ID; c.calls[id] != nil {
		// The error has no id, or the client would take it for the answer to the earlier call.
		problem := fmt.Sprintf("the id %.60v is in use by a call in flight", id.Raw())
		reply.answers = append(reply.answers, errorAnswer(jsonrpc.ID{}, jsonrpc.CodeInvalidRequest, problem))
		return
	}

	switch m.request.Method {
	case "initialize":
		c.allowsBatches = m.params.Get("protocolVersion").Is(batchRevision)
	case "notifications/cancelled":
		if call := c.calls[decodeID(m.params.Get("requestId"))]; call != nil {
			call.cancelled = true
		}
	}
	if m.request.IsCall() {
		c.calls[m.request.ID] = &call{request: m.request, reply: reply}
		reply.unanswered++
	}
	c.unread = append(c.unread, m.request)
}

// dropParams frees the line of a call that the SDK is done with. The SDK's queue still points to
// the requests that it has served, and after a burst it has room for thousands of them.
func (c *connection) dropParams(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if call := c.calls[id]; call != nil {
		call.request.Params = nil
	}
}

// answer ends a call. If that completes a reply, it returns the line that it queued.
func (c *connection) answer(id jsonrpc.ID, text []byte) *outputLine {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := c.calls[id]
	if call == nil {
		return nil // drain has already failed it
	}
	delete(c.calls, id)
	call.reply.unanswered--
	if !call.cancelled {
		call.reply.addAnswer(id, text)
	}
	return c.sendIfComplete(call.reply)
}

// sendIfComplete returns nil if there is nothing to send yet, or at all.
func (c *connection) sendIfComplete(reply *reply) *outputLine {
	switch {
	case reply.unanswered > 0:
		return nil
	case len(reply.answers) == 0:
		c.memory.Release(reply.cost)
		return nil
	case reply.isBatch:
		return c.send(fmt.Appendf(nil, "[%s]", bytes.Join(reply.answers, []byte(","))), reply.cost)
	}
	return c.send(reply.answers[0], reply.cost)
}

func (c *connection) unansweredCalls() []jsonrpc.ID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.calls))
}
