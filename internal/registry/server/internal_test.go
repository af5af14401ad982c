package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
)

func TestOpenAPIDocumentListsJustTheRoutes(t *testing.T) {
	var routed, described []string
	for _, r := range new(Server).makeRoutes() {
		if !r.isPage {
			routed = append(routed, fmt.Sprintln(strings.ToLower(r.method), r.pattern, r.name, r.role))
		}
	}
	document := strictjson.Parse([]byte(openAPIText), strictjson.Limits{}).Root()
	for path, methods := range document.Get("paths").Members() {
		for method, operation := range methods.Members() {
			role := operation.Get("security").Index(0).Get("apiKey").Index(0)
			name := operation.Get("operationId").Text()
			described = append(described, fmt.Sprintln(method.Text(), path.Text(), name, role.Text()))
		}
	}
	if !slices.Equal(routed, described) {
		t.Errorf("routed:\n%s\ndescribed:\n%s", routed, described)
	}
}

func TestLimiterSlides(t *testing.T) {
	l := newLimiter()
	for _, step := range []struct {
		caller   string
		second   float64
		wantWait int
	}{
		{"a", 0, 0},
		{"a", 30, 0},
		{"a", 30.5, 30}, // the third in a minute
		{"b", 31, 0},
		{"a", 59.9, 1},
		{"a", 60, 0}, // the first has lapsed, and the refused ones were not counted
		{"a", 61, 30},
		{"a", 90, 0},
		{"c", 300, 0},
	} {
		at := l.start.Add(time.Duration(step.second * float64(time.Second)))
		if got := l.take(step.caller, 2, at); got != step.wantWait {
			t.Errorf("%+v: got %d", step, got)
		}
	}
	if len(l.requests) != 1 {
		t.Errorf("idle callers are remembered: %v", l.requests)
	}
}

func TestServeLetsRequestsFinish(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() {
		served <- serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			stop()
			time.Sleep(50 * time.Millisecond) // long enough for the stop to reach this request, if it were to
			if r.Context().Err() == nil {
				w.WriteHeader(http.StatusCreated)
			}
		}), slog.New(slog.DiscardHandler))
	}()
	reply, err := http.Get("http://" + listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if err := <-served; err != nil || reply.StatusCode != http.StatusCreated {
		t.Errorf("got %d, %v", reply.StatusCode, err)
	}
}
