package mcp

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/testkit"
)

const token = "a-long-random-token"

func TestWhoMayCallOverHTTP(t *testing.T) {
	local, shared := HTTPPolicy{Loopback: true}, HTTPPolicy{Token: token, Hosts: []string{"assay.example"}}
	for _, test := range []struct {
		policy       HTTPPolicy
		host, header string
		want         int
	}{
		{local, "127.0.0.1:80", "", 200},
		{local, "[::1]:80", "Origin: http://[::1]:80", 200},
		{local, "LocalHost", "", 200},
		{local, "rebound.example", "Origin: http://rebound.example", 403},
		{local, "localhost.example", "", 403},
		{local, "192.0.2.1", "", 403},
		{local, "localhost:80", "Origin: https://other.example", 403},
		{local, "localhost:80", "Origin: http://localhost:81", 403},
		{local, "localhost:80", "Origin: null", 403},
		{local, "localhost:80", "Sec-Fetch-Site: cross-site", 403},
		{local, "localhost:80", "Content-Type: text/plain", 415},
		{shared, "assay.example", "Authorization: bearer " + token, 200},
		{shared, "192.0.2.1:80", "Authorization: Bearer " + token, 200},
		{shared, "other.example", "Authorization: Bearer " + token, 403},
		{shared, "assay.example", "Authorization: Bearer " + token + "x", 401},
		{shared, "assay.example", "Authorization: Basic " + token, 401},
		{shared, "localhost", "", 401},
	} {
		// The request goes straight to the handler: no name here is ever looked up.
		request := httptest.NewRequest(http.MethodPost, HTTPPath, strings.NewReader(ping(1)))
		request.Host, request.Header = test.host, http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		if name, value, ok := strings.Cut(test.header, ": "); ok {
			request.Header.Set(name, value)
		}
		reply := httptest.NewRecorder()
		if newServer(t, Config{}).httpHandler(test.policy).ServeHTTP(reply, request); reply.Code != test.want {
			t.Errorf("%s with %q: got %d, want %d: %s", test.host, test.header, reply.Code, test.want, reply.Body)
		}
	}
	for _, policy := range []HTTPPolicy{{}, {Loopback: true, Hosts: []string{"proxy.example"}}, {Token: "short"}} {
		if policy.Check() == nil {
			t.Errorf("%+v was accepted", policy)
		}
	}
}

func TestStalledUploadsDoNotHoldUpASmallRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newServer(t, Config{}).httpHandler(HTTPPolicy{Loopback: true})
		post := func(body io.Reader, size int) int {
			request, reply := httptest.NewRequest(http.MethodPost, "http://localhost"+HTTPPath, body), httptest.NewRecorder()
			request.ContentLength, request.Header = int64(size), http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
			handler.ServeHTTP(reply, request)
			return reply.Code
		}
		for range 2 {
			body, sender := io.Pipe()
			defer sender.Close()
			go post(body, limits.MessageSize)
		}
		synctest.Wait()
		if code := post(strings.NewReader(ping(1)), len(ping(1))); code != http.StatusOK {
			t.Errorf("got %d", code)
		}
	})
}

func TestToolsOverHTTP(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- newServer(t, Config{Files: confine(t)}).Serve(ctx, listener, HTTPPolicy{Loopback: true})
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).
		Connect(ctx, &sdk.StreamableClientTransport{Endpoint: "http://" + listener.Addr().String() + HTTPPath}, nil)
	if err != nil {
		t.Fatal(err)
	}
	c, record := client{session, t}, string(testkit.Example(t, "seedlings.json"))
	// The largest Record is past the SDK's own limit on a request.
	contains(t, c.answers("verify_file", args{"text": record + strings.Repeat("\n", 5<<20-len(record))})[0], "Gate: pass")
	contains(t, c.answers("verify_file", args{"text": strings.Replace(record, "15.8", "18.5", 1)})[0], "Gate: fail")
	contains(t, c.answers("verify_file", args{"file_path": testkit.Repo("examples")})[0], "Gate: unchecked", "--root")
	session.Close()
	if stop(); <-ended != nil {
		t.Error("the server did not stop cleanly")
	}
}
