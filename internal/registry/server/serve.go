package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/registry/witness"
	"github.com/assay/assay/internal/sys/httpserve"
)

// drainTimeout is longer than any request may take.
const drainTimeout = 20 * time.Second

// The errors of [Listen].
var (
	ErrCertificate = errors.New("the certificate and its key must be a matching pair of PEM files")
	ErrAddress     = errors.New("cannot listen")
)

// A Listener is an address on which to serve.
type Listener struct {
	net.Listener
	usesTLS bool
}

// Listen starts listening. It uses TLS if it is given the files of a certificate chain and its private key.
func Listen(address, certificateFile, keyFile string) (*Listener, error) {
	var settings *tls.Config
	if certificateFile != "" {
		certificate, err := tls.LoadX509KeyPair(certificateFile, keyFile)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrCertificate, err)
		}
		settings = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	listener, err := net.Listen("tcp", address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("%w on %s (%w)", ErrAddress, address, failure.Err)
	} else if err != nil {
		return nil, err
	}
	if settings != nil {
		return &Listener{Listener: tls.NewListener(listener, settings), usesTLS: true}, nil
	}
	return &Listener{Listener: listener}, nil
}

// URL returns the address as a client needs it.
func (l *Listener) URL() string {
	if l.usesTLS {
		return "https://" + l.Addr().String()
	}
	return "http://" + l.Addr().String()
}

// ExposesKeys reports whether callers' API keys would cross a network in plain text.
func (l *Listener) ExposesKeys() bool {
	return !l.usesTLS && !l.Addr().(*net.TCPAddr).IP.IsLoopback()
}

// Serve answers on api until ctx ends, and then lets the requests in flight finish.
// It serves the metrics too, unless their listener is nil, and gathers cosignatures.
func (s *Server) Serve(ctx context.Context, api, metrics *Listener) error {
	log := s.options.Log
	servers, ctx := errgroup.WithContext(ctx)
	if metrics != nil {
		log.Info("metrics", "url", metrics.URL()+"/metrics")
		servers.Go(func() error { return serve(ctx, metrics, s.Metrics(), log) })
	}
	servers.Go(func() error { return serve(ctx, api, s, log) })
	servers.Go(func() error {
		witness.Gather(ctx, s.registry, s.options.Witnesses, log)
		return nil
	})
	defer log.Info("stopped")
	return servers.Wait()
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:                      handler,
		DisableGeneralOptionsHandler: true, // its answer to "OPTIONS *" would not be signed
		ReadHeaderTimeout:            5 * time.Second,
		ReadTimeout:                  10 * time.Second,
		WriteTimeout:                 drainTimeout,
		IdleTimeout:                  time.Minute,
		MaxHeaderBytes:               16 << 10,
		ErrorLog:                     slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	return httpserve.Until(ctx, server, listener, drainTimeout)
}
