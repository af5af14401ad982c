package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/assay/assay/internal/sys/httpserve"
)

// drainTimeout is longer than any request may take.
const drainTimeout = 20 * time.Second

// Serve answers on a listener until ctx ends, and then lets the requests in flight finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:                      handler,
		DisableGeneralOptionsHandler: true,
		ReadHeaderTimeout:            5 * time.Second,
		ReadTimeout:                  10 * time.Second,
		WriteTimeout:                 drainTimeout,
		IdleTimeout:                  time.Minute,
		MaxHeaderBytes:               16 << 10,
		ErrorLog:                     slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	return httpserve.Until(ctx, server, listener, drainTimeout)
}
