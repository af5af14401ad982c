package server

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/pages"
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
	access
	handle func(*call) response
}

// access says who may use a route, and how.
type access struct {
	role registry.Role
	// orLink lets a link stand in for the API key. The handler must then ask [call.mayAskAbout].
	orLink bool
	// takesSmallBody means that even a caller without an API key may send a body.
	takesSmallBody bool
	// isPage means that a person is reading, so that a failure is shown as a page too.
	isPage bool
}

func (s *Server) makeRoutes() []route {
	const get, head, post = http.MethodGet, http.MethodHead, http.MethodPost
	const linkPage = npcwire.LinkPagePrefix + "{id}"
	var (
		public        = access{role: anyone}
		publicBody    = access{role: anyone, takesSmallBody: true}
		verifier      = access{role: registry.Verifier}
		keyOrLink     = access{role: registry.Verifier, orLink: true}
		keyOrLinkBody = access{role: registry.Verifier, orLink: true, takesSmallBody: true}
		issuer        = access{role: registry.Issuer}
		registrar     = access{role: registry.Registrar}
		page          = access{role: anyone, isPage: true}
		form          = access{role: anyone, isPage: true, takesSmallBody: true}
	)
	return []route{
		{"credential", get, "/v1/credentials/{id}", keyOrLink, s.lookup(record.KindCredential)},
		{"product", get, "/v1/products/{id}", keyOrLink, s.lookup(record.KindProduct)},
		{"agent", get, "/v1/agents/{id}/attestation", keyOrLink, s.lookup(record.KindAgent)},
		{"claim", post, "/v1/claims/verify", verifier, s.claim},
		{"attest", post, "/v1/attestations", issuer, writing(s.attest)},
		{"issue", post, "/v1/records", registrar, writing(s.issue)},
		{"revoke", post, "/v1/revocations", registrar, writing(s.revoke)},
		{"resolve_link", post, npcwire.ResolveLinkPath, publicBody, s.resolveLink},
		{"verify_holder", post, npcwire.VerifyHolderPath, keyOrLinkBody, s.verifyHolder},
		{"health", get, "/v1/health", public, s.health},
		{"health_head", head, "/v1/health", public, s.health},
		{"keys", get, "/v1/keys", public, s.keys},
		{"openapi", get, "/v1/openapi.json", public, openAPI},
		{"log_checkpoint", get, logwire.CheckpointPath, public, s.checkpoint},
		{"log_witnessed", get, logwire.WitnessedPath, public, s.witnessed},
		{"log_tile", get, logwire.PathPrefix + "tile/{tile}", public, s.tile},
		{"page_download", get, linkPage + "/" + pages.DownloadName, page, s.download},
		{"page_download_head", head, linkPage + "/" + pages.DownloadName, page, s.download},
		{"page", get, linkPage, page, s.recordPage},
		{"page_head", head, linkPage, page, s.recordPage},
		{"page_name", post, linkPage, form, s.recordPage},
	}
}

// match returns the route of a request's raw path, and the id in it. If there is
// no such route, it returns one that answers so.
func (s *Server) match(request *http.Request, path string) (route, string) {
	path = withoutParameters(path)
	if strings.HasPrefix(path, npcwire.LinkPagePrefix) {
		// Some programs add a slash to a link, which must not make a real record "not found".
		path = strings.TrimSuffix(path, "/")
	}
	for _, r := range s.routes {
		if id, ok := r.matchPath(path); ok && r.method == request.Method {
			return r, id
		}
	}
	switch {
	case isBrowsing(request, path) && path == "/":
		return route{name: "page_home", access: access{isPage: true}, handle: s.homePage}, ""
	case isBrowsing(request, path):
		return route{name: "page_none", access: access{isPage: true}, handle: routeMiss}, ""
	case request.Method == http.MethodHead || request.Method == http.MethodOptions:
		return route{name: "none", handle: notImplemented}, ""
	}
	return route{name: "none", handle: routeMiss}, ""
}

// isBrowsing reports whether a browser asks for a page. Whatever a client accepts, the API's own paths stay JSON.
func isBrowsing(request *http.Request, path string) bool {
	acceptsHTML := strings.Contains(request.Header.Get("Accept"), "text/html")
	return request.Method == http.MethodGet && acceptsHTML && !strings.HasPrefix(path, "/v1/")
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
