package npcwire

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// DefaultAddress is where a registry listens, and a client asks, unless told otherwise.
const DefaultAddress = "127.0.0.1:8787"

// ParseURL returns a registry's base URL in one spelling, so that another spelling
// cannot get round its pin. Errors do not quote the URL, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	switch {
	case err != nil || !isWebAddress(base):
		return nil, errors.New("a registry's URL starts with https:// or http://, as in https://registry.example.org")
	case base.User != nil || strings.ContainsAny(text, "?#"):
		return nil, errors.New("a registry's URL cannot hold a user name, a password, a query or a fragment")
	case strings.HasSuffix(base.Path, "/v1"):
		return nil, errors.New("a registry's URL ends before /v1; remove that part")
	}
	defaultPort := ":443"
	if base.Scheme == "http" {
		defaultPort = ":80"
	}
	host := strings.TrimSuffix(strings.ToLower(base.Host), defaultPort)
	base.Host = strings.TrimSuffix(host, ":") // an empty port also means the default
	return base, nil
}

func isWebAddress(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// IsExposed reports whether what is sent to a base URL would cross a network in plain text.
func IsExposed(baseURL string) bool {
	base, err := url.Parse(baseURL)
	return err != nil || (base.Scheme == "http" && !IsLoopback(base.Hostname()))
}

// IsLoopback reports whether host can only mean this machine.
func IsLoopback(host string) bool {
	if host == "localhost" {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
