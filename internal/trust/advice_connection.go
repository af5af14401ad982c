package trust

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
)

// connectionFix says what to do about npc.ErrUnreachable.
func connectionFix(err error, registryURL string) string {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificateFix(untrusted, runtime.GOOS)
	}
	switch {
	case errors.Is(err, http.ErrSchemeMismatch):
		return "that port speaks plain HTTP, so give the registry's HTTPS port in " + URLVariable + ", " +
			"or use http:// (to another machine, that also needs " + PlainHTTPVariable + "=1)"
	case errors.As(err, new(tls.RecordHeaderError)):
		return "that port does not speak HTTPS, so check the port in " + URLVariable
	case isTLSAlert(err):
		return "the server refused the TLS connection, so check the host name in " + URLVariable + ", and ask " +
			"the operator whether it needs a client certificate or a TLS version before 1.2, which assay cannot offer"
	}
	return routeFix(registryURL)
}

// isTLSAlert reports whether the server ended the TLS connection. crypto/tls has no type for that.
func isTLSAlert(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "remote error"
}

// certificateFix says what to do about an untrusted certificate. system is named as in GOOS.
func certificateFix(err error, system string) string {
	if errors.As(err, new(x509.HostnameError)) {
		return "set " + URLVariable + " to a host name that the certificate lists, " +
			"or ask the operator for a certificate that covers this one"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok {
		if invalid.Reason == x509.Expired {
			return "check this machine's clock, and if it is right, ask the operator to renew the certificate"
		}
		return "ask the operator to replace the certificate"
	}

	const getAuthority = "get the certificate of the authority that issued it, from the registry's operator " +
		"or, if a proxy inspects HTTPS here, from your network's administrator, and "
	// On these systems Go asks the system to verify, and does not read SSL_CERT_FILE.
	if system == "darwin" || system == "windows" {
		return getAuthority + "add it to the system's trusted certificates"
	}
	return getAuthority + "set SSL_CERT_FILE to that PEM file"
}

// routeFix says what to do when no connection could be made, or none lasted until the answer.
func routeFix(registryURL string) string {
	const checkAddress = "check " + URLVariable + ", or start a registry with: assay registry serve"
	address, err := url.Parse(registryURL)
	if err != nil || npcwire.IsLoopback(address.Hostname()) {
		return checkAddress
	}
	allowDirect := "ask its administrator to allow a direct connection to " + address.Host
	// The proxy's address is left out of the advice, because it may hold a password.
	if proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: address}); proxy != nil {
		return fmt.Sprintf("%s_PROXY is set, but assay never uses a proxy, so if this network needs one, %s; "+
			"otherwise check %s", strings.ToUpper(address.Scheme), allowDirect, URLVariable)
	}
	return "check " + URLVariable + "; assay never uses a proxy, so if this network needs one, " + allowDirect
}
