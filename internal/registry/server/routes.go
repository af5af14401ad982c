package server

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
)

// anyone is the role of a route that needs no API key.
const anyone registry.Role = ""

type route struct {
	// name is the operationId in the OpenAPI document, and the label in logs and metrics.
	name   string
	method string
	// pattern is a path in which {id} stands for an id, or a final {tile} for the rest of the path.
	pattern string
	role    registry.Role
	handle  func(*call) response
}

func (s *Server) makeRoutes() []route {
	return []route{
		{"credential", http.MethodGet, "/v1/credentials/{id}", registry.Verifier, s.lookup(record.KindCredential)},
		{"product", http.MethodGet, "/v1/products/{id}", registry.Verifier, s.lookup(record.KindProduct)},
		{"agent", http.MethodGet, "/v1/agents/{id}/attestation", registry.Verifier, s.lookup(record.KindAgent)},
		{"claim", http.MethodPost, "/v1/claims/verify", registry.Verifier, s.claim},
		{"attest", http.MethodPost, "/v1/attestations", registry.Issuer, writing(s.attest)},
		{"issue", http.MethodPost, "/v1/records", registry.Registrar, writing(s.issue)},
		{"revoke", http.MethodPost, "/v1/revocations", registry.Registrar, writing(s.revoke)},
		{"health", http.MethodGet, "/v1/health", anyone, s.health},
		{"health_head", http.MethodHead, "/v1/health", anyone, s.health},
		{"keys", http.MethodGet, "/v1/keys", anyone, s.keys},
		{"openapi", http.MethodGet, "/v1/openapi.json", anyone, openAPI},
		{"log_checkpoint", http.MethodGet, logwire.CheckpointPath, anyone, s.checkpoint},
		{"log_witnessed", http.MethodGet, logwire.WitnessedPath, anyone, s.witnessed},
		{"log_tile", http.MethodGet, logwire.PathPrefix + "tile/{tile}", anyone, s.tile},
	}
}

// match returns the route of a raw path, and the id in it. If the API has
// no such route, it returns one that answers so.
func (s *Server) match(method, path string) (route, string) {
	path = withoutParameters(path)
	for _, r := range s.routes {
		if id, ok := r.matchPath(path); ok && r.method == method {
			return r, id
		}
	}
	if method == http.MethodHead || method == http.MethodOptions {
		return route{name: "none", role: anyone, handle: notImplemented}, ""
	}
	return route{name: "none", role: anyone, handle: routeMiss}, ""
}

// withoutParameters drops a fragment, and anything after a semicolon in the last segment, as v1's server does.
func withoutParameters(path string) string {
	path, _, _ = strings.Cut(path, "#")
	lastSegment := strings.LastIndexByte(path, '/') + 1
	if semicolon := strings.IndexByte(path[lastSegment:], ';'); semicolon >= 0 {
		return path[:lastSegment+semicolon]
	}
	return path
}

// matchPath reports whether a path fits the route's pattern, and returns what stands for {id}.
func (r route) matchPath(path string) (id string, ok bool) {
	if prefix, isTile := strings.CutSuffix(r.pattern, "{tile}"); isTile {
		return "", strings.HasPrefix(path, prefix)
	}
	prefix, suffix, hasID := strings.Cut(r.pattern, "{id}")
	if !hasID {
		return "", path == r.pattern
	}
	rest, hasPrefix := strings.CutPrefix(path, prefix)
	id, hasSuffix := strings.CutSuffix(rest, suffix)
	if !hasPrefix || !hasSuffix {
		return "", false
	}
	id = slashDecoder.Replace(id)
	return id, id != "" && npcwire.HasPlainSegments(id) && utf8.RuneCountInString(id) <= npcwire.MaxIDLength
}

// slashDecoder undoes the one escape that counts, since many clients escape an id before they put it in a path.
// As in v1, any other escape is taken for part of the id.
var slashDecoder = strings.NewReplacer("%2F", "/", "%2f", "/")

func routeMiss(*call) response {
	return response{status: http.StatusNotFound, body: []byte(`{"error":"not_found","verdict":"unknown"}`)}
}

func notImplemented(*call) response {
	const detail = "the API has only GET and POST, and HEAD for /v1/health"
	return failure(http.StatusNotImplemented, "not_implemented", detail)
}
