// Package httpserve runs an HTTP server that stops without dropping requests.
package httpserve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Until serves on listener until ctx ends. It then waits, for at most gracePeriod, for
// the requests in flight to finish. It returns an error if it had to cut some off.
func Until(ctx context.Context, server *http.Server, listener net.Listener, gracePeriod time.Duration) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), gracePeriod)
	defer cancel()
	if err := server.Shutdown(draining); err != nil {
		closeErr := server.Close()
		return fmt.Errorf("some requests were cut off: %w", errors.Join(err, closeErr))
	}
	return nil
}
