package mcp

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/sys/httpserve"
)

// HTTPPath is where the server answers.
const HTTPPath = "/mcp"

const (
	minTokenLength = 16
	// A request up to smallRequest bytes never waits behind larger ones.
	smallRequest = 64 << 10
	// uploadTime is how long a request may hold its share of memory before its body has come.
	uploadTime = 30 * time.Second
)

// An HTTPPolicy says who may call over HTTP.
type HTTPPolicy struct {
	// Loopback means that the server listens only on this machine.
	Loopback bool
	// Hosts are the names by which it may be called, besides localhost and its IP addresses.
	Hosts []string
	// Token, if set, must come with every request as a bearer token.
	Token string
}

// Check refuses a policy that would let strangers call.
func (p HTTPPolicy) Check() error {
	if p.Token == "" && (!p.Loopback || len(p.Hosts) > 0) {
		return errors.New("serving beyond loopback needs a bearer token")
	}
	if p.Token != "" && (len(p.Token) < minTokenLength || strings.ContainsAny(p.Token, " \t\r\n")) {
		return fmt.Errorf("the bearer token must be at least %d characters, without spaces", minTokenLength)
	}
	return nil
}

// allowsHost stops DNS rebinding, in which a web page reaches us under a name of its own.
func (p HTTPPolicy) allowsHost(header string) bool {
	name := strings.ToLower((&url.URL{Host: header}).Hostname())
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || !p.Loopback) {
		return true
	}
	return name == "localhost" || slices.ContainsFunc(p.Hosts, func(host string) bool { return strings.EqualFold(host, name) })
}

// isSameOrigin covers every method, where [http.CrossOriginProtection] lets a GET through.
func isSameOrigin(r *http.Request) bool {
	if r.Header["Origin"] == nil {
		return r.Header.Get("Sec-Fetch-Site") != "cross-site"
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && len(r.Header["Origin"]) == 1 && strings.EqualFold(origin.Host, r.Host)
}

func (p HTTPPolicy) authorizes(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(p.Token))
	return p.Token == "" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

func (s *Server) httpHandler(policy HTTPPolicy) http.Handler {
	protocol := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: limits.MessageSize, PropagateRequestCancellation: true,
		DisableLocalhostProtection: true, // allowsHost does this, and knows the names of a proxy
	})
	small, large := semaphore.NewWeighted(limits.Memory/4), semaphore.NewWeighted(limits.Memory)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !policy.allowsHost(r.Host):
			http.Error(w, "this Host is not allowed; start the server with --allow-host to add it", http.StatusForbidden)
		case !isSameOrigin(r):
			http.Error(w, "requests from other web origins are not allowed", http.StatusForbidden)
		case !policy.authorizes(r):
			w.Header().Set("WWW-Authenticate", `Bearer realm="assay"`)
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		case r.URL.Path != HTTPPath && r.URL.Path != "/":
			http.Error(w, "the server is at "+HTTPPath, http.StatusNotFound)
		case r.ContentLength > limits.MessageSize:
			http.Error(w, fmt.Sprintf("the message is larger than the limit of %d MiB", limits.MessageSize>>20), http.StatusRequestEntityTooLarge)
		default:
			size, inFlight := r.ContentLength, large
			if size < 0 {
				size = limits.MessageSize / 4 // unknown; this lets a few be read at once
			} else if size <= smallRequest {
				inFlight = small
			}
			if weight := limits.Cost(int(size), 1); inFlight.Acquire(r.Context(), weight) == nil {
				defer inFlight.Release(weight)
				_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)) // ReadTimeout remains otherwise
				protocol.ServeHTTP(w, r)
			}
		}
	})
}

// Serve answers stateless streamable HTTP on listener until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener, policy HTTPPolicy) error {
	if err := policy.Check(); err != nil {
		return err
	}
	server := &http.Server{
		Handler: s.httpHandler(policy), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * callTime, WriteTimeout: 3 * callTime, IdleTimeout: 2 * time.Minute,
	}
	return httpserve.Until(ctx, server, listener, limits.DrainTime)
}
