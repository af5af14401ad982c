package trust

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"runtime"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
)

// Whoever follows a link did not choose its address, and has no API key. So their advice names neither variable.

// howToTrust ends with a command. A stranger chose the address in it, and the user may paste that command.
func howToTrust(url string) string {
	return "anyone can run a registry under any issuer's name, so confirm the address and its public key with the " +
		"issuer by another channel, and then run: assay pins add " + shellWord(url, "URL") + " KEY"
}

func errUntrustedRegistry(url string) error {
	return fmt.Errorf("%s is neither the configured registry nor a pinned one, so it was not contacted; %s",
		printable.Value(url), howToTrust(url))
}

func withLinkAdvice(err error) error {
	if _, ok := errors.AsType[*npcwire.NotALinkError](err); ok {
		return fmt.Errorf("%w, so it was not contacted; get the whole link, and trust its registry with: "+
			"assay pins add URL KEY", err)
	}
	return err
}

func errPlainHTTPLink(cause error) error {
	return fmt.Errorf("%w, since it would expose the link and any name; ask the issuer for a link with https://, "+
		"or set %s=1 on a network that you trust", cause, PlainHTTPVariable)
}

// linkFix says what to do about a link's registry that cannot be reached, or that refuses.
// It returns "" for any other error.
func linkFix(err error) string {
	const tryLater = "this says nothing about the record, so try again later, or tell its issuer"
	untrusted, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	refusal, isRefusal := errors.AsType[*npc.StatusError](err)
	switch {
	case isCertificate && !errors.As(err, new(x509.HostnameError)):
		return certificateFix(untrusted, runtime.GOOS)
	case errors.Is(err, npc.ErrUnreachable):
		return "assay never uses a proxy; " + tryLater
	case !isRefusal || errors.Is(err, npc.ErrLogMismatch) || refusal.Status == http.StatusTooManyRequests:
		return ""
	case refusal.Status == http.StatusUnauthorized && refusal.Path != "/v1/keys":
		return "the link has just been replaced, or a proxy drops " + npcwire.LinkHeader + "; tell its issuer"
	}
	return tryLater
}
