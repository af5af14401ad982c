package server

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/sys/version"
)

// A response is an answer that is not signed yet. Its body is canonical JSON, unless it has a content type.
type response struct {
	status      int
	body        []byte
	contentType string
	// fileName, if set, has a browser save the body under that name.
	fileName string
	// neverChanges lets caches keep the response.
	neverChanges bool
	// proof is zero unless the caller asked for one.
	proof logwire.Proof
	// retryAfter is in seconds. Zero sends no Retry-After.
	retryAfter int
	// cause is for the log alone.
	cause error
}

type errorBody struct {
	Error      string `json:"error"`
	Detail     string `json:"detail,omitempty"`
	RetryAfter int    `json:"retry_after_seconds,omitempty"`
}

func failure(status int, code, detail string) response {
	body := errorBody{Error: code, Detail: strings.ToValidUTF8(detail, "?")}
	return response{status: status, body: npcwire.Canonical(body)}
}

func badRequest(detail string) response { return failure(http.StatusBadRequest, "bad_request", detail) }

func forbidden(detail string) response { return failure(http.StatusForbidden, "forbidden", detail) }

// unavailable stands for any trouble with the database or the keys. It must never look like "unknown".
func unavailable(cause error) response {
	const detail = "the registry cannot reach its records or its keys at the moment"
	answer := failure(http.StatusServiceUnavailable, "unavailable", detail)
	if mismatch, ok := errors.AsType[*log.MismatchError](cause); ok {
		answer = failure(http.StatusServiceUnavailable, "log_mismatch", mismatch.Error())
	}
	answer.cause = cause
	answer.retryAfter = 5
	return answer
}

func rateLimited(seconds int) response {
	body := errorBody{Error: "rate_limited", Detail: "too many requests in the last minute", RetryAfter: seconds}
	return response{status: http.StatusTooManyRequests, body: npcwire.Canonical(body), retryAfter: seconds}
}

// write signs a response and sends it.
func (s *Server) write(w http.ResponseWriter, c *call, answer response) {
	header := w.Header()
	// What the log publishes is signed by the log's own key, or checked against what is. No browser checks a page.
	if answer.contentType == "" {
		s.sign(header, c, answer)
	}
	if answer.proof.Checkpoint != nil {
		answer.proof.SetHeaders(header.Set)
	}
	header.Set("Content-Type", cmp.Or(answer.contentType, "application/json"))
	header.Set("Content-Length", strconv.Itoa(len(answer.body)))
	header.Set("Cache-Control", "no-store")
	if answer.neverChanges {
		// A new log has other tiles at the same paths, so they are kept for only a day.
		header.Set("Cache-Control", "public, max-age=86400, immutable")
	}
	if c.route.isPage {
		setPageHeaders(header, answer)
	}
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Server", version.Name)
	if answer.retryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(answer.retryAfter))
	}
	if answer.status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // this fails only if the caller has gone
}

func (s *Server) sign(header http.Header, c *call, answer response) {
	var signature npcwire.Signature
	if answer.status == http.StatusTooManyRequests && !c.countedByKey {
		signature = s.refusals.sign(c.signer, answer.body)
	} else {
		signature = c.signer.Sign(answer.body)
		s.bind(header, c, answer)
	}
	// Header.Set would change the case of these two names, and NPC's first client needs them as they are.
	header[npcwire.SignatureHeader] = []string{signature.Value}
	header[npcwire.KeyIDHeader] = []string{signature.KeyID}
}

// bind adds the second signature, which ties the answer to the request, if the caller asked for it with a nonce.
func (s *Server) bind(header http.Header, c *call, answer response) {
	nonce := c.Header.Get(httpsig.NonceHeader)
	// The signature covers the request's body, so a body that was not read rules it out.
	if !httpsig.ValidNonce(nonce) || c.hasUnreadBody() {
		return
	}
	exchange := httpsig.Exchange{
		Method:       c.Method,
		Path:         c.path,
		Nonce:        nonce,
		RequestBody:  c.rawBody,
		Status:       answer.status,
		ResponseBody: answer.body,
	}
	if c.Method == http.MethodHead {
		exchange.ResponseBody = nil // net/http sends none
	}
	binding, digest := httpsig.Sign(exchange, c.signer.ID, c.signer.Key, s.registry.Now())
	header.Set(httpsig.DigestHeader, digest)
	header.Set(httpsig.InputHeader, binding.Input)
	header.Set(httpsig.SignatureHeader, binding.Value)
}

// refusalSignatures keeps the signatures of the few bodies that turn an anonymous
// caller away, so that a flood cannot make the server sign without limit.
type refusalSignatures struct {
	mu     sync.Mutex
	keyID  string
	byBody map[string]npcwire.Signature
}

func (r *refusalSignatures) sign(signer npcwire.Signer, body []byte) npcwire.Signature {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keyID != signer.ID {
		r.keyID = signer.ID
		r.byBody = map[string]npcwire.Signature{}
	}
	signature, known := r.byBody[string(body)]
	if !known {
		signature = signer.Sign(body)
		r.byBody[string(body)] = signature
	}
	return signature
}
