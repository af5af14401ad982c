package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// A tool is one call that a client can make.
type tool struct {
	name, title, description string
	params                   []param
	// ignoresOthers accepts unknown arguments, as the tool that this one replaces does.
	ignoresOthers bool
	writes        bool
	usesNetwork   bool
	// errorCodeKey, if set, is the _meta key that holds an error's code.
	errorCodeKey string
	// run returns an error only if it has no answer. The error's text says how to fix the call.
	run func(context.Context, arguments) (*sdk.CallToolResult, error)
}

// A failure is an error with a code for programs.
type failure struct{ code, message string }

func (f *failure) Error() string { return f.message }

func (s *Server) add(t tool) {
	s.sdk.AddTool(&sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description, InputSchema: t.inputSchema(),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: !t.writes, DestructiveHint: new(t.writes), IdempotentHint: !t.writes, OpenWorldHint: new(t.usesNetwork),
		},
	}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		b := s.bypassOf(request)
		if b != nil {
			request.Params.Arguments = b.arguments
		}
		result, err := s.call(ctx, t, request.Params.Arguments)
		if err != nil {
			result = t.errorResult(err)
		}
		if b != nil {
			b.takeBulk(result)
		}
		return result, nil
	})
}

func (t tool) errorResult(err error) *sdk.CallToolResult {
	result := textResult(printable.Lines(printable.Cut(err.Error(), 4000)))
	if result.IsError = true; t.errorCodeKey != "" {
		code := "invalid_input"
		if f, ok := errors.AsType[*failure](err); ok {
			code = f.code
		}
		result.Meta = sdk.Meta{t.errorCodeKey: code}
	}
	return result
}

// call runs a tool apart from its caller, so that even one that hangs fails closed on time.
func (s *Server) call(ctx context.Context, t tool, raw json.RawMessage) (*sdk.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, callCeiling)
	defer cancel()
	var result *sdk.CallToolResult
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- s.logPanic(t.name, cause)
			}
		}()
		args, err := t.decode(raw)
		if err == nil {
			result, err = t.run(ctx, args)
		}
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, &failure{"verifier_timeout", fmt.Sprintf("the call passed its limit of %.0f seconds, so there is no answer; ask about less at a time", callCeiling.Seconds())}
	}
	return nil, &failure{"cancelled", "the call was cancelled, so there is no answer"}
}

// textResult makes a block of each text that is not empty.
func textResult(texts ...string) *sdk.CallToolResult {
	result := &sdk.CallToolResult{}
	for _, text := range texts {
		if text != "" {
			result.Content = append(result.Content, &sdk.TextContent{Text: text})
		}
	}
	return result
}

// jsonText is a block of JSON in which nothing invisible can hide.
func jsonText(value any) string {
	text := strictjson.MarshalForTerminal(value, strictjson.Indented)
	return string(text[:len(text)-1])
}
