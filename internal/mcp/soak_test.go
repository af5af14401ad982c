package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/testkit"
)

// allowedGrowth is how many bytes the heap may gain without counting as a leak.
const allowedGrowth = 1 << 20

// TestManyMixedCallsLeaveNothingBehind makes 100,000 calls under .ci/run, and 4,000 elsewhere.
func TestManyMixedCallsLeaveNothingBehind(t *testing.T) {
	// Queues, maps and the runtime's spare goroutines keep the size of the largest backlog, which
	// depends on the scheduler. Short rounds keep that size far below the growth that fails the test.
	const callsPerRound, roundsPerOversizedLine = 100, 20
	rounds := 40
	if os.Getenv("ASSAY_TEST_ALL") != "" && !testing.Short() {
		rounds = 1000
	}
	oversized := toolCall(0, "knobe_verify", `{"text":"`+strings.Repeat("x", limits.MessageSize)+`"}`)

	synctest.Test(t, func(t *testing.T) {
		session := startCountedSession(t, newTroubledServer(t).Server)
		mixed, needReplies := mixedCalls(t, callsPerRound)
		session.exchange(t, mixed, needReplies) // fills the caches
		before := currentUsage()
		for round := range rounds {
			session.exchange(t, mixed, needReplies)
			if round%roundsPerOversizedLine == 0 {
				session.exchange(t, lines(oversized), 1)
			}
		}
		after := currentUsage()
		runtime.KeepAlive([]string{mixed, oversized}) // freeing them would hide a leak of their size
		if after.heapBytes > before.heapBytes+allowedGrowth || after.goroutines > before.goroutines {
			t.Errorf("the usage grew from %+v to %+v", before, after)
		}
	})
}

func TestALargeLineIsFreedAfterABurst(t *testing.T) {
	const burst = 100
	padding := strings.Repeat("x", 4*allowedGrowth)
	largeCall := toolCall(1, "knobe_verify", `{"text":"`+padding+`"}`)
	largeNotification := `{"jsonrpc":"2.0","method":"notifications/progress","params":{"message":"` + padding + `"}}`

	for name, test := range map[string]struct {
		line    string
		replies int
	}{
		"calls":                      {largeCall, 1},
		"notifications":              {largeNotification, 0},
		"batches with notifications": {batch(largeCall, cancellation(2)), 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newTroubledServer(t)
			s.sdk.AddReceivingMiddleware(delayStall)
			session := startCountedSession(t, s.Server)
			session.exchange(t, lines(stall)+lines(manyCalls("absent", burst)...), burst)
			before := currentUsage()
			session.exchange(t, lines(test.line), test.replies)
			after := currentUsage()
			runtime.KeepAlive(test.line)
			if after.heapBytes > before.heapBytes+allowedGrowth {
				t.Errorf("%s: the usage grew from %+v to %+v", name, before, after)
			}
		})
	}
}

const (
	stallMethod = "notifications/roots/list_changed"
	// stall is a notification that takes a second under delayStall. The SDK queues all that follows it.
	stall = `{"jsonrpc":"2.0","method":"` + stallMethod + `"}`
)

func delayStall(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method == stallMethod {
			time.Sleep(time.Second)
		}
		return next(ctx, method, request)
	}
}

// A countedSession counts the server's replies, and keeps none. It needs synctest.
type countedSession struct {
	toServer io.Writer
	replies  atomic.Int64
}

func startCountedSession(t *testing.T, s *Server) *countedSession {
	toServer, fromServer := startSession(t, s, batchRevision)
	session := &countedSession{toServer: toServer}
	go func() {
		for lines := bufio.NewScanner(fromServer); lines.Scan(); {
			session.replies.Add(1)
		}
	}()
	return session
}

// exchange sends some lines, and waits for their replies.
func (s *countedSession) exchange(t *testing.T, input string, wantReplies int) {
	if _, err := io.WriteString(s.toServer, input); err != nil {
		t.Fatal(err)
	}
	time.Sleep(2 * time.Second) // outlasts a stall
	if got := s.replies.Swap(0); got != int64(wantReplies) {
		t.Fatalf("got %d replies, want %d", got, wantReplies)
	}
}

// mixedCalls returns lines with calls that are sound, faulty and cancelled, and how many need a reply.
func mixedCalls(t *testing.T, count int) (input string, needReplies int) {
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

	var messages []string
	for id := range count {
		if kind := id % (len(answered) + 1); kind < len(answered) {
			messages = append(messages, toolCall(id, answered[kind].tool, answered[kind].arguments))
			needReplies++
		} else {
			messages = append(messages, toolCall(id, "waits", "{}"), cancellation(id))
		}
	}
	return lines(messages...), needReplies
}

type usage struct {
	heapBytes  uint64
	goroutines int
}

// currentUsage needs synctest.
func currentUsage() usage {
	goroutines := runtime.NumGoroutine()
	// Under synctest, a stopped timer holds on to its call until the clock passes it.
	time.Sleep(callTime)
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return usage{heapBytes: memory.HeapAlloc, goroutines: goroutines}
}
