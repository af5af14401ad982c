package mcp

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const minTokenLength = 16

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
	// A host's name on loopback means a proxy, which strangers can reach.
	reachesStrangers := !p.Loopback || len(p.Hosts) > 0
	if p.Token == "" && reachesStrangers {
		return errors.New("serving beyond loopback needs a bearer token")
	}
	if p.Token != "" && (len(p.Token) < minTokenLength || strings.ContainsAny(p.Token, " \t\r\n")) {
		return fmt.Errorf("the bearer token must be at least %d characters, without spaces", minTokenLength)
	}
	return nil
}

// guard passes on only the requests that the policy allows. It reads no body.
func (p HTTPPolicy) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !p.allowsHost(r.Host):
			const problem = "this Host is not allowed; start the server with --allow-host to add it"
			http.Error(w, problem, http.StatusForbidden)
		case !isSameOrigin(r):
			http.Error(w, "requests from other web origins are not allowed", http.StatusForbidden)
		case !p.authorizes(r):
			w.Header().Set("WWW-Authenticate", `Bearer realm="assay"`)
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// allowsHost stops DNS rebinding, in which a web page reaches the server under a name of the page's own.
func (p HTTPPolicy) allowsHost(header string) bool {
	name := (&url.URL{Host: header}).Hostname()
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || !p.Loopback) {
		return true
	}
	isName := func(allowed string) bool { return strings.EqualFold(allowed, name) }
	return isName("localhost") || slices.ContainsFunc(p.Hosts, isName)
}

// isSameOrigin applies to every method. [http.CrossOriginProtection] would let a GET through.
func isSameOrigin(r *http.Request) bool {
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return r.Header.Get("Sec-Fetch-Site") != "cross-site"
	}
	origin, err := url.Parse(origins[0])
	return err == nil && len(origins) == 1 && strings.EqualFold(origin.Host, r.Host)
}

func (p HTTPPolicy) authorizes(r *http.Request) bool {
	if p.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Comparing hashes keeps the time taken from revealing even the token's length.
	got := sha256.Sum256([]byte(strings.TrimSpace(token)))
	want := sha256.Sum256([]byte(p.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
