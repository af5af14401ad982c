// Package server answers NPC Verification API v1 from a registry, and signs every answer.
// It also serves the pages that links open.
package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/witness"
)

// DefaultAnonymousLimit is in requests a minute from one address.
const DefaultAnonymousLimit = 600

// logLimitFactor gives the log's routes an allowance of their own, this many times
// the anonymous one. Reading a log of a million leaves takes about 8,000 requests.
const logLimitFactor = 10

// Options adjust a [Server].
type Options struct {
	// Log gets one line for each request. None holds a secret, a token, a name, a claim or a subject's id.
	Log *slog.Logger
	// AnonymousLimit applies to requests that no API key's limit counts.
	AnonymousLimit int
	// Witnesses are asked to cosign the log for as long as [Server.Serve] runs.
	Witnesses []witness.Remote
	// Name is what the pages call the registry. It may be empty.
	Name string
	// BaseURL is the registry's public address. If it is empty, a page gives the one that its link was made with.
	// A request's Host header is never used, since any caller can set it.
	BaseURL string
}

// A Server is an [http.Handler] for the whole API. It does its own routing, since
// net/http's would send unsigned redirects and errors.
type Server struct {
	registry *registry.Registry
	options  Options
	routes   []route
	limiter  *limiter
	metrics  requestMetrics
	refusals refusalSignatures
	// lastSigner signs errors while the database cannot say which key is current.
	lastSigner atomic.Pointer[npcwire.Signer]
}

// New returns a server, unless the registry's current keys cannot be loaded or its database does not match its log.
func New(ctx context.Context, r *registry.Registry, options Options) (*Server, error) {
	if err := r.CheckLog(ctx); err != nil {
		return nil, err
	}
	if _, err := r.Signer(ctx, npcwire.Records); err != nil {
		return nil, err
	}
	signer, err := r.Signer(ctx, npcwire.Responses)
	if err != nil {
		return nil, err
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.AnonymousLimit = cmp.Or(options.AnonymousLimit, DefaultAnonymousLimit)
	if err := r.DestroyRetiredKeys(ctx); err != nil {
		// A replica may have a key folder that it can only read.
		options.Log.Warn("a retired private key may still be on disk", "error", err.Error())
	}
	s := &Server{registry: r, options: options, limiter: newLimiter(), metrics: newRequestMetrics()}
	s.routes = s.makeRoutes()
	s.lastSigner.Store(&signer)
	return s, nil
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	started := time.Now()
	c := &call{Request: request, path: rawPath(request), signer: *s.lastSigner.Load()}
	c.route, c.id = s.match(request, c.path)

	answer := s.answer(w, c)
	if c.route.isPage && answer.contentType == "" {
		answer = s.troublePage(answer)
	}
	if c.hasUnreadBody() {
		// Otherwise net/http would wait for the body before it sends the answer.
		w.Header().Set("Connection", "close")
		defer c.discardBody(w)
	}
	s.write(w, c, answer)
	s.observe(c, answer, time.Since(started))
}

// answer admits the caller, and only then reads the body, so that a stranger cannot make the server hold one.
func (s *Server) answer(w http.ResponseWriter, c *call) (answer response) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = failure(http.StatusInternalServerError, "internal_error", "the registry failed; see its log")
			answer.cause = fmt.Errorf("panic: %v", cause)
		}
	}()
	if refusal, refused := s.admit(c); refused {
		return refusal
	}
	if c.caller.ID != "" || c.route.takesSmallBody {
		if err := c.readBody(w); err != nil {
			return badRequest(err.Error())
		}
	}
	if c.route.role != anyone && !c.hasLink() && !registry.Role(c.caller.Role).Includes(c.route.role) {
		return forbidden(fmt.Sprintf("this needs an API key with the role %s", c.route.role))
	}
	return c.route.handle(c)
}

// admit makes the checks that need only the headers: the rate limit, the body's stated size, and the API key or link.
func (s *Server) admit(c *call) (refusal response, refused bool) {
	err := s.identify(c)
	wait := s.count(c)
	switch {
	case wait > 0:
		return rateLimited(wait), true
	case err != nil:
		return unavailable(err), true
	case c.ContentLength > c.bodyLimit():
		return badRequest(c.bodyTooLarge().Error()), true
	case c.route.role == anyone || c.caller.ID != "":
		return response{}, false
	}
	return s.admitByLink(c)
}

// count applies the rate limit of the call's API key, or else that of its address. It returns the seconds to wait.
func (s *Server) count(c *call) int {
	c.countedByKey = c.route.role != anyone && c.caller.ID != ""
	if c.countedByKey {
		return s.limiter.take(c.caller.ID, c.caller.RateLimit, time.Now())
	}
	if strings.HasPrefix(c.route.pattern, logwire.PathPrefix) {
		return s.limiter.take("log "+c.network(), logLimitFactor*s.options.AnonymousLimit, time.Now())
	}
	return s.limiter.take(c.network(), s.options.AnonymousLimit, time.Now())
}

// identify finds out who is calling, and which key is to sign the answer.
func (s *Server) identify(c *call) error {
	caller, signer, err := s.registry.Admit(c.Context(), c.bearerToken())
	if err != nil {
		return err
	}
	if signer.ID != c.signer.ID {
		s.lastSigner.Store(&signer)
	}
	c.caller = caller
	c.signer = signer
	return nil
}

// observe adds an answered call to the metrics and the log.
func (s *Server) observe(c *call, answer response, took time.Duration) {
	s.metrics.observe(c.route.name, answer.status, took)
	level := slog.LevelInfo
	attributes := []slog.Attr{
		slog.String("route", c.route.name),
		slog.Int("status", answer.status),
		slog.String("caller", c.caller.ID),
		slog.Int64("micros", took.Microseconds()),
	}
	if answer.cause != nil {
		level = slog.LevelError
		attributes = append(attributes, slog.String("error", answer.cause.Error()))
	}
	s.options.Log.LogAttrs(c.Context(), level, "request", attributes...)
}
