package mcp

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/testkit"
)

// TestManyMixedCallsLeaveNothingBehind makes 100,000 calls under .ci/run, and 4,000 elsewhere.
func TestManyMixedCallsLeaveNothingBehind(t *testing.T) {
	const earlyRounds, lateRounds = 4, 5
	callsPerRound := 400
	if os.Getenv("ASSAY_TEST_ALL") != "" && !testing.Short() {
		callsPerRound = 10_000
	}
	synctest.Test(t, func(t *testing.T) {
		toServer, fromServer := startSession(t, newTroubledServer(t).Server)
		replies := 0
		go func() {
			for lines := bufio.NewScanner(fromServer); lines.Scan(); {
				replies++
			}
		}()
		playRound := func() usage {
			replies = 0
			want := sendMixedCalls(t, toServer, callsPerRound)
			synctest.Wait()
			if replies != want {
				t.Fatalf("got %d replies, want %d", replies, want)
			}
			return currentUsage()
		}

		playRound() // fills the caches and pools
		// On a busy machine the heap swings from round to round. A leak also raises the lowest that it gets.
		lowestOf := func(rounds int) usage {
			lowest := playRound()
			for range rounds - 1 {
				next := playRound()
				lowest = usage{min(lowest.heapBytes, next.heapBytes), min(lowest.goroutines, next.goroutines)}
			}
			return lowest
		}
		early := lowestOf(earlyRounds)
		late := lowestOf(lateRounds)
		if late.heapBytes > early.heapBytes+1<<20 || late.goroutines > early.goroutines+2 {
			t.Errorf("the usage grew from %+v to %+v", early, late)
		}
	})
}

// sendMixedCalls sends calls that are sound, faulty and cancelled. It returns how many need a reply.
func sendMixedCalls(t *testing.T, toServer io.Writer, count int) (needReplies int) {
	record := strictjson.AppendQuote(nil, testkit.Example(t, "seedlings.json"))
	note := strictjson.AppendQuote(nil, testkit.Example(t, "notes.knobe.md"))
	answered := []struct{ tool, arguments string }{
		{"verify_nomue_record", fmt.Sprintf(`{"record_json":%s}`, record)},
		{"knobe_verify", fmt.Sprintf(`{"text":%s}`, note)},
		{"knobe_read", fmt.Sprintf(`{"text":%s}`, note)},
		{"knobe_permits", fmt.Sprintf(`{"text":%s,"action":"train"}`, note)},
		{"knobe_create", `{"title":"T","summary":"S","license":"MIT","body":"B"}`},
		{"verify_file", fmt.Sprintf(`{"file_path":%q}`, testkit.Repo("examples", "notes.knobe.md"))},
		{"knobe_verify", `{"text":"\ud800"}`},
		{"absent", `{}`},
		{"panics", `{}`},
		{"knobe_verify", `{"text":`},
	}

	out := bufio.NewWriter(toServer)
	fmt.Fprintln(out, toolCall(0, "knobe_verify", `{"text":"`+strings.Repeat("x", limits.MessageSize)+`"}`))
	needReplies++
	for id := 1; id < count; id++ {
		if kind := id % (len(answered) + 1); kind < len(answered) {
			fmt.Fprintln(out, toolCall(id, answered[kind].tool, answered[kind].arguments))
			needReplies++
		} else {
			fmt.Fprint(out, lines(toolCall(id, "waits", "{}"), cancellation(id)))
		}
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return needReplies
}

type usage struct {
	heapBytes  uint64
	goroutines int
}

func currentUsage() usage {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return usage{heapBytes: memory.HeapAlloc, goroutines: runtime.NumGoroutine()}
}
