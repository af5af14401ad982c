package markdown

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/optout"
)

// sealFields lists each field that means something in a seal, followed by the other keys that give it.
var sealFields = [][]string{
	{"title"}, {"summary"}, {"license", "licence"}, {"author", "authors"}, {"contribution"}, {"sources"},
	{"content_type"}, {"privacy_level", "privacy"}, {"quarantine_status"}, {"language", "lang"}, {"tags"},
	{"created_date"}, {"use_conditions"}, {"fidelity_limits"},
}

const extensionPrefix = "ext-"

// FieldOf returns the name under which a key is sealed. A key that reads as a term must act as
// that term, so its case and its separators do not count.
func FieldOf(key string) string {
	for _, names := range sealFields {
		if frontmatter.ReadsAs(key, names...) {
			return names[0]
		}
	}
	if prefix := key[:min(len(key), len(extensionPrefix))]; strings.EqualFold(prefix, extensionPrefix) {
		return extensionPrefix + key[len(prefix):]
	}
	return key
}

func isSealField(field string) bool {
	return slices.ContainsFunc(sealFields, func(names []string) bool { return names[0] == field })
}

// isTerm reports whether a field limits what others may do with the note.
func isTerm(field string) bool {
	terms := []string{"license", "privacy_level", "quarantine_status", "use_conditions", "fidelity_limits"}
	return slices.Contains(terms, field) || strings.HasPrefix(field, extensionPrefix) || optout.IsKey(field)
}

// isReadFrom reports whether a field counts as the page's own when it stands inside a table.
// Hugo keeps an author's own keys under params. Zola allows them only under extra, and has tags under taxonomies.
func isReadFrom(table, field string) bool {
	switch strings.ToLower(table) {
	case "params", "extra":
		return isTerm(field) || field == "author" || field == "contribution" || field == "tags"
	case "taxonomies":
		return field == "author" || field == "tags"
	}
	return false
}
