// Package server answers NPC Verification API v1 from a registry, and signs every answer.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// DefaultAnonymousLimit is in requests a minute from one address.
const DefaultAnonymousLimit = 600

// Options adjust a [Server].
type Options struct {
	// Log gets one line for each request. None holds a secret, a claim or a subject's id.
	Log *slog.Logger
	// AnonymousLimit applies to requests that no API key's limit counts.
	AnonymousLimit int
}

// A Server is an [http.Handler] for the whole API. It does its own routing, since
// net/http's would send unsigned redirects and errors.
type Server struct {
	registry *registry.Registry
	options  Options
	routes   []route
	limiter  *limiter
	metrics  *metrics
	refusals refusalSignatures
	// lastSigner signs errors while the database cannot say which key is current.
	lastSigner atomic.Pointer[npcwire.Signer]
}

// New returns a server, unless the registry's current keys cannot be loaded.
func New(ctx context.Context, r *registry.Registry, options Options) (*Server, error) {
	if _, err := r.Signer(ctx, npcwire.Records); err != nil {
		return nil, err
	}
	signer, err := r.Signer(ctx, npcwire.Responses)
	if err != nil {
		return nil, err
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.AnonymousLimit = cmp.Or(options.AnonymousLimit, DefaultAnonymousLimit)
	s := &Server{registry: r, options: options, limiter: newLimiter(), metrics: newMetrics()}
	s.routes = s.makeRoutes()
	s.lastSigner.Store(&signer)
	return s, nil
}

// A call is one request, and what has been learned about it.
type call struct {
	*http.Request
	path   string // as it was sent, escapes and all
	raw    []byte
	body   strictjson.Value
	route  route
	id     string
	caller store.APIKey
	// counted means that the caller's own rate limit applied.
	counted bool
	signer  npcwire.Signer
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	started := time.Now()
	c := &call{Request: request, path: rawPath(request), signer: *s.lastSigner.Load()}
	c.route, c.id = s.match(request.Method, c.path)

	answer := s.answer(w, c)
	if !c.counted {
		if wait := s.limiter.take(addressOf(request), s.options.AnonymousLimit, time.Now()); wait > 0 {
			answer = rateLimited(wait)
		}
	}
	s.write(w, c, answer)

	took := time.Since(started)
	s.metrics.observe(c.route.name, answer.status, took)
	level, attributes := slog.LevelInfo, []slog.Attr{
		slog.String("route", c.route.name), slog.Int("status", answer.status),
		slog.String("caller", c.caller.ID), slog.Int64("micros", took.Microseconds()),
	}
	if answer.cause != nil {
		level, attributes = slog.LevelError, append(attributes, slog.String("error", answer.cause.Error()))
	}
	s.options.Log.LogAttrs(request.Context(), level, "request", attributes...)
}

// answer makes v1's checks in v1's order: size, syntax, route, key, rate and role.
func (s *Server) answer(w http.ResponseWriter, c *call) (answer response) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = failure(http.StatusInternalServerError, "internal_error", "the registry failed; see its log")
			answer.cause = fmt.Errorf("panic: %v", cause)
		}
	}()
	malformed := c.readBody(w)
	caller, signer, err := s.registry.Admit(c.Context(), bearerToken(c.Request))
	if err != nil {
		return unavailable(err)
	}
	if signer.ID != c.signer.ID {
		s.lastSigner.Store(&signer)
	}
	c.caller, c.signer = caller, signer

	switch {
	case malformed != nil:
		return badRequest(malformed.Error())
	case c.route.role == open:
		return c.route.handle(c)
	case caller.ID == "":
		return failure(http.StatusUnauthorized, "unauthorized", "")
	}
	c.counted = true
	if wait := s.limiter.take(caller.ID, caller.RateLimit, time.Now()); wait > 0 {
		return rateLimited(wait)
	}
	if !registry.Role(caller.Role).Includes(c.route.role) {
		return failure(http.StatusForbidden, "forbidden", fmt.Sprintf("this needs an API key with the role %s", c.route.role))
	}
	return c.route.handle(c)
}

func (c *call) readBody(w http.ResponseWriter) (err error) {
	if c.ContentLength == 0 {
		return nil
	}
	if c.ContentLength <= npcwire.MaxRequest {
		c.raw, err = io.ReadAll(http.MaxBytesReader(w, c.Body, npcwire.MaxRequest))
	}
	if _, cut := errors.AsType[*http.MaxBytesError](err); cut || c.ContentLength > npcwire.MaxRequest {
		return fmt.Errorf("the body is over the limit of %d bytes", npcwire.MaxRequest)
	} else if err != nil {
		return errors.New("the body did not arrive whole")
	}
	if len(c.raw) == 0 {
		return nil
	}
	if c.body, err = strictjson.Decode(c.raw, record.MaxDepth); err != nil {
		return fmt.Errorf("the body is not strict JSON: %w", err)
	}
	return nil
}

func rawPath(request *http.Request) string {
	if !strings.HasPrefix(request.RequestURI, "/") {
		return request.URL.EscapedPath()
	}
	path, _, _ := strings.Cut(request.RequestURI, "?")
	return path
}

func bearerToken(request *http.Request) string {
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// addressOf names the caller's network: one IPv4 address, or the /64 that one IPv6 host commands.
func addressOf(request *http.Request) string {
	remote, err := netip.ParseAddrPort(request.RemoteAddr)
	if err != nil {
		return request.RemoteAddr
	}
	address := remote.Addr().Unmap()
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
