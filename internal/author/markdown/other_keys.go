package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/strictjson"
)

// Note apps and site themes state a page's terms with keys of their own. Those keys have no
// agreed meaning, so they set no term. The default may then be more open than the author meant.

// warnOfOtherTermKeys says when a page seems to state a term, and yet lacks the key that sets it.
func (r *reader) warnOfOtherTermKeys() {
	entries := slices.Clone(r.page.Entries)
	for _, table := range r.page.Entries {
		if frontmatter.HoldsOwnKeys(table.Key) {
			entries = append(entries, table.Members()...)
		}
	}
	warnOfFirst := func(states func(frontmatter.Entry) bool, message string) {
		if at := slices.IndexFunc(entries, states); at >= 0 {
			r.warnAt(entries[at].Line, "%.60s %s", entries[at].Key, message)
		}
	}

	if r.note.Draft.PrivacyLevel == "" && !r.isOverridden("privacy_level") {
		warnOfFirst(marksAsPrivate, "marks the page as not public, but does not set its privacy level; "+
			"give it a privacy_level, such as internal")
	}
	if r.note.Draft.License == "" {
		warnOfFirst(statesRights, "states the page's rights, but does not set its licence; give that under license")
	}
	if !slices.ContainsFunc(entries, isTrainingKey) {
		warnOfFirst(objectsToTraining, "seems to forbid training, but is not read as an opt-out; add noai: true")
	}
}

func marksAsPrivate(entry frontmatter.Entry) bool {
	closed := []string{"private", "internal", "confidential", "sensitive", "restricted", "secret"}
	switch {
	case frontmatter.ReadsAs(entry.Key, closed...):
		return hasValue(entry, "true", "yes")
	case frontmatter.ReadsAs(entry.Key, "public"):
		return hasValue(entry, "false", "no")
	case frontmatter.ReadsAs(entry.Key,
		"visibility", "access", "classification", "confidentiality", "sensitivity", "status"):
		return hasValue(entry, closed...)
	case frontmatter.ReadsAs(entry.Key, "tags"):
		return hasValue(entry, "private", "confidential") // the other words are topics too
	}
	return false
}

func statesRights(entry frontmatter.Entry) bool {
	if frontmatter.ReadsAs(entry.Key, "copyright") {
		// A name and a year alone state no terms.
		return hasValue(entry, "reserved", "cc", "commons", "license", "licence") || strings.Contains(entry.Value, "CC-")
	}
	isAboutRights := frontmatter.ReadsAs(entry.Key, "rights", "dc_rights", "licenses", "licences",
		"license_url", "licence_url", "license_link", "spdx_license_identifier")
	return isAboutRights && len(wordsIn(entry)) > 0
}

func isTrainingKey(entry frontmatter.Entry) bool { return optout.IsKey(entry.Key) }

func objectsToTraining(entry frontmatter.Entry) bool {
	switch {
	case frontmatter.ReadsAs(entry.Key, "robots", "tags"):
		return hasValue(entry, "noai")
	case frontmatter.ReadsAs(entry.Key, "no_train", "do_not_train", "tdm_reservation"):
		return hasValue(entry, "true", "yes", "1")
	case frontmatter.ReadsAs(entry.Key, "ai_train", "train_ai", "allow_ai", "allow_training", "allow_ai_training"):
		return hasValue(entry, "false", "no")
	}
	return false
}

// hasValue reports whether an entry's value holds one of some words, which are in lower case.
func hasValue(entry frontmatter.Entry, words ...string) bool {
	return slices.ContainsFunc(wordsIn(entry), func(word string) bool { return slices.Contains(words, word) })
}

// wordsIn returns the words of a value or of a list's items, in lower case. A hyphen does not end a word.
func wordsIn(entry frontmatter.Entry) []string {
	f, err := newField(entry)
	if err != nil || f.value.Kind() == strictjson.Object {
		return nil
	}
	return strings.FieldsFunc(strings.ToLower(textOf(f.value)), func(r rune) bool {
		return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
