package trust

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/npc"
)

// errorFrom returns the error, with its advice, of a question to the server at url.
func errorFrom(t *testing.T, url string, settings *tls.Config) error {
	t.Helper()
	client, err := npc.NewClient(npc.Config{URL: url, APIKey: "an-api-key", TLS: settings})
	if err != nil {
		t.Fatal(err)
	}
	_, err = (&Client{client: client}).Ask(t.Context(), npc.Question{Kind: npc.Credential, Subject: "c-1"}, "")
	if err == nil {
		t.Fatal("the question got an answer")
	}
	return err
}

func mustAdvise(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "start a registry") {
		t.Errorf("got %q, want the advice %q", err, want)
	}
}

// startTLSServer serves on loopback with a self-signed certificate, after change has altered
// the certificate and the server's settings. It also returns client settings that trust it.
func startTLSServer(t *testing.T, change func(*x509.Certificate, *tls.Config)) (*httptest.Server, *tls.Config) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{}
	template := &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(time.Hour),
	}
	template.Subject.CommonName = "a test registry"
	change(template, server.TLS)

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	server.TLS.Certificates = []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}
	server.StartTLS()
	t.Cleanup(server.Close)

	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return server, &tls.Config{RootCAs: roots}
}

func unchanged(*x509.Certificate, *tls.Config) {}

func TestTLSFailuresNameTheirFix(t *testing.T) {
	for want, change := range map[string]func(*x509.Certificate, *tls.Config){
		"a host name that the certificate lists": func(c *x509.Certificate, _ *tls.Config) {
			c.IPAddresses = nil
			c.DNSNames = []string{"other.test"}
		},
		"renew the certificate": func(c *x509.Certificate, _ *tls.Config) { c.NotAfter = time.Now().Add(-time.Minute) },
		"this machine's clock":  func(c *x509.Certificate, _ *tls.Config) { c.NotBefore = time.Now().Add(time.Hour) },
		"replace the certificate": func(c *x509.Certificate, _ *tls.Config) {
			c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageEmailProtection}
		},
		"needs a client certificate": func(_ *x509.Certificate, server *tls.Config) {
			server.ClientAuth = tls.RequireAnyClientCert
			server.MaxVersion = tls.VersionTLS12 // which refuses during the handshake
		},
	} {
		t.Run(want, func(t *testing.T) {
			server, trusting := startTLSServer(t, change)
			err := errorFrom(t, server.URL, trusting)
			mustAdvise(t, err, want)
			if !errors.Is(err, npc.ErrUnreachable) {
				t.Errorf("%v is not ErrUnreachable", err)
			}
		})
	}
}

func TestAnUnknownAuthorityNamesWhereToTrustIt(t *testing.T) {
	server, trusting := startTLSServer(t, unchanged)
	err := errorFrom(t, server.URL, &tls.Config{RootCAs: x509.NewCertPool()})
	mustAdvise(t, err, "the authority that issued it")
	for system, want := range map[string]string{
		"linux":   "SSL_CERT_FILE",
		"darwin":  "the system's trusted certificates",
		"windows": "the system's trusted certificates",
	} {
		if got := certificateFix(err, system); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", system, got, want)
		}
	}
	// Once the authority is trusted, the request reaches the server.
	mustAdvise(t, errorFrom(t, server.URL, trusting), "status 404")
}

func TestTheWrongSchemeNamesTheOther(t *testing.T) {
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	mustAdvise(t, errorFrom(t, "https://"+plain.Listener.Addr().String(), nil), "or use http://")

	secure, _ := startTLSServer(t, unchanged)
	mustAdvise(t, errorFrom(t, "http://"+secure.Listener.Addr().String(), nil), "try https://")
}

func TestAProxysRefusalIsNotBlamedOnTheRegistry(t *testing.T) {
	for status, want := range map[int]string{
		http.StatusUnauthorized:                  "no proxy or firewall blocks it",
		http.StatusForbidden:                     "no proxy or firewall blocks it",
		http.StatusProxyAuthRequired:             "wants a login",
		http.StatusNetworkAuthenticationRequired: "wants a login",
		http.StatusBadGateway:                    "cannot reach the registry",
		http.StatusGatewayTimeout:                "cannot reach the registry",
	} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
		}))
		mustAdvise(t, errorFrom(t, proxy.URL, nil), want)
		proxy.Close()
	}
}

// net/http reads the proxy variables once in a process, so this test runs itself in a new one.
func TestANeededProxyIsNamed(t *testing.T) {
	const proxy = "http://me:secret@proxy.test:3128"
	if os.Getenv("HTTPS_PROXY") != proxy {
		command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = append(os.Environ(), "HTTPS_PROXY="+proxy, "NO_PROXY=inside.test")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}

	// The error comes from a closed local port. The other addresses only select the advice.
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	err := errorFrom(t, closed.URL, nil)
	for url, want := range map[string]string{
		"https://outside.test:8443": "HTTPS_PROXY is set, but assay never uses a proxy",
		"https://inside.test":       "check " + URLVariable + "; assay never uses a proxy",
		closed.URL:                  "start a registry",
	} {
		if got := connectionFix(err, url); !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestARestoredKeyNamesTheFix(t *testing.T) {
	err := fmt.Errorf("%w: %w", npc.ErrWithheld, npc.ErrKeyRollback)
	if got := new(Client).fix(err); !strings.Contains(got, "assay pins forget, then assay pins add") {
		t.Errorf("with a pin: got %q", got)
	}
	if got := (&Client{hasConfiguredKeys: true}).fix(err); !strings.Contains(got, "--trust-key") {
		t.Errorf("with configured keys: got %q", got)
	}
}
