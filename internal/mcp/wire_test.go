package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/testkit"
)

func initialize(revision string) string {
	return `{"jsonrpc":"2.0","id":"init","method":"initialize","params":{"protocolVersion":"` + revision +
		`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
}

func ping(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
}

// troubledServer has tools that misbehave, beside the real ones.
func troubledServer(t testing.TB) *Server {
	s := newServer(t, Config{})
	s.add(tool{name: "panics", run: func(context.Context, arguments) (*sdk.CallToolResult, error) { panic("a bug") }})
	s.add(tool{name: "sleeps", params: []param{required("seconds", countParam, "")},
		run: func(_ context.Context, args arguments) (*sdk.CallToolResult, error) {
			time.Sleep(time.Duration(args.count("seconds")) * time.Second)
			return textResult("awake"), nil
		}})
	s.sdk.AddPrompt(&sdk.Prompt{Name: "panics"}, func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) { panic("a bug") })
	return s
}

type wireReply struct {
	JSONRPC string
	ID      json.RawMessage
	Error   *struct{ Code int }
	Result  *struct{ IsError bool }
}

func (r wireReply) String() string {
	switch {
	case r.JSONRPC != "2.0" || r.ID == nil || (r.Error == nil) == (r.Result == nil):
		return "malformed"
	case r.Error != nil:
		return fmt.Sprintf("%s:%d", r.ID, r.Error.Code)
	case r.Result.IsError:
		return string(r.ID) + ":isError"
	}
	return string(r.ID) + ":ok"
}

// exchange serves input to its end, and returns a sorted digest of each line of output.
func exchange(t testing.TB, s *Server, input io.Reader) []string {
	var out bytes.Buffer
	if err := s.ServeStdio(context.Background(), input, &out); err != nil {
		t.Fatal(err)
	}
	var replies []string
	for line := range bytes.Lines(out.Bytes()) {
		if line[0] == '[' {
			replies = append(replies, fmt.Sprint("batch of ", len(testkit.JSON[[]wireReply](t, line))))
		} else if reply := testkit.JSON[wireReply](t, line); string(reply.ID) != `"init"` {
			replies = append(replies, reply.String())
		}
	}
	slices.Sort(replies)
	return replies
}

func TestABadLineCostsOneReply(t *testing.T) {
	huge := `"` + strings.Repeat("x", limits.MessageSize) + `"`
	for name, test := range map[string]struct{ line, want string }{
		"blank":             {" \r", ""},
		"BOM and space":     {"\uFEFF" + ping(1) + " \r", "1:ok"},
		"not JSON":          {"hello", "null:-32700"},
		"cut short":         {`{"jsonrpc":"2.0","id":`, "null:-32700"},
		"two on a line":     {ping(1) + ping(2), "null:-32700"},
		"not JSON-RPC":      {`{"id":1}`, "1:-32600"},
		"a scalar":          {`7`, "null:-32600"},
		"a fractional id":   {`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, "null:-32600"},
		"a large id":        {`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`, "9007199254740993:ok"},
		"a batch":           {"[" + ping(1) + "]", "null:-32600"},
		"a stray response":  {`{"jsonrpc":"2.0","id":1,"result":{}}`, ""},
		"unknown method":    {`{"jsonrpc":"2.0","id":1,"method":"other"}`, "1:-32601"},
		"unknown tool":      {toolCall("other", "{}"), "1:-32602"},
		"deep":              {toolCall("knobe_verify", strings.Repeat("[", 5000)+strings.Repeat("]", 5000)), "1:-32600"},
		"huge, id first":    {toolCall("knobe_verify", `{"text":`+huge+`}`), "1:-32600"},
		"huge, id last":     {`{"method":"tools/call","params":{"id":5,"a":` + huge + `},"jsonrpc":"2.0","id":"z"}`, `"z":-32600`},
		"huge, no id":       {`{"method":"tools/call","params":{"id":5,"a":` + huge + `,"id":6}}`, "null:-32600"},
		"a lone surrogate":  {toolCall("verify_nomue_record", `{"record_json":"\ud800"}`), "1:isError"},
		"invalid UTF-8":     {toolCall("verify_nomue_record", "{\"record_json\":\"\xFF\"}"), "1:isError"},
		"a repeated name":   {toolCall("knobe_verify", `{"text":"a","text":"b"}`), "1:isError"},
		"arguments twice":   {toolCall("knobe_verify", `{"text":"a"},"arguments":{"text":"b"}`), "1:-32600"},
		"string arguments":  {toolCall("knobe_verify", `"text"`), "1:isError"},
		"a panicking tool":  {toolCall("panics", "{}"), "1:isError"},
		"a panicking other": {`{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"panics"}}`, "1:-32603"},
	} {
		got := exchange(t, troubledServer(t), strings.NewReader(initialize("2025-11-25")+test.line+"\n"+ping(99)))
		want := slices.Sorted(slices.Values(strings.Fields(test.want + " 99:ok")))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestBatchesInTheRevisionThatHasThem(t *testing.T) {
	batch := "[" + ping(1) + `,7,{"jsonrpc":"2.0","method":"notifications/initialized"},` + ping(2) + "]\n"
	if got := exchange(t, troubledServer(t), strings.NewReader(initialize("2025-03-26")+batch)); !slices.Equal(got, []string{"batch of 3"}) {
		t.Errorf("got %v", got)
	}
}

// pause is input that stays open, and silent, for a time.
type pause time.Duration

func (p pause) Read([]byte) (int, error) {
	time.Sleep(time.Duration(p))
	return 0, io.EOF
}

func TestTime(t *testing.T) {
	sleep := func(seconds int) string { return toolCall("sleeps", fmt.Sprintf(`{"seconds":%d}`, seconds)) + "\n" }
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}` + "\n"
	for name, test := range map[string]struct {
		input    string
		staysFor time.Duration
		want     string
		endsAt   time.Duration
	}{
		"the end of input waits for a call": {sleep(3), 0, "1:ok", 3 * time.Second},
		"but not for ever":                  {sleep(50), 0, "1:-32603", limits.DrainTime},
		"a slow call answers":               {sleep(59), time.Hour, "1:ok", time.Hour},
		"a slower one fails closed":         {sleep(61), time.Hour, "1:isError", time.Hour},
		"a cancelled call has no reply":     {sleep(5) + cancel, time.Hour, "", time.Hour},
		"an id in use":                      {sleep(5) + ping(1) + "\n", time.Hour, "1:ok null:-32600", time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			got := exchange(t, troubledServer(t), io.MultiReader(strings.NewReader(initialize("2025-11-25")+test.input), pause(test.staysFor)))
			if took := time.Since(start); strings.Join(got, " ") != test.want || took != test.endsAt {
				t.Errorf("%s: got %v after %v", name, got, took)
			}
			time.Sleep(time.Hour) // lets the sleeper end
		})
	}
}

func TestTheEndOfInputIsSeenEvenIfNobodyReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, out := io.Pipe()
		defer unread.Close()
		start := time.Now()
		err := newServer(t, Config{}).ServeStdio(t.Context(), strings.NewReader(strings.Repeat("x\n", 2000)+ping(1)), out)
		if took := time.Since(start); err != nil || took != limits.DrainTime+time.Second {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestAFailedWriteEndsTheServer(t *testing.T) {
	silent, keepOpen := io.Pipe()
	defer keepOpen.Close()
	err := newServer(t, Config{}).ServeStdio(t.Context(), io.MultiReader(strings.NewReader(ping(1)+"\n"), silent), closedPipe{})
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func FuzzStdio(f *testing.F) {
	f.Add(toolCall("verify_nomue_record", `{"record_json":"{}"}`) + "\n[" + ping(2) + "]\n{")
	f.Add(`{"jsonrpc":"2.0","id":1e2,"method":"tools/list","params":{"cursor":"x","_meta":{}}}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":100}}`)
	// No file is within reach, whatever paths the fuzzer invents.
	s := newServer(f, Config{Groups: []string{"nomue", "knobe", "files"}, Files: confine(f)})
	f.Fuzz(func(t *testing.T, input string) {
		const last = "\n" + `{"jsonrpc":"2.0","id":"the last request","method":"ping"}`
		got := exchange(t, s, strings.NewReader(initialize("2025-03-26")+input+last))
		if slices.Contains(got, "malformed") || !slices.Contains(got, `"the last request":ok`) {
			t.Fatalf("got %v", got)
		}
	})
}
