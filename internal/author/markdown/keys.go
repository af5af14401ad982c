package markdown

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/frontmatter"
)

// sealFields lists each field that means something in a seal, followed by the other keys that give it.
var sealFields = [][]string{
	{"title"}, {"summary"}, {"license", "licence"}, {"author", "authors"}, {"contribution"}, {"sources"},
	{"content_type"}, {"privacy_level", "privacy"}, {"quarantine_status"}, {"language", "lang"}, {"tags"},
	{"created_date"}, {"use_conditions"}, {"fidelity_limits"},
}

// FieldOf returns the name under which a key is sealed. A key that reads as a term must act as
// that term, so its case and its separators do not count.
func FieldOf(key string) string {
	for _, names := range sealFields {
		if frontmatter.ReadsAs(key, names...) {
			return names[0]
		}
	}
	name, _ := frontmatter.ConditionNamed(key)
	return name
}

func isSealField(field string) bool {
	return slices.ContainsFunc(sealFields, func(names []string) bool { return names[0] == field })
}

// isReadFrom reports whether a field counts as the page's own when it stands inside a table.
func isReadFrom(table, field string) bool {
	if frontmatter.HoldsOwnKeys(table) {
		_, isTerm := frontmatter.AnyTermNamed(field)
		return isTerm || field == "author" || field == "contribution" || field == "tags"
	}
	// Zola has tags and authors under taxonomies.
	return strings.EqualFold(table, "taxonomies") && (field == "author" || field == "tags")
}
