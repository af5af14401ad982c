package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/mcp/limits"
)

const (
	// callTime is how long a call may take, including any wait for its turn. Clients give up
	// after 60 seconds, so the server must say that there is no answer before then.
	callTime = 55 * time.Second
	// maxActiveCalls bounds the calls that are running or whose replies are not yet written.
	// A small request can have a large reply, so the budget for requests does not bound those.
	maxActiveCalls = 32
)

// call answers one call of a tool. request is the SDK's context for it.
func (s *Server) call(request context.Context, t tool, rawArguments json.RawMessage) *sdk.CallToolResult {
	ctx, cancel := context.WithTimeout(request, callTime)
	defer cancel()
	exchange, overHTTP := httpExchangeOf(request)
	if overHTTP {
		ctx, cancel = exchange.bound(ctx)
		defer cancel()
	}
	if s.activeCalls.Acquire(ctx, 1) != nil {
		return t.errorResult(interruption(ctx))
	}

	// The tool runs in a goroutine of its own, so that even one that hangs fails on time.
	done := make(chan *sdk.CallToolResult, 1)
	go func() {
		defer s.activeCalls.Release(1)
		done <- s.run(ctx, t, rawArguments)
		// The SDK ends this context when the reply is written, or when the call is cancelled.
		<-request.Done()
	}()
	var result *sdk.CallToolResult
	select {
	case result = <-done:
	case <-ctx.Done():
	}

	switch {
	case ctx.Err() != nil:
		// Even if there is a result, the tool may have checked only part of its input.
		return t.errorResult(interruption(ctx))
	case overHTTP && !exchange.hasRoomFor(result):
		return t.errorResult(limits.ErrBatchReplySize)
	}
	return result
}

// run decodes the arguments and runs the tool. Errors and panics become error results.
func (s *Server) run(ctx context.Context, t tool, rawArguments json.RawMessage) (result *sdk.CallToolResult) {
	defer func() {
		if cause := recover(); cause != nil {
			result = t.errorResult(s.logPanic(t.name, cause))
		}
	}()
	args, ignored, err := t.decode(rawArguments)
	if err == nil {
		result, err = t.run(ctx, args)
	}
	if err != nil {
		result = t.errorResult(err)
	}
	t.reportIgnored(result, ignored)
	return result
}

// interruption says why a call's context ended.
func interruption(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &failure{code: "verifier_timeout", message: fmt.Sprintf(
			"the call passed its limit of %.0f seconds, so there is no answer; ask about less at a time",
			callTime.Seconds())}
	}
	return &failure{code: "cancelled", message: "the call was cancelled, so there is no answer"}
}
