package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// callTime is how long a call may take.
const callTime = 60 * time.Second

// call runs a tool in a goroutine of its own, so that even one that hangs fails on time.
func (s *Server) call(ctx context.Context, t tool, rawArguments json.RawMessage) *sdk.CallToolResult {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	done := make(chan *sdk.CallToolResult, 1)
	go func() { done <- s.run(ctx, t, rawArguments) }()
	select {
	case result := <-done:
		// A tool that was interrupted may have checked only part of its input.
		if ctx.Err() == nil {
			return result
		}
	case <-ctx.Done():
	}
	return t.errorResult(interruption(ctx))
}

// run decodes the arguments and runs the tool. Errors and panics become error results.
func (s *Server) run(ctx context.Context, t tool, rawArguments json.RawMessage) (result *sdk.CallToolResult) {
	defer func() {
		if cause := recover(); cause != nil {
			result = t.errorResult(s.logPanic(t.name, cause))
		}
	}()
	args, err := t.decode(rawArguments)
	if err != nil {
		return t.errorResult(err)
	}
	result, err = t.run(ctx, args)
	if err != nil {
		return t.errorResult(err)
	}
	return result
}

// interruption says why a call's context ended.
func interruption(ctx context.Context) error {
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		return &failure{code: "verifier_timeout", message: fmt.Sprintf(
			"the call passed its limit of %.0f seconds, so there is no answer; ask about less at a time",
			callTime.Seconds())}
	}
	return &failure{code: "cancelled", message: "the call was cancelled, so there is no answer"}
}
