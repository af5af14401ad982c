package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/trust"
)

// demoAddress is not a real registry's, so that the demonstration's key is never pinned for one.
const demoAddress = "127.0.0.1:8788"

type serveFlags struct {
	listen, metrics, certificate, privateKey string
	anonymousLimit                           int
	quiet                                    bool
}

func (o *operator) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use: "serve", Short: "Answer look-ups over HTTP", Args: takes(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			if o.place.Demo && !command.Flags().Changed("listen") {
				f.listen = demoAddress
			}
			if (f.certificate == "") != (f.privateKey == "") {
				return usageError(command, "--tls-cert and --tls-key go together")
			}
			if f.anonymousLimit < 1 {
				return usageError(command, "--anonymous-limit must be at least 1")
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal ends the wait for requests in flight
			return o.with(ctx, orCreate, func(r *registry.Registry) error { return o.serve(ctx, r, f) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", npcwire.DefaultAddress, "the `ADDR` to listen on; with --demo, "+demoAddress)
	flags.BoolVar(&o.place.Demo, "demo", false, "serve fictional records, apart from any real ones")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the certificate chain in `FILE`")
	flags.StringVar(&f.privateKey, "tls-key", "", "the `FILE` of that certificate's private key")
	flags.StringVar(&f.metrics, "metrics", "", "serve Prometheus metrics at `ADDR`/metrics")
	flags.IntVar(&f.anonymousLimit, "anonymous-limit", server.DefaultAnonymousLimit, "requests `PER_MINUTE` from one address without an API key")
	flags.BoolVar(&f.quiet, "quiet", false, "log only failures")
	return command
}

func (o *operator) serve(ctx context.Context, r *registry.Registry, f serveFlags) error {
	if r.IsDemo() && !o.place.Demo {
		return fmt.Errorf("%w, or add --demo", registry.ErrDemo)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400) // the live heap is so small that the default collects many times a second
	}
	level := slog.LevelInfo
	if f.quiet {
		level = slog.LevelWarn
	}
	log := slog.New(slog.NewJSONHandler(o.stderr, &slog.HandlerOptions{Level: level}))
	api, err := server.New(ctx, r, server.Options{Log: log, AnonymousLimit: f.anonymousLimit})
	if err != nil {
		return err
	}
	listener, url, err := f.listenForAPI(log)
	if err != nil {
		return err
	}
	defer listener.Close()

	servers, ctx := errgroup.WithContext(ctx)
	if f.metrics != "" {
		metrics, err := net.Listen("tcp", f.metrics)
		if err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		defer metrics.Close()
		log.Info("metrics", "url", "http://"+metrics.Addr().String()+"/metrics")
		servers.Go(func() error { return server.Serve(ctx, metrics, api.Metrics(), log) })
	}
	if err := o.announce(ctx, r, url); err != nil {
		return err
	}
	servers.Go(func() error { return server.Serve(ctx, listener, api, log) })
	err = servers.Wait()
	log.Info("stopped")
	return err
}

func (f serveFlags) listenForAPI(log *slog.Logger) (net.Listener, string, error) {
	var settings *tls.Config
	if f.certificate != "" {
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.privateKey)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key must name a matching pair of PEM files: %w", err)
		}
		settings = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	listener, err := net.Listen("tcp", f.listen)
	if cause := errors.Unwrap(err); cause != nil {
		return nil, "", fmt.Errorf("cannot listen on %s (%w); give another HOST:PORT with --listen", f.listen, cause)
	} else if err != nil {
		return nil, "", err
	}
	if settings != nil {
		return tls.NewListener(listener, settings), "https://" + listener.Addr().String(), nil
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		log.Warn("serving plain HTTP off loopback exposes API keys; give --tls-cert and --tls-key, or put a TLS proxy in front")
	}
	return listener, "http://" + listener.Addr().String(), nil
}

// announce prints what a client needs.
func (o *operator) announce(ctx context.Context, r *registry.Registry, url string) error {
	keys, _, err := r.KeyList(ctx)
	if err != nil {
		return err
	}
	key := keys.Responses.Current
	fmt.Fprintf(o.stdout, "Listening on %s\nPublic key, for clients to trust: %s\nIts id and fingerprint: %s\n", url, key.PublicKey, key.ID)
	if r.IsDemo() {
		secret, _, err := r.CreateAPIKey(ctx, "demonstration", registry.Verifier, 10*registry.DefaultRateLimit)
		if err != nil {
			return err
		}
		set := "  export %s=%s\n"
		if runtime.GOOS == "windows" {
			set = "  $env:%s = '%s'\n"
		}
		fmt.Fprint(o.stdout, "\nEvery record here is fictional. In another terminal, run:\n\n")
		fmt.Fprintf(o.stdout, set, trust.URLVariable, url)
		fmt.Fprintf(o.stdout, set, trust.APIKeyVariable, secret)
		for _, question := range registry.DemoQuestions() {
			fmt.Fprintln(o.stdout, "  assay ask", question)
		}
		fmt.Fprintln(o.stdout)
	}
	return o.stdout.Flush()
}
