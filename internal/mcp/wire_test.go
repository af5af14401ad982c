package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/testkit"
)

// This file has what the tests need that write JSON-RPC themselves.

// initialize returns the two lines that open a session.
func initialize(revision string) string {
	return `{"jsonrpc":"2.0","id":"init","method":"initialize","params":{"protocolVersion":"` + revision +
		`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
}

const (
	usualRevision = "2025-11-25"
	batchRevision = "2025-03-26"
)

func ping(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

func toolCall(id int, name, arguments string) string {
	const form = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`
	return fmt.Sprintf(form, id, name, arguments)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// manyCalls returns calls of a tool without arguments, with ids from 1.
func manyCalls(name string, count int) []string {
	var calls []string
	for i := range count {
		calls = append(calls, toolCall(i+1, name, "{}"))
	}
	return calls
}

func lines(messages ...string) string { return strings.Join(messages, "\n") + "\n" }

func batch(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

// A troubledServer has tools that misbehave, beside the real ones.
type troubledServer struct {
	*Server
	// started counts the calls of these tools, and waiting counts those that are inside "waits".
	started atomic.Int64
	waiting atomic.Int64
}

func newTroubledServer(t testing.TB) *troubledServer {
	s := &troubledServer{Server: newServer(t, Config{})}
	add := func(name string, work func(context.Context, arguments) string) {
		s.add(tool{
			name:   name,
			params: []param{optional("seconds", countParam, ""), optional("padding", stringParam, "")},
			run: func(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
				s.started.Add(1)
				return textResult(work(ctx, args)), nil
			},
		})
	}
	add("panics", func(context.Context, arguments) string { panic("a bug") })
	add("answers_1_mib", func(context.Context, arguments) string { return strings.Repeat("x", 1<<20) })
	add("ignores_cancellation", func(_ context.Context, args arguments) string {
		time.Sleep(time.Duration(args.count("seconds")) * time.Second)
		return "awake"
	})
	add("waits", func(ctx context.Context, _ arguments) string {
		s.waiting.Add(1)
		defer s.waiting.Add(-1)
		<-ctx.Done()
		return "stopped"
	})
	s.sdk.AddPrompt(&sdk.Prompt{Name: "panics"},
		func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) { panic("a bug") })
	return s
}

// A wireReply is the outline of a response.
type wireReply struct {
	JSONRPC string
	ID      json.RawMessage
	Error   *struct{ Code int }
	Result  *struct{ IsError bool }
}

// String returns the id, if there is one, and the outcome: "1:ok", "1:isError" or ":-32700".
func (r wireReply) String() string {
	switch {
	case r.JSONRPC != "2.0" || string(r.ID) == "null" || (r.Error == nil) == (r.Result == nil):
		return "malformed"
	case r.Error != nil:
		return fmt.Sprintf("%s:%d", r.ID, r.Error.Code)
	case r.Result.IsError:
		return string(r.ID) + ":isError"
	}
	return string(r.ID) + ":ok"
}

// serveAll serves input to its end, and returns the output.
func serveAll(t testing.TB, s *Server, input io.Reader) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := s.ServeStdio(context.Background(), input, &out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// outlines returns the sorted outlines of the lines of output, except for the reply to initialize.
func outlines(t testing.TB, output []byte) []string {
	t.Helper()
	var replies []string
	for line := range bytes.Lines(output) {
		if line[0] == '[' {
			replies = append(replies, fmt.Sprint("batch of ", len(testkit.JSON[[]wireReply](t, line))))
		} else if reply := testkit.JSON[wireReply](t, line); string(reply.ID) != `"init"` {
			replies = append(replies, reply.String())
		}
	}
	slices.Sort(replies)
	return replies
}
