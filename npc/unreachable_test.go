package npc_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/assay/assay/npc"
)

// serveTLS moves the registry to an HTTPS server, and returns settings that trust its certificate.
func (f *fakeRegistry) serveTLS() *tls.Config {
	f.Server = httptest.NewUnstartedServer(f)
	f.Config.ErrorLog = log.New(io.Discard, "", 0)
	f.StartTLS()
	f.t.Cleanup(f.Close)
	roots := x509.NewCertPool()
	roots.AddCert(f.Certificate())
	return &tls.Config{RootCAs: roots}
}

// unreachableError returns the error of a question, which must be ErrUnreachable and mention want.
func unreachableError(t *testing.T, f *fakeRegistry, config npc.Config, want string) error {
	t.Helper()
	config.PinOnFirstUse = true
	err := refusalOf(t, f.client(config), want)
	if !errors.Is(err, npc.ErrUnreachable) {
		t.Fatalf("%v is not ErrUnreachable", err)
	}
	return err
}

func TestATrustedCertificateIsAccepted(t *testing.T) {
	f := newFakeRegistry(t)
	settings := f.serveTLS()
	mustAnswer(t, f.client(npc.Config{PinOnFirstUse: true, TLS: settings}), aboutCredential)
}

func TestAnUntrustedCertificateKeepsItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*tls.Config)
		cause any // a target for errors.As
	}{
		"an unknown authority": {
			func(settings *tls.Config) { settings.RootCAs = x509.NewCertPool() },
			new(x509.UnknownAuthorityError),
		},
		"another host name": {
			func(settings *tls.Config) { settings.ServerName = "other.test" },
			new(x509.HostnameError),
		},
		"expired": {
			func(settings *tls.Config) { settings.Time = func() time.Time { return time.Now().AddDate(200, 0, 0) } },
			new(x509.CertificateInvalidError),
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeRegistry(t)
			settings := f.serveTLS()
			c.spoil(settings)
			if err := unreachableError(t, f, npc.Config{TLS: settings}, "certificate"); !errors.As(err, c.cause) {
				t.Errorf("%v does not wrap a %T", err, c.cause)
			}
		})
	}
}

func TestPlainHTTPOnThePortKeepsItsCause(t *testing.T) {
	f := newFakeRegistry(t)
	f.URL = "https://" + f.Listener.Addr().String()
	if err := unreachableError(t, f, npc.Config{}, "HTTP response"); !errors.Is(err, http.ErrSchemeMismatch) {
		t.Errorf("%v is not ErrSchemeMismatch", err)
	}
}

func TestAClosedPortKeepsItsCause(t *testing.T) {
	f := newFakeRegistry(t)
	f.Close()
	if err := unreachableError(t, f, npc.Config{}, f.URL); !errors.As(err, new(*net.OpError)) {
		t.Errorf("%v does not wrap a net.OpError", err)
	}
}

func TestATimeoutIsNotTheCallersDeadline(t *testing.T) {
	f := newFakeRegistry(t)
	f.handleLookup = func(w http.ResponseWriter, r *http.Request) {
		// The body keeps arriving, so only a limit on the whole request ends it.
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, "x")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(5 * time.Millisecond)
		}
	}
	err := unreachableError(t, f, npc.Config{Timeout: 200 * time.Millisecond}, "timed out after 200ms")
	if !errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v wraps the wrong deadline", err)
	}
}

func TestADroppedConnectionIsNotTheEndOfInput(t *testing.T) {
	f := newFakeRegistry(t)
	f.handleLookup = func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	err := unreachableError(t, f, npc.Config{}, "closed before an answer")
	if !errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		t.Errorf("%v wraps the wrong end", err)
	}
}
