package trust

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/npc"
)

// This file holds the advice that goes with the client's errors. Elsewhere a front end adds
// such advice. Here it is the same for both, since the MCP server takes the same flags and
// variables as the commands do, and it also has to reach the findings in a report.

const whereToGetAKey = "the registry's operator gets it from: assay registry key list"

const useWritableHome = "set ASSAY_HOME to a writable folder"

func errNoAPIKey(url string) error {
	return fmt.Errorf("%s is not set; set it to an API key from the operator of %s, "+
		"or try one of your own with: assay registry serve --demo", APIKeyVariable, url)
}

func errPlainHTTP(cause error, sendsAPIKey bool) error {
	risk := "anyone on the way could show you an old state of the log"
	if sendsAPIKey {
		risk = "it would expose the API key"
	}
	return fmt.Errorf("%s: %w, since %s; use https://, or set %s=1 on a network that you trust",
		URLVariable, cause, risk, PlainHTTPVariable)
}

// fix says what a user can do about an error from the registry, or returns "".
func (c *Client) fix(err error) string {
	if errors.Is(err, npc.ErrUnreachable) {
		return connectionFix(err, c.URL())
	}
	if errors.Is(err, npc.ErrKeyRollback) {
		const ifRestored = "if its operator confirms a restore, "
		if c.hasConfiguredKeys {
			return ifRestored + "restart assay with the operator's key in --trust-key"
		}
		return ifRestored + "run assay pins forget, then assay pins add with the operator's key"
	}
	if fix := logFix(err, c.URL()); fix != "" {
		return fix
	}
	if errors.Is(err, ErrPinsUnwritable) {
		return useWritableHome + ", or use --trust-key"
	}
	if _, ok := errors.AsType[*npc.UntrustedKeyError](err); ok {
		const confirm = "get the current key from the registry's operator by another channel, then "
		if c.hasConfiguredKeys {
			return confirm + "give it with --trust-key"
		}
		return confirm + "approve it with: assay pins add " + c.URL() + " KEY"
	}
	if refusal, ok := errors.AsType[*npc.StatusError](err); ok {
		return refusalFix(refusal, c.URL())
	}
	return ""
}

// logFix says what to do about an error that concerns the registry's log, or returns "".
func logFix(err error, registryURL string) string {
	if conflict, ok := errors.AsType[*npc.LogConflictError](err); ok {
		return conflictFix(conflict, registryURL)
	}
	switch {
	case errors.Is(err, npc.ErrLogMismatch):
		return "a revocation may have been lost; " + operatorsRemedy
	case errors.Is(err, npc.ErrNotWitnessed):
		return "if the entry is new, try again shortly, and otherwise compare the witness policy with the " +
			"operator's log and witnesses"
	case errors.Is(err, npc.ErrNoLog):
		return "check " + URLVariable + "; other servers have none, and an assay registry may need an upgrade"
	}
	return ""
}

const operatorsRemedy = "the registry's operator must bring back the lost entries, or openly start a new log"

func conflictFix(conflict *npc.LogConflictError, registryURL string) string {
	switch {
	case conflict.Kind == npc.NewLog:
		return "if its operator confirms this by another channel, approve it once with: assay pins approve-log " +
			registryURL + " " + shellWord(conflict.Presented.Origin, "ORIGIN")
	case conflict.Kind == npc.LogGone && !conflict.SameKeys:
		return operatorsRemedy + "; if another registry has taken over this address, run: assay pins forget " +
			registryURL
	}
	if conflict.KeptFor != "" && conflict.KeptFor != registryURL {
		return "the earlier one was seen at " + conflict.KeptFor + "; " + operatorsRemedy
	}
	return operatorsRemedy
}

// shellWord returns a word if a shell would take it for plain text, and otherwise the placeholder.
// It is for a word that someone else chose, in a command that the user may paste.
func shellWord(word, placeholder string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/:"
	if strings.Trim(word, plain) != "" || strings.HasPrefix(word, "-") {
		return placeholder
	}
	return word
}

// refusalFix says what to do about a status that is not an answer.
func refusalFix(refusal *npc.StatusError, registryURL string) string {
	const checkAddress = "check that " + URLVariable + " is a registry's address"
	status := refusal.Status
	forKeyList := refusal.Path == "/v1/keys"
	switch {
	case forKeyList && (status == http.StatusUnauthorized || status == http.StatusForbidden):
		return "the key in " + APIKeyVariable + " was not sent, because a registry shows its key list to anyone; " +
			checkAddress + ", and that no proxy or firewall blocks it"
	case strings.HasPrefix(refusal.Path, logwire.PathPrefix) && isBlocked(status):
		return "a registry shows its log to anyone, so ask the operator to let " + logwire.PathPrefix +
			" through any proxy or firewall"
	case forKeyList && status == http.StatusBadRequest && strings.HasPrefix(registryURL, "http://"):
		return "that port may expect HTTPS, so try https:// in " + URLVariable
	case status == http.StatusUnauthorized:
		return "the key in " + APIKeyVariable + " is unknown there, or revoked; ask the operator for another"
	case status == http.StatusForbidden:
		return "the key in " + APIKeyVariable + " lacks the role for this; ask the operator for another"
	case status == http.StatusTooManyRequests:
		return fmt.Sprintf("the rate limit is used up, so try again in %.0f seconds", refusal.RetryAfter.Seconds())
	case status == http.StatusProxyAuthRequired || status == http.StatusNetworkAuthenticationRequired:
		return "a proxy on the way wants a login, which assay cannot give; sign in to the network, " +
			"or ask its administrator to allow a direct connection to the registry"
	case status == http.StatusBadGateway || status == http.StatusGatewayTimeout:
		return "a proxy on the way cannot reach the registry; this says nothing about the subject, " +
			"so try again later, or tell the operator"
	case status/100 == 3:
		return "redirects are never followed, so set " + URLVariable + " to the registry's final address"
	case status/100 == 5:
		return "this says nothing about the subject, so try again later"
	}
	return checkAddress
}

// isBlocked reports whether a status is one with which a proxy keeps a route closed.
func isBlocked(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound
}
