package server

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

const (
	idempotencyHeader = "Idempotency-Key"
	maxIdempotencyKey = 255
	// issueTimeout bounds the wait for another writer, such as an import.
	issueTimeout = 8 * time.Second
)

// writing makes the checks that every route that writes has in common, and bounds its time.
func writing(handle func(context.Context, *call) response) func(*call) response {
	return func(c *call) response {
		switch {
		case c.body.Kind() != strictjson.Object:
			return badRequest("the body must be a JSON object")
		case len(c.Header.Get(idempotencyHeader)) > maxIdempotencyKey:
			return badRequest(fmt.Sprintf("%s is over the limit of %d characters", idempotencyHeader, maxIdempotencyKey))
		}
		ctx, cancel := context.WithTimeout(c.Context(), issueTimeout)
		defer cancel()
		return handle(ctx, c)
	}
}

func (s *Server) attest(ctx context.Context, c *call) response {
	if c.body.Get("subject_id").Kind() == strictjson.Number {
		return badRequest("subject_id must be a string")
	}
	match, err := record.ParseRequest(c.body)
	if err != nil {
		return failure(http.StatusUnprocessableEntity, "unprocessable", err.Error())
	}
	attested, err := s.registry.Attest(ctx, match, c.idempotency())
	if err != nil {
		return failedWrite(err)
	}
	return response{status: http.StatusCreated, body: attested.Receipt}
}

func (s *Server) issue(ctx context.Context, c *call) response {
	receipt, err := s.registry.Issue(ctx, c.body, c.privateIdempotency())
	if err != nil {
		return failedWrite(err)
	}
	return withReceipt(receipt)
}

func (s *Server) revoke(ctx context.Context, c *call) response {
	withdrawal, problems := record.ParseWithdrawal(c.body)
	if problems != nil {
		return unprocessable(problems)
	}
	receipt, err := s.registry.Withdraw(ctx, withdrawal, c.privateIdempotency())
	if err != nil {
		return failedWrite(err)
	}
	return withReceipt(receipt)
}

// idempotency knows a request by its body in canonical form.
func (c *call) idempotency() registry.Idempotency {
	return registry.Idempotency{
		APIKeyID: c.caller.ID,
		Key:      c.Header.Get(idempotencyHeader),
		Request:  npcwire.Canonical(json.RawMessage(c.rawBody)),
	}
}

// privateIdempotency knows a request by its route and its body, under the caller's secret. A plain hash
// would outlast an erasure, and let whoever has the database test guesses at the holder's name.
func (c *call) privateIdempotency() registry.Idempotency {
	idempotency := c.idempotency()
	mac := hmac.New(sha256.New, []byte(c.bearerToken()))
	mac.Write([]byte(c.route.name + "\n"))
	mac.Write(idempotency.Request)
	idempotency.Request = mac.Sum(nil)
	return idempotency
}

func withReceipt(receipt registry.Receipt) response {
	status := http.StatusOK
	if receipt.Outcome == registry.Added || receipt.Outcome == registry.Revoked {
		status = http.StatusCreated
	}
	return response{status: status, body: npcwire.Canonical(receipt)}
}

func failedWrite(err error) response {
	if problems, refused := errors.AsType[record.Problems](err); refused {
		return unprocessable(problems)
	}
	switch {
	case errors.Is(err, registry.ErrKeyReused):
		return failure(http.StatusConflict, "conflict", err.Error())
	case errors.Is(err, registry.ErrDemo):
		return forbidden("a demonstration registry takes no new records or revocations")
	case errors.Is(err, registry.ErrUnknown), errors.Is(err, store.ErrErased):
		return failure(http.StatusNotFound, "unknown_record", err.Error())
	}
	return unavailable(err)
}

// unprocessable gives every problem twice: together as any error's detail, and one by one.
func unprocessable(problems record.Problems) response {
	body := struct {
		errorBody
		Problems []string `json:"problems"`
	}{errorBody: errorBody{Error: "unprocessable", Detail: problems.Error()}}
	for _, problem := range problems {
		body.Problems = append(body.Problems, problem.Text)
	}
	return response{status: http.StatusUnprocessableEntity, body: npcwire.Canonical(body)}
}
