package author

import (
	"cmp"
	"strings"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/optout"
)

// inherit gives an edited copy the description and the conditions of its old seal, where
// it has none of its own. It returns the old seal's sources, who keep their credit.
func inherit(note *markdown.Note) []markdown.Source {
	// These three described the original.
	delete(note.Extra, "created_date")
	note.Draft.ContentType = ""
	note.Draft.QuarantineStatus = ""

	old := payloadOf(note.Seal)
	note.Draft.Summary = cmp.Or(note.Draft.Summary, old.Get("summary").Text())
	note.Draft.Language = cmp.Or(note.Draft.Language, old.Get("language").Text())
	note.Draft.License = cmp.Or(note.Draft.License, old.Get("license").Text())
	for name, value := range old.Members() {
		if key := name.Text(); isCondition(key) && note.Extra[key] == nil {
			note.Extra[key] = value.Raw()
		}
	}
	return sourcesIn(old.Get("attribution"))
}

// isCondition reports whether a field is a term in the author's own words, which a derivative must carry on.
func isCondition(field string) bool {
	if strings.HasPrefix(field, "identity:") {
		return false // these make up one file's own signature
	}
	isExtension := strings.HasPrefix(field, "ext-") || strings.Contains(field, ":")
	return isExtension || optout.IsKey(field) || field == "use_conditions" || field == "fidelity_limits"
}
