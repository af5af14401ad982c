package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A call is one request, and what has been learned about it.
type call struct {
	*http.Request
	// path is as it was sent, with its escapes.
	path  string
	route route
	// id is the part of the path that stands for {id} in the route's pattern.
	id string

	// caller is zero unless the request has a valid API key.
	caller store.APIKey
	// link is zero unless the caller was admitted by one.
	link store.Link
	// countedByKey means that the API key's rate limit applied, and not that of the caller's address.
	countedByKey bool
	signer       npcwire.Signer

	bodyWasRead bool
	rawBody     []byte
	body        strictjson.Value
}

// maxSmallBody is in bytes. It has room for the longest name, with every byte escaped.
const maxSmallBody = 8 << 10

func (c *call) bodyLimit() int64 {
	if c.route.takesSmallBody {
		return maxSmallBody
	}
	return npcwire.MaxRequest
}

func (c *call) bodyTooLarge() error {
	return fmt.Errorf("the body is over the limit of %d bytes", c.bodyLimit())
}

// readBody reads the request's body, if it has one, and parses all but a page's form.
// The error is for the caller to see.
func (c *call) readBody(w http.ResponseWriter) (err error) {
	if c.ContentLength == 0 {
		return nil
	}
	c.bodyWasRead = true
	c.rawBody, err = io.ReadAll(http.MaxBytesReader(w, c.Body, c.bodyLimit()))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return c.bodyTooLarge()
	} else if err != nil {
		return errors.New("the body did not arrive whole")
	}
	if len(c.rawBody) == 0 || c.route.isPage {
		return nil
	}
	c.body, err = strictjson.Decode(c.rawBody, record.MaxDepth)
	if err != nil {
		return fmt.Errorf("the body is not strict JSON: %w", err)
	}
	return nil
}

func (c *call) hasUnreadBody() bool { return c.ContentLength != 0 && !c.bodyWasRead }

// discardBody sends the answer, and then drops the body as it arrives. Many clients write a whole
// request before they read, and would see a broken connection in place of the answer.
func (c *call) discardBody(w http.ResponseWriter) {
	willSendNothing := strings.EqualFold(c.Header.Get("Expect"), "100-continue")
	if willSendNothing || c.ContentLength > npcwire.MaxRequest {
		return
	}
	if err := http.NewResponseController(w).Flush(); err == nil {
		_, _ = io.CopyN(io.Discard, c.Body, npcwire.MaxRequest) // the connection closes either way
	}
}

// rawPath returns the path as the client wrote it, which is what the second signature covers.
func rawPath(request *http.Request) string {
	isWholeURL := !strings.HasPrefix(request.RequestURI, "/")
	if isWholeURL {
		return request.URL.EscapedPath()
	}
	path, _, _ := strings.Cut(request.RequestURI, "?")
	return path
}

func (c *call) bearerToken() string {
	scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// network names where the call comes from: one IPv4 address, or an IPv6 /64, all of which one host may use.
func (c *call) network() string {
	remote, err := netip.ParseAddrPort(c.RemoteAddr)
	if err != nil {
		return c.RemoteAddr
	}
	address := remote.Addr().Unmap()
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
