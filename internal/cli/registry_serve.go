package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/registry/witness"
)

type serveFlags struct {
	listen, metrics         string
	certificate, privateKey string
	name, baseURL           string
	anonymousLimit          int
	quiet                   bool
	witnesses               []witness.Remote
}

func (o *operator) serveCommand() *cobra.Command {
	var f serveFlags
	var witnesses []string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Answer look-ups over HTTP, and serve the pages that links open",
		Args:  takes(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if o.place.Demo && !command.Flags().Changed("listen") {
				f.listen = demoAddress
			}
			if (f.certificate == "") != (f.privateKey == "") {
				return usageError(command, "--tls-cert and --tls-key go together")
			}
			if f.anonymousLimit < 1 {
				return usageError(command, "--anonymous-limit must be at least 1")
			}
			if command.Flags().Changed("base-url") {
				f.baseURL, err = registry.ParseBaseURL(f.baseURL)
				if err != nil {
					return usageError(command, "--base-url: %v", err)
				}
			}
			f.witnesses, err = witness.ParseAll(witnesses)
			if err != nil {
				return usageError(command, "--witness: %v", err)
			}
			ctx, stop := cancelOnFirstSignal(command.Context())
			defer stop()
			return o.withRegistry(ctx, toChangeOrCreate, func(r *registry.Registry) error { return o.serve(ctx, r, f) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", npcwire.DefaultAddress, "the `ADDR` to listen on; with --demo, "+demoAddress)
	flags.BoolVar(&o.place.Demo, "demo", false, "serve fictional records, apart from any real ones")
	flags.StringVar(&f.name, "name", "", "the `NAME` by which the pages call this registry")
	flags.StringVar(&f.baseURL, "base-url", "",
		"the public `URL` that the pages give (default: the one that each link was made with)")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the certificate chain in `FILE`")
	flags.StringVar(&f.privateKey, "tls-key", "", "the `FILE` of that certificate's private key")
	flags.StringVar(&f.metrics, "metrics", "", "serve Prometheus metrics at `ADDR`/metrics")
	flags.IntVar(&f.anonymousLimit, "anonymous-limit", server.DefaultAnonymousLimit,
		"requests `PER_MINUTE` from one address without an API key")
	flags.StringArrayVar(&witnesses, "witness", nil,
		"have the log cosigned by the witness with this `'KEY URL'`; repeat it for each witness")
	flags.BoolVar(&f.quiet, "quiet", false, "log only failures")
	return command
}

// cancelOnFirstSignal lets work end in good order after Ctrl-C or SIGTERM. A second signal ends the program at once.
func cancelOnFirstSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	// A signal that comes while a key or a checkpoint is being written is sent again
	// when that write ends. That echo must not count as the second signal.
	const echoTime = 500 * time.Millisecond
	context.AfterFunc(ctx, func() { time.AfterFunc(echoTime, stop) })
	return ctx, stop
}

func (o *operator) serve(ctx context.Context, r *registry.Registry, f serveFlags) error {
	if r.IsDemo() && !o.place.Demo {
		return registry.ErrDemo
	}
	collectLessOften()
	log := o.serverLog(f.quiet)
	r.Warn = func(warning error) { log.Warn(warning.Error()) }
	api, err := server.New(ctx, r, server.Options{
		Log: log, AnonymousLimit: f.anonymousLimit, Witnesses: f.witnesses, Name: f.name, BaseURL: f.baseURL,
	})
	if err != nil {
		return err
	}

	listener, err := server.Listen(f.listen, f.certificate, f.privateKey)
	if err != nil {
		return withAddressAdvice(err, "--listen")
	}
	defer listener.Close()
	if listener.ExposesKeys() {
		log.Warn("serving plain HTTP off loopback exposes API keys; " +
			"give --tls-cert and --tls-key, or put a TLS proxy in front")
	}
	var metricsListener *server.Listener
	if f.metrics != "" {
		metricsListener, err = server.Listen(f.metrics, "", "")
		if err != nil {
			return withAddressAdvice(err, "--metrics")
		}
		defer metricsListener.Close()
	}

	if err := o.announce(ctx, r, listener.URL(), f.baseURL); err != nil {
		return err
	}
	return api.Serve(ctx, listener, metricsListener)
}

// collectLessOften is for long work whose live heap is so small that the default would collect many times a second.
func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

func (o *operator) serverLog(quiet bool) *slog.Logger {
	level := slog.LevelInfo
	if quiet {
		level = slog.LevelWarn
	}
	return slog.New(slog.NewJSONHandler(o.stderr, &slog.HandlerOptions{Level: level}))
}

func withAddressAdvice(err error, flag string) error {
	if errors.Is(err, server.ErrAddress) {
		return fmt.Errorf("%w; give another HOST:PORT with %s", err, flag)
	}
	return err
}

// announce prints what a client needs. publicURL is empty unless it differs from the one that is listened on.
func (o *operator) announce(ctx context.Context, r *registry.Registry, url, publicURL string) error {
	keys, _, err := r.KeyList(ctx)
	if err != nil {
		return err
	}
	key := keys.Responses.Current
	fmt.Fprintln(o.stdout, "Listening on", url)
	fmt.Fprintln(o.stdout, "Public key, for clients to trust:", key.PublicKey)
	fmt.Fprintln(o.stdout, "Its id and fingerprint:", key.ID)
	fmt.Fprintln(o.stdout, "The log's verifier key, for witnesses:", keys.Log.VerifierKey)
	if r.IsDemo() {
		if err := o.printDemo(ctx, r, cmp.Or(publicURL, url)); err != nil {
			return err
		}
	}
	return o.stdout.Flush()
}
