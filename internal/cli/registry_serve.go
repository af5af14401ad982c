package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/registry/witness"
	"github.com/assay/assay/internal/trust"
)

const (
	// demoAddress is not a real registry's, so that the demonstration's key is never pinned for one.
	demoAddress = "127.0.0.1:8788"
	// demoRateLimit is in requests a minute.
	demoRateLimit = 600
)

type serveFlags struct {
	listen, metrics         string
	certificate, privateKey string
	anonymousLimit          int
	quiet                   bool
	witnesses               []witness.Remote
}

func (o *operator) serveCommand() *cobra.Command {
	var f serveFlags
	var witnesses []string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Answer look-ups over HTTP",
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
			f.witnesses, err = witness.ParseAll(witnesses)
			if err != nil {
				return usageError(command, "--witness: %v", err)
			}
			ctx, stop := cancelOnFirstSignal(command.Context())
			defer stop()
			return o.withRegistry(ctx, createIfMissing, func(r *registry.Registry) error { return o.serve(ctx, r, f) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", npcwire.DefaultAddress, "the `ADDR` to listen on; with --demo, "+demoAddress)
	flags.BoolVar(&o.place.Demo, "demo", false, "serve fictional records, apart from any real ones")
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
	api, err := server.New(ctx, r, server.Options{Log: log, AnonymousLimit: f.anonymousLimit, Witnesses: f.witnesses})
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

	if err := o.announce(ctx, r, listener.URL()); err != nil {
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

// announce prints what a client needs.
func (o *operator) announce(ctx context.Context, r *registry.Registry, url string) error {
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
		secret, _, err := r.CreateAPIKey(ctx, "demonstration", registry.Verifier, demoRateLimit)
		if err != nil {
			return err
		}
		o.printDemoCommands(url, secret)
	}
	return o.stdout.Flush()
}

func (o *operator) printDemoCommands(url, apiKey string) {
	setVariable := "  export %s=%s\n"
	if runtime.GOOS == "windows" {
		setVariable = "  $env:%s = '%s'\n"
	}
	fmt.Fprint(o.stdout, "\nEvery record here is fictional. In another terminal, run:\n\n")
	fmt.Fprintf(o.stdout, setVariable, trust.URLVariable, url)
	fmt.Fprintf(o.stdout, setVariable, trust.APIKeyVariable, apiKey)
	for _, question := range registry.DemoQuestions() {
		fmt.Fprint(o.stdout, "  assay ask ", question.Kind)
		for _, subject := range question.Subjects {
			if strings.Contains(subject, " ") {
				subject = strconv.Quote(subject)
			}
			fmt.Fprint(o.stdout, " ", subject)
		}
		fmt.Fprintln(o.stdout)
	}
	fmt.Fprintln(o.stdout)
}
