package mcp

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/testkit"
)

const token = "a-long-random-token"

var loopback = HTTPPolicy{Loopback: true}

// newPost returns a request that goes straight to a handler, so that no name is ever looked up.
func newPost(body io.Reader) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "http://localhost"+HTTPPath, body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	return request
}

func send(handler http.Handler, request *http.Request) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	return reply
}

func post(handler http.Handler, body string) *httptest.ResponseRecorder {
	return send(handler, newPost(strings.NewReader(body)))
}

// paddedPing returns a request of about the given size.
func paddedPing(size int) string { return ping(1) + strings.Repeat(" ", size) }

func TestWhoMayCallOverHTTP(t *testing.T) {
	shared := HTTPPolicy{Token: token, Hosts: []string{"assay.example"}}
	for _, test := range []struct {
		policy       HTTPPolicy
		host, header string
		want         int
	}{
		{loopback, "127.0.0.1:80", "", 200},
		{loopback, "[::1]:80", "Origin: http://[::1]:80", 200},
		{loopback, "LocalHost", "", 200},
		{loopback, "rebound.example", "Origin: http://rebound.example", 403},
		{loopback, "localhost.example", "", 403},
		{loopback, "192.0.2.1", "", 403},
		{loopback, "localhost:80", "Origin: https://other.example", 403},
		{loopback, "localhost:80", "Origin: http://localhost:81", 403},
		{loopback, "localhost:80", "Origin: null", 403},
		{loopback, "localhost:80", "Sec-Fetch-Site: cross-site", 403},
		{loopback, "localhost:80", "Content-Type: text/plain", 415},
		{shared, "assay.example", "Authorization: bearer " + token, 200},
		{shared, "192.0.2.1:80", "Authorization: Bearer " + token, 200},
		{shared, "other.example", "Authorization: Bearer " + token, 403},
		{shared, "assay.example", "Authorization: Bearer " + token + "x", 401},
		{shared, "assay.example", "Authorization: Basic " + token, 401},
		{shared, "localhost", "", 401},
	} {
		request := newPost(strings.NewReader(ping(1)))
		request.Host = test.host
		if name, value, ok := strings.Cut(test.header, ": "); ok {
			request.Header.Set(name, value)
		}
		if reply := send(newServer(t, Config{}).httpHandler(test.policy), request); reply.Code != test.want {
			t.Errorf("%s with %q: got %d, want %d: %s", test.host, test.header, reply.Code, test.want, reply.Body)
		}
	}
}

func TestAPolicyThatLetsStrangersCallIsRefused(t *testing.T) {
	for _, policy := range []HTTPPolicy{{}, {Loopback: true, Hosts: []string{"proxy.example"}}, {Token: "short"}} {
		if policy.Check() == nil {
			t.Errorf("%+v was accepted", policy)
		}
	}
}

func TestAClientNeedAcceptOnlyJSON(t *testing.T) {
	handler := newServer(t, Config{}).httpHandler(loopback)
	for accept, want := range map[string]int{"application/json": 200, "": 200, "*/*": 200, "text/html": 400} {
		request := newPost(strings.NewReader(ping(1)))
		request.Header.Set("Accept", accept)
		reply := send(handler, request)
		if reply.Code != want || (want == 200 && reply.Header().Get("Content-Type") != "application/json") {
			t.Errorf("Accept: %s: got %d, %s", accept, reply.Code, reply.Body)
		}
	}
}

func TestHTTPLimitsOnSize(t *testing.T) {
	handler := newTroubledServer(t).httpHandler(loopback)
	for _, declared := range []int64{limits.MessageSize + 1, -1} {
		request := newPost(strings.NewReader(paddedPing(limits.MessageSize)))
		request.ContentLength = declared
		if reply := send(handler, request); reply.Code != http.StatusRequestEntityTooLarge {
			t.Errorf("with a length of %d: got %d", declared, reply.Code)
		}
	}
	tooMany := post(handler, batch(manyCalls("explain_verification", limits.BatchLength+1)...))
	contains(t, tooMany.Body.String(), "up to 1000 messages")

	reply := post(handler, batch(manyCalls("answers_1_mib", 20)...)).Body
	if got := outlines(t, reply.Bytes()); !slices.Equal(got, []string{"batch of 20"}) || reply.Len() > 17<<20 {
		t.Errorf("got %v in %d bytes", got, reply.Len())
	}
}

// stallUpload starts a request of the largest size, and sends only some of it. It needs synctest.
func stallUpload(t *testing.T, handler http.Handler, sent int) {
	body, sender := io.Pipe()
	t.Cleanup(func() { sender.Close() })
	request := newPost(io.MultiReader(strings.NewReader(paddedPing(sent)), body))
	request.ContentLength = limits.MessageSize
	go send(handler, request)
	synctest.Wait()
}

func TestStalledUploadsHoldUpNoOtherRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newServer(t, Config{}).httpHandler(loopback)
		for range 20 {
			stallUpload(t, handler, 100<<10)
		}
		unknownLength := newPost(strings.NewReader(ping(1)))
		unknownLength.ContentLength = -1
		for name, request := range map[string]*http.Request{
			"small":          newPost(strings.NewReader(ping(1))),
			"large":          newPost(strings.NewReader(paddedPing(1 << 20))),
			"unknown length": unknownLength,
		} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			contains(t, name+send(handler, request.WithContext(ctx)).Body.String(), `"result"`)
			cancel()
		}
	})
}

func TestUploadsShareABudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newServer(t, Config{}).httpHandler(loopback)
		// Four of these use up the chunks, and the fifth takes the overdraft.
		for range 5 {
			stallUpload(t, handler, 15<<20)
		}
		contains(t, post(handler, ping(1)).Body.String(), `"result"`)
		start := time.Now()
		reply := post(handler, paddedPing(1<<20))
		if reply.Code != http.StatusServiceUnavailable || time.Since(start) != 55*time.Second {
			t.Errorf("got %d after %v", reply.Code, time.Since(start))
		}
	})
}

func TestUploadsThatOutgrowTheBudgetTogetherAllFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := newUploads()
		half := strings.Repeat("x", 7<<20)
		var all sync.WaitGroup
		for range 10 {
			// Each pauses halfway, so that they all hold part of the budget.
			body := io.MultiReader(strings.NewReader(half), silence(time.Second), strings.NewReader(half))
			all.Go(func() {
				upload := shared.start(httptest.NewRecorder(), newPost(body))
				defer upload.release()
				if got, err := upload.readAll(t.Context()); err != nil || len(got) != 2*len(half) {
					t.Errorf("got %d bytes, %v", len(got), err)
				}
			})
		}
		all.Wait()
	})
}

func TestACallStopsWhenItsClientDisconnects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTroubledServer(t)
		ctx, disconnect := context.WithCancel(t.Context())
		defer disconnect()
		go send(s.httpHandler(loopback), newPost(strings.NewReader(toolCall(1, "waits", "{}"))).WithContext(ctx))
		synctest.Wait()
		if s.waiting.Load() != 1 {
			t.Fatal("the call did not start")
		}
		disconnect()
		synctest.Wait()
		if s.waiting.Load() != 0 {
			t.Error("the call is still running")
			time.Sleep(time.Hour)
		}
	})
}

func TestTheTimeLimitCountsTheUpload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		body := io.MultiReader(silence(20*time.Second), strings.NewReader(toolCall(1, "waits", "{}")))
		reply := send(newTroubledServer(t).httpHandler(loopback), newPost(body))
		contains(t, reply.Body.String(), "passed its limit of 55 seconds")
		if took := time.Since(start); took != 55*time.Second {
			t.Errorf("the reply came after %v", took)
		}
	})
}

func TestToolsOverHTTP(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s := newServer(t, Config{Files: confine(t)})
	ended := make(chan error, 1)
	go func() { ended <- s.Serve(ctx, listener, loopback) }()
	c := connectOver(t, &sdk.StreamableClientTransport{Endpoint: "http://" + listener.Addr().String() + HTTPPath})

	record := string(testkit.Example(t, "seedlings.json"))
	// The largest Record is past the SDK's default limit on a request.
	largest := record + strings.Repeat("\n", 5<<20-len(record))
	contains(t, c.answers("verify_file", args{"text": largest})[0], "Gate: pass")
	contains(t, c.answers("verify_file", args{"text": strings.Replace(record, "15.8", "18.5", 1)})[0], "Gate: fail")
	contains(t, c.answers("verify_file", args{"file_path": testkit.Repo("examples")})[0], "Gate: unchecked", "--root")

	c.Close()
	stop()
	if err := <-ended; err != nil {
		t.Errorf("the server did not stop cleanly: %v", err)
	}
}
