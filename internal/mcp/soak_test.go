package mcp

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/testkit"
)

// TestManyMixedCallsLeaveNothingBehind makes 100,000 calls under .ci/run, and 4,000 elsewhere.
func TestManyMixedCallsLeaveNothingBehind(t *testing.T) {
	const rounds = 10
	perRound := 400
	if os.Getenv("ASSAY_TEST_ALL") != "" && !testing.Short() {
		perRound = 10_000
	}
	quoted := func(name string) []byte { return strictjson.AppendQuote(nil, testkit.Example(t, name)) }
	note := quoted("notes.knobe.md")
	messages := []string{
		toolCall("verify_nomue_record", fmt.Sprintf(`{"record_json":%s}`, quoted("seedlings.json"))),
		toolCall("knobe_read", fmt.Sprintf(`{"text":%s}`, note)),
		toolCall("knobe_permits", fmt.Sprintf(`{"text":%s,"action":"train"}`, note)),
		toolCall("knobe_create", `{"title":"T","summary":"S","license":"MIT","body":"B"}`),
		toolCall("verify_file", fmt.Sprintf(`{"file_path":%q}`, testkit.Repo("examples", "notes.knobe.md"))),
		toolCall("knobe_verify", `{"text":"\ud800"}`),
		toolCall("absent", `{}`),
		toolCall("panics", `{}`),
		`{"jsonrpc":"2.0","id":1,"method":`,
		toolCall("knobe_verify", fmt.Sprintf(`{"text":%s}`, note)) + "\n" + `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`,
	}
	oversized := toolCall("knobe_verify", `{"text":"`+strings.Repeat("x", limits.MessageSize)+`"}`)

	s := troubledServer(t)
	fromClient, toServer := io.Pipe()
	fromServer, toClient := io.Pipe()
	go func() { toClient.CloseWithError(s.ServeStdio(t.Context(), fromClient, toClient)) }()
	defer toServer.Close()
	replies := bufio.NewScanner(fromServer)

	var firstHeap uint64
	var firstGoroutines int
	for round := range rounds {
		go func() {
			out := bufio.NewWriter(toServer)
			if round == 0 {
				fmt.Fprint(out, initialize("2025-11-25"))
			}
			fmt.Fprintln(out, oversized)
			for i := range perRound - 1 {
				id := fmt.Sprint(round*perRound + i + 2)
				fmt.Fprintln(out, strings.NewReplacer(`"id":1`, `"id":`+id, `"requestId":1`, `"requestId":`+id).Replace(messages[i%len(messages)]))
			}
			out.Flush()
		}()
		// A cancelled call may or may not be answered, and every other must be.
		for waiting := perRound - (perRound-1)/len(messages); waiting > 0; {
			if !replies.Scan() {
				t.Fatalf("the server stopped: %v", replies.Err())
			}
			if reply := replies.Text(); !strings.Contains(reply, `"id":"init"`) && !strings.Contains(reply, `\"exit_code\": 0\n}"`) {
				waiting--
			}
		}
		heap, goroutines := settledUsage()
		if round == 1 {
			firstHeap, firstGoroutines = heap, goroutines
		}
		if round == rounds-1 {
			t.Logf("heap %d KiB then %d KiB; goroutines %d then %d", firstHeap>>10, heap>>10, firstGoroutines, goroutines)
			if heap > firstHeap+1<<20 || goroutines > firstGoroutines+2 {
				t.Error("they grew")
			}
		}
	}
}

// settledUsage waits for the cancelled calls, which no reply announces.
func settledUsage() (heap uint64, goroutines int) {
	time.Sleep(100 * time.Millisecond)
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.HeapAlloc, runtime.NumGoroutine()
}
