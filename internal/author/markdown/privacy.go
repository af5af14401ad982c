package markdown

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/frontmatter"
)

// Note apps and site themes mark a page as private with keys of their own. Those keys do
// not say which level is meant, so they set none, and the default level is public.

// warnOfOtherPrivacyKeys says when a page is marked as private, and yet has no privacy level.
func (r *reader) warnOfOtherPrivacyKeys() {
	const level = "privacy_level"
	if r.note.Draft.PrivacyLevel != "" || r.isOverridden(level) {
		return
	}
	entries := slices.Clone(r.page.Entries)
	for _, table := range r.page.Entries {
		if isReadFrom(table.Key, level) {
			entries = append(entries, table.Members()...)
		}
	}
	if at := slices.IndexFunc(entries, marksAsPrivate); at >= 0 {
		r.warnAt(entries[at].Line, "%.60s marks the page as not public, but does not set its privacy level; "+
			"give it a %s, such as internal", entries[at].Key, level)
	}
}

func marksAsPrivate(entry frontmatter.Entry) bool {
	closed := []string{"private", "internal", "confidential", "sensitive", "restricted", "secret"}
	switch {
	case frontmatter.ReadsAs(entry.Key, closed...):
		return hasValue(entry, "true", "yes")
	case frontmatter.ReadsAs(entry.Key, "public"):
		return hasValue(entry, "false", "no")
	case frontmatter.ReadsAs(entry.Key, "visibility", "access", "classification", "confidentiality", "sensitivity"):
		return hasValue(entry, closed...)
	}
	return false
}

// hasValue reports whether an entry's value is one of some words, which are in lower case.
func hasValue(entry frontmatter.Entry, words ...string) bool {
	f, err := newField(entry)
	return err == nil && slices.Contains(words, strings.ToLower(textOf(onlyItem(f.value))))
}
