package httpserve

import (
	"context"
	"net"
	"net/http"
	"testing"
	"time"
)

// stopDuringRequest stops a server while its handler runs. If finish is set, the handler
// returns once the server has begun to stop. Otherwise it waits to be cut off.
func stopDuringRequest(t *testing.T, gracePeriod time.Duration, finish bool) (serveErr, requestErr error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	release := make(chan struct{})
	server := &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		stop()
		<-release
	})}
	if finish {
		server.RegisterOnShutdown(func() { close(release) })
	} else {
		defer close(release)
	}

	served := make(chan error)
	go func() { served <- Until(ctx, server, listener, gracePeriod) }()
	response, requestErr := http.Get("http://" + listener.Addr().String())
	if requestErr == nil {
		response.Body.Close()
	}
	return <-served, requestErr
}

func TestARequestInFlightFinishes(t *testing.T) {
	serveErr, requestErr := stopDuringRequest(t, time.Minute, true)
	if serveErr != nil || requestErr != nil {
		t.Errorf("the server gave %v, and the request %v", serveErr, requestErr)
	}
}

func TestARequestPastTheGracePeriodIsCutOff(t *testing.T) {
	serveErr, requestErr := stopDuringRequest(t, time.Millisecond, false)
	if serveErr == nil || requestErr == nil {
		t.Errorf("the server gave %v, and the request %v", serveErr, requestErr)
	}
}
