package npcwire

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
)

const (
	// LinksExtension, in a key list, means that the registry has links.
	LinksExtension = "assay.links/1"
	// LinkPagePrefix stands in a link between the registry's address and the token.
	LinkPagePrefix = "/check/"
	// ResolveLinkPath takes a [LinkRequest], and answers with a [LinkTarget].
	ResolveLinkPath = "/v1/links/resolve"
	// LinkHeader holds a link's token. For that link's record alone, it stands in for an API key.
	LinkHeader = "Assay-Link"
)

// A LinkRequest asks which record a link is for.
type LinkRequest struct {
	Token string `json:"token"`
}

// A LinkTarget names the record that a link is for.
type LinkTarget struct {
	Kind string `json:"subject_kind"`
	ID   string `json:"subject_id"`
}

// A Link lets anyone who has it see one record.
type Link struct {
	// Registry is a base URL, as [ParseURL] spells it.
	Registry string
	Token    string
}

func (l Link) String() string { return l.Registry + LinkPagePrefix + l.Token }

// A NotALinkError means that a web address is not a link to a record.
type NotALinkError struct{ Host string }

func (e *NotALinkError) Error() string {
	return fmt.Sprintf("this address at %s is not a link to a record, which ends in %s and a token",
		printable.Value(e.Host), LinkPagePrefix)
}

// ParseLink reads a link as a person pastes it. Errors quote nothing but the host, since a link is a secret.
func ParseLink(text string) (Link, error) {
	// Mail programs put a link in angle brackets, and add their own parameters to it.
	address, err := url.Parse(strings.Trim(Trim(text), "<>"))
	if err != nil || !isWebAddress(address) {
		return Link{}, errors.New("a link is a whole address, as in https://registry.example.org" +
			LinkPagePrefix + "TOKEN")
	}
	if address.User != nil {
		return Link{}, fmt.Errorf("this address leads to %s, whatever stands before its @, and is no registry's link",
			printable.Value(address.Host))
	}
	path := strings.TrimSuffix(address.EscapedPath(), "/")
	token := path[strings.LastIndexByte(path, '/')+1:]
	prefix, isLink := strings.CutSuffix(path, LinkPagePrefix+token)
	if !isLink || !IsToken(token) {
		return Link{}, &NotALinkError{Host: address.Host}
	}
	base, err := ParseURL(address.Scheme + "://" + address.Host + prefix)
	if err != nil {
		return Link{}, &NotALinkError{Host: address.Host}
	}
	return Link{Registry: base.String(), Token: token}, nil
}

// IsLink reports whether [ParseLink] accepts text.
func IsLink(text string) bool {
	_, err := ParseLink(text)
	return err == nil
}

// IsToken reports whether text could be a link's token.
func IsToken(text string) bool {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	return text != "" && len(text) <= MaxIDLength && strings.Trim(text, alphabet) == ""
}
