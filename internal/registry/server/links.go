package server

import (
	"context"
	"errors"
	"math"
	"net/http"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
)

// This file has the API's routes for links and holders. A link's pages are in pages.go.

// linkIsForAnother is said whether or not the other record exists.
const linkIsForAnother = "the link is for another record"

// admitByLink admits a caller who has no valid API key, if the route takes a link and the caller has one.
func (s *Server) admitByLink(c *call) (refusal response, refused bool) {
	unauthorized := failure(http.StatusUnauthorized, "unauthorized", "")
	token := c.Header.Get(npcwire.LinkHeader)
	if !c.route.orLink || token == "" {
		return unauthorized, true
	}
	link, err := s.registry.Resolve(c.Context(), token)
	switch {
	case errors.Is(err, registry.ErrUnknown):
		return unauthorized, true
	case err != nil:
		return unavailable(err), true
	}
	c.link = link
	return response{}, false
}

func (c *call) hasLink() bool { return c.link.Token != "" }

// mayAskAbout holds a caller who came with a link to that link's record.
func (c *call) mayAskAbout(kind record.Kind, id string) bool {
	return !c.hasLink() || (c.link.Kind == kind && c.link.ID == id)
}

func (s *Server) resolveLink(c *call) response {
	token := c.body.Get("token")
	if token.Kind() != strictjson.String {
		return badRequest("send an object with token, which is the last part of the link")
	}
	link, err := s.registry.Resolve(c.Context(), token.Text())
	switch {
	case errors.Is(err, registry.ErrUnknown):
		// No subject has an empty id, so this gives "unknown", and the checkpoint for the client to check.
		return s.answerAbout(c, logwire.Subject{}, unknownSubject)
	case err != nil:
		return unavailable(err)
	}
	target := npcwire.LinkTarget{Kind: string(link.Kind), ID: link.ID}
	return response{status: http.StatusOK, body: npcwire.Canonical(target)}
}

func (s *Server) verifyHolder(c *call) response {
	id, name := c.body.Get("credential_id"), c.body.Get("holder_name")
	if id.Kind() != strictjson.String || name.Kind() != strictjson.String {
		return badRequest("send an object with credential_id and holder_name, both strings")
	}
	if !c.mayAskAbout(record.KindCredential, id.Text()) {
		return forbidden(linkIsForAnother)
	}
	match, err := s.matchHolder(c, id.Text(), name.Text())
	if limit, ok := errors.AsType[*registry.GuessLimitError](err); ok {
		return tooManyGuesses(limit)
	}
	switch {
	case errors.Is(err, registry.ErrBlankName):
		return badRequest(err.Error())
	case errors.Is(err, registry.ErrUnknown):
		return response{status: http.StatusNotFound, body: []byte(unknownSubject)}
	case err != nil:
		return unavailable(err)
	}
	result := npcwire.HolderResult{CredentialID: id.Text(), Holder: match}
	return response{status: http.StatusOK, body: npcwire.Canonical(result)}
}

// matchHolder bounds the wait for another writer, since each check is counted in the database.
func (s *Server) matchHolder(c *call, credentialID, name string) (npcwire.NameMatch, error) {
	ctx, cancel := context.WithTimeout(c.Context(), issueTimeout)
	defer cancel()
	return s.registry.MatchHolder(ctx, credentialID, name)
}

func tooManyGuesses(limit *registry.GuessLimitError) response {
	seconds := int(math.Ceil(limit.Wait.Seconds()))
	body := errorBody{Error: npcwire.TooManyGuesses, Detail: limit.Error(), RetryAfter: seconds}
	return response{status: http.StatusTooManyRequests, body: npcwire.Canonical(body), retryAfter: seconds}
}
