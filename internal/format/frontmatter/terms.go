package frontmatter

import (
	"strings"

	"github.com/assay/assay/internal/format/optout"
)

// This file says which keys limit what others may do with a page. Sealing and verifying must agree on that.

// TermNamed returns the term of use that a reader would take a key for, or else the key itself.
// Such a term is one piece of text, and every seal has it.
func TermNamed(key string) (name string, isTerm bool) {
	for _, spellings := range [][]string{{"license", "licence"}, {"privacy_level", "privacy"}, {"quarantine_status"}} {
		if ReadsAs(key, spellings...) {
			return spellings[0], true
		}
	}
	return key, false
}

// ConditionNamed is [TermNamed] for the terms that a seal may lack, and that can have any value.
func ConditionNamed(key string) (name string, isCondition bool) {
	for _, name := range []string{"use_conditions", "fidelity_limits"} {
		if ReadsAs(key, name) {
			return name, true
		}
	}
	const extension = "ext-"
	if prefix := key[:min(len(key), len(extension))]; strings.EqualFold(prefix, extension) {
		return extension + key[len(prefix):], true
	}
	return key, optout.IsKey(key)
}

// AnyTermNamed is [TermNamed] and [ConditionNamed] together.
func AnyTermNamed(key string) (name string, isTerm bool) {
	if name, isTerm := TermNamed(key); isTerm {
		return name, true
	}
	return ConditionNamed(key)
}

// HoldsOwnKeys reports whether the terms inside a table count as the page's own.
// Hugo keeps an author's own keys under params, and Zola allows them only under extra.
func HoldsOwnKeys(table string) bool {
	return strings.EqualFold(table, "params") || strings.EqualFold(table, "extra")
}
