package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/assay/assay/internal/mcp/limits"
)

func TestABadLineCostsOneReply(t *testing.T) {
	huge := `"` + strings.Repeat("x", limits.MessageSize) + `"`
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	const panickingPrompt = `{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"panics"}}`
	hugeCall := `{"method":"tools/call","params":{"id":5,"a":` + huge
	for name, test := range map[string]struct{ line, want string }{
		"blank":              {" \r", ""},
		"BOM and space":      {"\uFEFF" + ping(1) + " \r", "1:ok"},
		"not JSON":           {"hello", ":-32700"},
		"cut short":          {`{"jsonrpc":"2.0","id":`, ":-32700"},
		"two on a line":      {ping(1) + ping(2), ":-32700"},
		"not JSON-RPC":       {`{"id":1}`, "1:-32600"},
		"a scalar":           {`7`, ":-32600"},
		"a fractional id":    {`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, ":-32600"},
		"a large id":         {`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`, "9007199254740993:ok"},
		"a batch":            {batch(ping(1)), ":-32600"},
		"a stray response":   {`{"jsonrpc":"2.0","id":1,"result":{}}`, ""},
		"unknown method":     {`{"jsonrpc":"2.0","id":1,"method":"other"}`, "1:-32601"},
		"unknown tool":       {toolCall(1, "other", "{}"), "1:-32602"},
		"deep":               {toolCall(1, "knobe_verify", deep), "1:-32600"},
		"huge, id first":     {toolCall(1, "knobe_verify", `{"text":`+huge+`}`), "1:-32600"},
		"huge, id last":      {hugeCall + `},"jsonrpc":"2.0","id":"z"}`, `"z":-32600`},
		"huge, no id":        {hugeCall + `,"id":6}}`, ":-32600"},
		"a lone surrogate":   {toolCall(1, "verify_nomue_record", `{"record_json":"\ud800"}`), "1:isError"},
		"invalid UTF-8":      {toolCall(1, "verify_nomue_record", "{\"record_json\":\"\xFF\"}"), "1:isError"},
		"a repeated name":    {toolCall(1, "knobe_verify", `{"text":"a","text":"b"}`), "1:isError"},
		"arguments twice":    {toolCall(1, "knobe_verify", `{"text":"a"},"arguments":{"text":"b"}`), "1:-32600"},
		"string arguments":   {toolCall(1, "knobe_verify", `"text"`), "1:isError"},
		"a panicking tool":   {toolCall(1, "panics", "{}"), "1:isError"},
		"a panicking prompt": {panickingPrompt, "1:-32603"},
	} {
		input := initialize(usualRevision) + test.line + "\n" + ping(99)
		got := outlines(t, serveAll(t, newTroubledServer(t).Server, strings.NewReader(input)))
		want := slices.Sorted(slices.Values(strings.Fields(test.want + " 99:ok")))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestBatchesInTheRevisionThatHasThem(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	input := initialize(batchRevision) + batch(ping(1), "7", notification, ping(2))
	got := outlines(t, serveAll(t, newServer(t, Config{}), strings.NewReader(input)))
	if !slices.Equal(got, []string{"batch of 3"}) {
		t.Errorf("got %v", got)
	}
}

func TestTheReplyToABatchIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input := initialize(batchRevision) + batch(manyCalls("answers_1_mib", 20)...)
		output := serveAll(t, newTroubledServer(t).Server, strings.NewReader(input))
		if got := outlines(t, output); !slices.Equal(got, []string{"batch of 20"}) || len(output) > 17<<20 {
			t.Errorf("got %v in %d bytes", got, len(output))
		}
		contains(t, string(output), "send the call by itself")
	})
}

func TestAReplyHasNothingThatAClientTakesForALineEnd(t *testing.T) {
	const separators = "\u0085\u2028\u2029"
	call := toolCall(1, "knobe_create", `{"title":"T","summary":"S","license":"MIT","body":"a`+separators+`b"}`)
	output := serveAll(t, newServer(t, Config{}), strings.NewReader(initialize(usualRevision)+call))
	if bytes.ContainsAny(output, separators) || !bytes.Contains(output, []byte(`a\u0085\u2028\u2029b`)) {
		t.Errorf("got %s", output)
	}
}

// A silence is input that stays open for a time, and then ends.
type silence time.Duration

func (s silence) Read([]byte) (int, error) {
	time.Sleep(time.Duration(s))
	return 0, io.EOF
}

func TestTimeLimits(t *testing.T) {
	sleep := func(seconds int) string {
		return toolCall(1, "ignores_cancellation", fmt.Sprintf(`{"seconds":%d}`, seconds))
	}
	for name, test := range map[string]struct {
		input   string
		openFor time.Duration
		want    string
		endsAt  time.Duration
	}{
		"the end of input waits for a call":  {lines(sleep(3)), 0, "1:ok", 3 * time.Second},
		"the end of input waits only so far": {lines(sleep(50)), 0, "1:-32603", limits.DrainTime},
		"a slow call answers":                {lines(sleep(54)), time.Hour, "1:ok", time.Hour},
		"a slower one fails before 60 s":     {lines(sleep(56)), time.Hour, "1:isError", time.Hour},
		"a cancelled call has no reply":      {lines(sleep(5), cancellation(1)), time.Hour, "", time.Hour},
		"an id in use":                       {lines(sleep(5), ping(1)), time.Hour, "1:ok :-32600", time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			input := io.MultiReader(strings.NewReader(initialize(usualRevision)+test.input), silence(test.openFor))
			got := strings.Join(outlines(t, serveAll(t, newTroubledServer(t).Server, input)), " ")
			if took := time.Since(start); got != test.want || took != test.endsAt {
				t.Errorf("%s: got %q after %v", name, got, took)
			}
			time.Sleep(time.Hour) // lets the sleeping tool end
		})
	}
}

// startSession initializes a server, and returns the client's ends of its pipes. It needs synctest.
func startSession(t *testing.T, s *Server, revision string) (toServer io.WriteCloser, fromServer io.ReadCloser) {
	toServer, fromServer = serveOnPipes(t, s)
	fmt.Fprint(toServer, initialize(revision))
	if _, err := fromServer.Read(make([]byte, 64<<10)); err != nil {
		t.Fatal(err)
	}
	return toServer, fromServer
}

func TestUnreadRepliesDoNotPileUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const calls = 40
		s := newTroubledServer(t)
		toServer, fromServer := startSession(t, s.Server, usualRevision)
		fmt.Fprint(toServer, lines(manyCalls("answers_1_mib", calls)...))
		synctest.Wait()
		if made := s.started.Load(); made != 32 {
			t.Errorf("%d replies were made while nobody read them", made)
		}

		toServer.Close()
		output, _ := io.ReadAll(fromServer)
		if answered := strings.Count(strings.Join(outlines(t, output), " "), ":ok"); answered != calls {
			t.Errorf("%d calls were answered once the client read", answered)
		}
	})
}

func TestACancelledCallStopsAndFreesItsShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTroubledServer(t)
		toServer, fromServer := startSession(t, s.Server, usualRevision)
		// This call is so large that it takes the whole budget.
		padding := strings.Repeat("x", limits.MessageSize-1000)
		fmt.Fprint(toServer, lines(toolCall(1, "waits", `{"padding":"`+padding+`"}`)))
		synctest.Wait()
		if s.waiting.Load() != 1 {
			t.Fatal("the call did not start")
		}

		start := time.Now()
		fmt.Fprint(toServer, lines(cancellation(1), ping(2)))
		toServer.Close()
		output, _ := io.ReadAll(fromServer)
		synctest.Wait()
		if got := outlines(t, output); !slices.Equal(got, []string{"2:ok"}) || time.Since(start) > 0 {
			t.Errorf("got %v after %v", got, time.Since(start))
		}
		if s.waiting.Load() != 0 {
			t.Error("the call is still running")
		}
	})
}

func TestACallThatIsCancelledWhileItWaitsNeverStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTroubledServer(t)
		toServer, _ := startSession(t, s.Server, usualRevision)
		fmt.Fprint(toServer, lines(manyCalls("waits", 32)...))
		synctest.Wait()
		fmt.Fprint(toServer, lines(toolCall(100, "waits", "{}")))
		synctest.Wait()
		fmt.Fprint(toServer, lines(cancellation(100)))
		synctest.Wait()
		for id := 1; id <= 32; id++ {
			fmt.Fprint(toServer, lines(cancellation(id)))
		}
		synctest.Wait()
		if s.started.Load() != 32 || s.waiting.Load() != 0 {
			t.Errorf("%d calls started, and %d still run", s.started.Load(), s.waiting.Load())
		}
	})
}

func TestTheEndOfInputIsSeenEvenIfNobodyReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, out := io.Pipe()
		defer unread.Close()
		start := time.Now()
		input := strings.NewReader(strings.Repeat("x\n", 2000) + ping(1))
		err := newServer(t, Config{}).ServeStdio(t.Context(), input, out)
		if took := time.Since(start); err != nil || took != limits.DrainTime+time.Second {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

func TestAFailedWriteEndsTheServer(t *testing.T) {
	silent, keepOpen := io.Pipe()
	defer keepOpen.Close()
	closed, out := io.Pipe()
	closed.Close()
	input := io.MultiReader(strings.NewReader(lines(ping(1))), silent)
	if err := newServer(t, Config{}).ServeStdio(t.Context(), input, out); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func FuzzStdio(f *testing.F) {
	f.Add(lines(toolCall(1, "verify_nomue_record", `{"record_json":"{}"}`), batch(ping(2)), "{"))
	const listing = `{"jsonrpc":"2.0","id":1e2,"method":"tools/list","params":{"cursor":"x","_meta":{}}}`
	f.Add(lines(listing, cancellation(100)))
	// No file is within reach, whatever paths the fuzzer invents.
	s := newServer(f, Config{Groups: []string{"nomue", "knobe", "files"}, Files: confine(f)})
	f.Fuzz(func(t *testing.T, input string) {
		const last = `{"jsonrpc":"2.0","id":"the last request","method":"ping"}`
		got := outlines(t, serveAll(t, s, strings.NewReader(initialize(batchRevision)+lines(input, last))))
		if slices.Contains(got, "malformed") || !slices.Contains(got, `"the last request":ok`) {
			t.Fatalf("got %v", got)
		}
	})
}
