package server

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
)

// open is the role of a route that needs no API key.
const open registry.Role = ""

type route struct {
	// name is the operationId in the OpenAPI document, and the label in logs and metrics.
	name string
	// pattern is a path in which {id} stands for one segment.
	method, pattern string
	role            registry.Role
	handle          func(*call) response
}

func (s *Server) makeRoutes() []route {
	return []route{
		{"credential", http.MethodGet, "/v1/credentials/{id}", registry.Verifier, s.lookup(record.KindCredential)},
		{"product", http.MethodGet, "/v1/products/{id}", registry.Verifier, s.lookup(record.KindProduct)},
		{"agent", http.MethodGet, "/v1/agents/{id}/attestation", registry.Verifier, s.lookup(record.KindAgent)},
		{"claim", http.MethodPost, "/v1/claims/verify", registry.Verifier, s.claim},
		{"attest", http.MethodPost, "/v1/attestations", registry.Issuer, s.attest},
		{"health", http.MethodGet, "/v1/health", open, s.health},
		{"keys", http.MethodGet, "/v1/keys", open, s.keys},
		{"openapi", http.MethodGet, "/v1/openapi.json", open, openAPI},
	}
}

// match finds the route of a raw path, and the id in it. It always finds one.
func (s *Server) match(method, path string) (route, string) {
	if method == http.MethodHead || method == http.MethodOptions {
		return route{name: "none", handle: notImplemented}, ""
	}
	path, _, _ = strings.Cut(path, "#")
	lastSegment := strings.LastIndexByte(path, '/') + 1
	if at := strings.IndexByte(path[lastSegment:], ';'); at >= 0 {
		path = path[:lastSegment+at]
	}
	for _, r := range s.routes {
		before, after, hasID := strings.Cut(r.pattern, "{id}")
		rest, starts := strings.CutPrefix(path, before)
		id, ends := strings.CutSuffix(rest, after)
		if r.method == method && starts && ends && hasID == (id != "") &&
			!strings.Contains(id, "/") && utf8.RuneCountInString(id) <= npcwire.MaxIDLength {
			return r, id
		}
	}
	return route{name: "none", handle: routeMiss}, ""
}

func routeMiss(*call) response {
	return response{status: http.StatusNotFound, body: []byte(`{"error":"not_found","verdict":"unknown"}`)}
}

func notImplemented(*call) response {
	return failure(http.StatusNotImplemented, "not_implemented", "the API has only GET and POST")
}
