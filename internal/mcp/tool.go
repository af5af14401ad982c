package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

const (
	// maxReplyBytes is what clients will buffer.
	maxReplyBytes = 9 << 20
	// maxBlockBytes is the most of a file's text in one block. It fits a reply even if every byte needs escaping.
	maxBlockBytes = 512 << 10
	// maxErrorLength is in characters.
	maxErrorLength = 4000
)

// A tool is one kind of call that a client can make.
type tool struct {
	name        string
	title       string
	description string
	params      []param
	// ignoresOthers accepts unknown arguments, as the protocol's own tool of this name does.
	// The result names them.
	ignoresOthers bool
	// unused, if set, returns the name of a param that a call fills in to no effect, or "".
	unused func(arguments) string
	// givesRegistryAnswer means that a result is one block of JSON, with the member "assay".
	givesRegistryAnswer bool

	writes      bool
	usesNetwork bool
	// errorCodeKey, if set, is the _meta key that holds an error's code.
	errorCodeKey string
	run          runFunc
}

// A runFunc does a tool's work. It returns an error only if it has no answer, and the
// error's text then says how to fix the call.
type runFunc func(context.Context, arguments) (*sdk.CallToolResult, error)

// add offers a tool. It uses the SDK's raw kind of handler, because the typed kind repairs
// bad text in the arguments.
func (s *Server) add(t tool) {
	listing := &sdk.Tool{
		Name:        t.name,
		Title:       t.title,
		Description: t.description,
		InputSchema: t.inputSchema(),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    !t.writes,
			DestructiveHint: new(t.writes),
			IdempotentHint:  !t.writes,
			OpenWorldHint:   new(t.usesNetwork),
		},
	}
	s.sdk.AddTool(listing, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return s.call(ctx, t, request.Params.Arguments), nil
	})
}

// A failure is an error with a code for programs.
type failure struct {
	code    string
	message string
}

func (f *failure) Error() string { return f.message }

// An explainedError has more lines to show below its message. Whoever makes them escapes what they quote.
type explainedError struct {
	error
	lines string
}

// errorResult is the result of a call that has no answer.
func (t tool) errorResult(err error) *sdk.CallToolResult {
	// The message is kept to one line, so that a line feed in a file's name cannot forge another.
	text := printable.Escape(printable.Cut(err.Error(), maxErrorLength))
	if explained, ok := errors.AsType[*explainedError](err); ok && explained.lines != "" {
		text += "\n" + printable.Lines(printable.Cut(explained.lines, maxErrorLength))
	}
	result := textResult(text)
	result.IsError = true
	if t.errorCodeKey != "" {
		code := "invalid_input"
		if coded, ok := errors.AsType[*failure](err); ok {
			code = coded.code
		}
		result.Meta = sdk.Meta{t.errorCodeKey: code}
	}
	return result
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

// wireSize returns the bytes that a text takes in a reply, where the SDK writes it as a JSON string.
func wireSize(text string) int {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return len(strictjson.ForTerminal(quoted))
}

// jsonText returns a value as indented JSON, with invisible characters escaped.
func jsonText(value any) string {
	return strings.TrimSuffix(string(strictjson.MarshalForTerminal(value, strictjson.Indented)), "\n")
}
