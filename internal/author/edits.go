package author

import (
	"maps"
	"slices"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/knobe"
)

// withVisibleEdits returns a payload as it would be with the edits that were made to a note's frontmatter.
// A field that the frontmatter never showed stays as it is.
func withVisibleEdits(sealed fields, note *markdown.Note) fields {
	edited := maps.Clone(sealed)
	stated := statedIn(note)
	wasShown := note.Page.SealedFields()
	for field, value := range stated {
		// A given creation date kept the note's own date out of the seal, so that one is not new.
		isUnsealedDate := field == "date" && sealed[field] == nil && slices.Contains(wasShown, field)
		if !isUnsealedDate && !shows(field, value, sealed[field]) {
			edited[field] = value
		}
	}
	for _, field := range wasShown {
		if stated[field] == nil {
			edited.reset(field)
		}
	}

	// A summary that came from the description follows it.
	cameFromDescription := sealed.get("summary").Is(sealed.get("description").Text())
	if stated["summary"] == nil && cameFromDescription && edited.get("description").Text() != "" {
		edited["summary"] = edited["description"]
	}

	authors := creditsIn(sealed)
	authors.addVisible(note)
	authors.storeIn(edited)
	edited.addParents(listOf(parse(note.Stated["parents"]))...)
	return edited
}

// reset gives a field whose key was deleted the value that it has in a note without that key.
func (f fields) reset(field string) {
	switch {
	case isBookkeeping(field) || isOnlyAddedTo(field) || slices.Contains(standardKeys, field):
		// Every seal needs these, or keeps them.
	case field == "summary":
		f[field] = jsonOf(f.get("description").Text())
	case field == "privacy_level":
		f[field] = jsonOf(knobe.PrivacyPublic)
	case field == "quarantine_status":
		f[field] = jsonOf(knobe.StatusQuarantine)
	default:
		delete(f, field)
	}
}
