package server

import (
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/version"
)

// A response is an answer that is not signed yet. Its body is canonical JSON.
type response struct {
	status     int
	body       []byte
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
	return response{status: status, body: npcwire.Canonical(errorBody{Error: code, Detail: strings.ToValidUTF8(detail, "?")})}
}

func badRequest(detail string) response {
	return failure(http.StatusBadRequest, "bad_request", detail)
}

// unavailable stands for any trouble with the database or the keys. It must never look like "unknown".
func unavailable(cause error) response {
	answer := failure(http.StatusServiceUnavailable, "unavailable", "the registry cannot reach its records or its keys at the moment")
	answer.cause, answer.retryAfter = cause, 5
	return answer
}

func rateLimited(seconds int) response {
	body := npcwire.Canonical(errorBody{"rate_limited", "too many requests in the last minute", seconds})
	return response{status: http.StatusTooManyRequests, body: body, retryAfter: seconds}
}

func (s *Server) write(w http.ResponseWriter, c *call, answer response) {
	header := w.Header()
	var signature npcwire.Signature
	if answer.status == http.StatusTooManyRequests && !c.counted {
		signature = s.refusals.sign(c.signer, answer.body)
	} else {
		signature = c.signer.Sign(answer.body)
		if nonce := c.Header.Get(httpsig.NonceHeader); httpsig.ValidNonce(nonce) {
			exchange := httpsig.Exchange{
				Method: c.Method, Path: c.path, Nonce: nonce, RequestBody: c.raw,
				Status: answer.status, ResponseBody: answer.body,
			}
			binding, digest := httpsig.Sign(exchange, c.signer.ID, c.signer.Key, s.registry.Now())
			header.Set(httpsig.DigestHeader, digest)
			header.Set(httpsig.InputHeader, binding.Input)
			header.Set(httpsig.SignatureHeader, binding.Value)
		}
	}
	// Header.Set would change the case of these two names.
	header[npcwire.SignatureHeader] = []string{signature.Value}
	header[npcwire.KeyIDHeader] = []string{signature.KeyID}
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(answer.body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Server", version.Name)
	if answer.retryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(answer.retryAfter))
	}
	if answer.status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // the caller has gone, and there is nobody to tell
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
		r.keyID, r.byBody = signer.ID, map[string]npcwire.Signature{}
	}
	signature, known := r.byBody[string(body)]
	if !known {
		signature = signer.Sign(body)
		r.byBody[string(body)] = signature
	}
	return signature
}
