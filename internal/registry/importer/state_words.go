package importer

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/assay/assay/internal/format/table"
)

// These are the words by which other programs say whether a record holds. Like synonyms, they decide no record.

// What a column may be about, if it can turn a yes into a no.
const (
	topicExpiry     = "an expiry"
	topicRevocation = "a revocation"
	topicState      = "a status"
)

type topic struct {
	name    string
	pattern *regexp.Regexp
}

var endTopics = sync.OnceValue(func() []topic {
	return []topic{
		{topicRevocation, wholly(`.*(revo[kc]|révoc|rescind|withdraw|cancel|annul|suspen|recall|terminat|retract|` +
			`widerruf|counterfeit|stolen|invalid|inactive|deleted|disabled).*|` +
			`(is)?(void|voided|fake|lost)` + aDate)},
		{topicExpiry, wholly(ofExpiry + `|` + ofRenewal + `|.*(until|lapse|renew|recert|enddate|validity|validfor|` +
			`validtill|bestbefore|ablauf|caduc|vencim|échéance).*|(use|sell)by` + aDate)},
		{topicState, wholly(`.*(status|statut|estado|verdict|standing|authenticity).*|` + ofResult +
			`|(is)?(valid|active|current|enabled|approved|verified|authentic|genuine|passed|gültig)|` +
			anAward + `state`)},
	}
})

// endTopic returns what a header is about, or "" if it has no bearing on validity.
func endTopic(header string) string {
	// A remark in brackets counts here, as in "Date (expiry)".
	whole := squeeze(strings.ReplaceAll(header, "(", ""))
	for _, known := range endTopics() {
		if known.pattern.MatchString(squeeze(header)) || known.pattern.MatchString(whole) {
			return known.name
		}
	}
	switch {
	case isNearly(whole, "expiresat"), isNearly(whole, "expires"), isNearly(whole, "validuntil"):
		return topicExpiry
	case isNearly(whole, "revokedat"), isNearly(whole, "revoked"):
		return topicRevocation
	case isNearly(whole, "status"), isNearly(whole, "verdict"):
		return topicState
	}
	return ""
}

// harmlessHeader matches the columns that exports often have, and that have no bearing on validity.
var harmlessHeader = sync.OnceValue(func() *regexp.Regexp {
	return wholly(`.*(mail|phone|mobile|address|birth|geburt).*|dob|(` + aPerson + `|` + anItem + `)?` +
		`(id|no|number|title|salutation|gender|sex|nationality|city|town|country|postcode|zip|campus|faculty|` +
		`department|credits|hours|sku|kind|type|category|colou?r|size|material|weight|price|currency|quantity)`)
})

// affirms reports whether a value is a word for a record that holds.
func affirms(value string) bool {
	return slices.Contains([]string{
		"valid", "authentic", "verified", "active", "awarded", "conferred", "graduated", "issued", "completed",
		"complete", "pass", "passed", "current", "certified", "approved", "genuine",
	}, table.Key(value))
}

// denies reports whether a value has a word for a record that does not hold.
func denies(value string) bool {
	isBetweenWords := func(r rune) bool { return !unicode.IsLetter(r) }
	negated := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(value), isBetweenWords) {
		switch word {
		case "revoked", "rescinded", "withdrawn", "cancelled", "canceled", "annulled", "void", "voided", "suspended",
			"expired", "lapsed", "invalid", "inactive", "terminated", "fail", "failed", "rejected", "denied",
			"counterfeit", "fake", "stolen", "recalled", "unverified", "withdrew", "dropped", "dropout", "expelled",
			"deferred", "incomplete", "pending", "widerrufen", "abgelaufen", "aberkannt", "annulé", "révoqué", "expiré",
			"anulado", "revocado", "caducado":
			return true
		}
		if negated && affirms(word) {
			return true
		}
		negated = word == "not"
	}
	return false
}
