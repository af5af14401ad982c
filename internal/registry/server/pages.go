package server

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/handout"
	"github.com/assay/assay/internal/registry/pages"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/trust/answers"
)

const htmlType = "text/html; charset=utf-8"

// site describes the registry. link is the one that was opened, or zero.
func (s *Server) site(link store.Link) pages.Site {
	return pages.Site{Name: s.options.Name, URL: cmp.Or(s.options.BaseURL, link.Registry), IsDemo: s.registry.IsDemo()}
}

func (s *Server) homePage(c *call) response {
	keys, _, err := s.registry.KeyList(c.Context())
	if err != nil {
		return unavailable(err)
	}
	page := pages.Home(s.site(store.Link{}), *keys.Responses.Current)
	return response{status: http.StatusOK, contentType: htmlType, body: page}
}

// recordPage shows the record behind a link. For a POST, it also checks the name in the form.
func (s *Server) recordPage(c *call) response {
	link, err := s.registry.Resolve(c.Context(), c.id)
	if err != nil {
		return unknownOrUnavailable(err)
	}
	shown := pages.Record{Site: s.site(link), Token: link.Token, HasFinalSlash: strings.HasSuffix(c.path, "/")}
	answer := response{status: http.StatusOK}
	if link.Kind == record.KindCredential && c.Method == http.MethodPost {
		// This may have to wait, so it comes before the record is read.
		shown.NameCheck, answer = s.checkTypedName(c, link.ID)
	}

	checked, err := s.checkedAnswer(c.Context(), link)
	if err != nil {
		return unknownOrUnavailable(err)
	}
	shown.Answer = checked.Answer
	shown.HasHolder = checked.hasHolder
	answer.body, err = shown.Page()
	if err != nil {
		return unavailable(err)
	}
	answer.contentType = htmlType
	return answer
}

// typedName returns the name that the reader typed into the page's own form.
// It reads the body alone, because proxies log the address.
func (c *call) typedName() (name string, ok bool) {
	// The page does not repeat the name. So another site could send the holder's name in a hidden form,
	// and have the real page say that it matches. A program sends no such header, and knows what it sent.
	if from := c.Header.Get("Sec-Fetch-Site"); from != "" && from != "same-origin" {
		return "", false
	}
	form, err := url.ParseQuery(string(c.rawBody))
	if err != nil || len(form[pages.NameField]) != 1 {
		return "", false
	}
	return form.Get(pages.NameField), true
}

// checkTypedName checks the form's name. Its response has the status that goes with the outcome.
func (s *Server) checkTypedName(c *call, credentialID string) (pages.NameCheck, response) {
	name, ok := c.typedName()
	if !ok {
		return pages.NameCheck{Outcome: pages.NotFromTheForm}, response{status: http.StatusBadRequest}
	}
	match, err := s.matchHolder(c, credentialID, name)
	if limit, ok := errors.AsType[*registry.GuessLimitError](err); ok {
		return pages.NameCheck{Outcome: pages.TooManyNames, Wait: limit.Wait}, tooManyGuesses(limit)
	}
	var check pages.NameCheck
	switch {
	case errors.Is(err, registry.ErrBlankName):
		check.Outcome = pages.NoNameTyped
	case err != nil:
		return pages.NameCheck{Outcome: pages.NameCheckFailed}, unavailable(err)
	case match == npcwire.NameMatches:
		check.Outcome = pages.NameMatches
	case match == npcwire.NameDiffers:
		check.Outcome = pages.NameDiffers
	default:
		check.Outcome = pages.NoNameHeld
	}
	return check, response{status: http.StatusOK}
}

// download gives the file that a client would save, had it asked about the link's record just now.
func (s *Server) download(c *call) response {
	link, err := s.registry.Resolve(c.Context(), c.id)
	if err != nil {
		return unknownOrUnavailable(err)
	}
	checked, err := s.checkedAnswer(c.Context(), link)
	if err != nil {
		return unknownOrUnavailable(err)
	}
	return response{
		status:      http.StatusOK,
		contentType: "application/json",
		fileName:    handout.FileStem(link) + ".answer.json",
		body:        answers.Encode(s.site(link).URL, checked.AnswerWithProof, ""),
	}
}

func unknownOrUnavailable(err error) response {
	if errors.Is(err, registry.ErrUnknown) {
		return response{status: http.StatusNotFound, body: []byte(unknownSubject)}
	}
	return unavailable(err)
}

// troublePage turns one of the API's failures into a page. Only a 404 becomes "not found".
func (s *Server) troublePage(failed response) response {
	trouble := pages.Unavailable
	switch failed.status {
	case http.StatusNotFound:
		trouble = pages.NotFound
	case http.StatusTooManyRequests:
		trouble = pages.TooManyRequests
	case http.StatusBadRequest:
		trouble = pages.BadRequest
	}
	failed.contentType = htmlType
	failed.body = trouble.Page(s.site(store.Link{}))
	return failed
}

// setPageHeaders keeps a link out of search engines and other sites' logs, and other sites out of its page.
func setPageHeaders(header http.Header, answer response) {
	header.Set("Content-Security-Policy", pages.ContentSecurityPolicy())
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex, nofollow, noarchive")
	header.Set("X-Frame-Options", "DENY")
	if answer.fileName != "" {
		header.Set("Content-Disposition", `attachment; filename="`+answer.fileName+`"`)
	}
}
