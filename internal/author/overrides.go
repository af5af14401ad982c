package author

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// Overrides are the values that take the place of a note's own. An empty one counts as
// absent, so that a variable left unset in a script cannot loosen the note's terms.
type Overrides struct {
	// Draft's Body and ExtraFields are not used.
	knobe.Draft
	// CreatedDate is written as YYYY-MM-DD.
	CreatedDate string
	// Extra is merged over all other fields.
	Extra map[string]json.RawMessage
	// AllowUntitled seals a note that has no title with an empty one, in place of a fallback.
	AllowUntitled bool
	// NoTraining, if true, seals a training opt-out. If false, it lifts that of a revision.
	NoTraining *bool
}

// Check returns a [*knobe.FieldError] if the overrides could not be sealed in any note.
func (o Overrides) Check() error {
	if len(o.Sources)+len(o.UseConditions)+len(o.FidelityLimits) == 0 {
		return nil
	}
	_, err := knobe.Create(knobe.Draft{
		License: "CC0", Sources: o.Sources, UseConditions: o.UseConditions, FidelityLimits: o.FidelityLimits,
	})
	return err
}

// has reports whether there is an override for a field of the seal.
func (o Overrides) has(field string) bool {
	switch field {
	case "author", "sources", "attribution":
		return o.replacesSources()
	case "contribution":
		return o.Contribution != nil && *o.Contribution != ""
	case "created_date", "date":
		return o.CreatedDate != ""
	case "tags":
		return len(o.Tags) > 0
	case "use_conditions":
		return len(o.UseConditions) > 0
	case "fidelity_limits":
		return len(o.FidelityLimits) > 0
	}
	override := markdown.TextField(&o.Draft, field)
	return override != nil && *override != ""
}

func (o Overrides) replacesSources() bool { return o.Author != "" || len(o.Sources) > 0 }

// applyTo returns the draft to seal. It leaves the note as it is.
func (o Overrides) applyTo(note *markdown.Note, inherited []markdown.Source) (knobe.Draft, error) {
	own := note.Draft
	extra := o.extraFields(note)
	draft := knobe.Draft{
		Body:             own.Body,
		Title:            cmp.Or(o.Title, own.Title),
		Summary:          cmp.Or(o.Summary, own.Summary),
		License:          cmp.Or(o.License, own.License),
		ContentType:      cmp.Or(o.ContentType, own.ContentType),
		PrivacyLevel:     cmp.Or(o.PrivacyLevel, own.PrivacyLevel),
		QuarantineStatus: cmp.Or(o.QuarantineStatus, own.QuarantineStatus),
		Language:         cmp.Or(o.Language, own.Language),
		Tags:             own.Tags,
		Author:           o.Author,
		Contribution:     cmp.Or(o.Contribution, own.Contribution),
		Sources:          o.sources(note, inherited),
		UseConditions:    o.UseConditions,
		FidelityLimits:   o.FidelityLimits,
		ExtraFields:      strictjson.Marshal(extra, strictjson.Compact),
	}
	if len(o.Tags) > 0 {
		draft.Tags = o.Tags
	}
	if o.needsFallbackTitle(note) {
		if note.FallbackTitle == "" {
			return draft, ErrNoTitle
		}
		draft.Title = note.FallbackTitle
	}
	return draft, nil
}

func (o Overrides) needsFallbackTitle(note *markdown.Note) bool {
	return o.Title == "" && note.Draft.Title == "" && o.Extra["title"] == nil && !o.AllowUntitled
}

func (o Overrides) extraFields(note *markdown.Note) map[string]json.RawMessage {
	extra := maps.Clone(note.Extra)
	// An extra field wins over the draft, so one that is overridden must go.
	for _, field := range []string{"attribution", "tags", "date", "use_conditions", "fidelity_limits"} {
		if o.has(field) {
			delete(extra, field)
		}
	}
	if o.CreatedDate != "" {
		extra["created_date"] = strictjson.AppendQuote(nil, []byte(o.CreatedDate))
	}
	maps.Copy(extra, o.Extra)
	if o.forbidsTraining() {
		fields(extra).forbidTraining()
	}
	return extra
}

// sources returns the attribution's sources as JSON. Those of an edited copy's old seal
// come first, and whoever is added to them is an editor unless a contribution is given.
func (o Overrides) sources(note *markdown.Note, inherited []markdown.Source) json.RawMessage {
	if len(o.Sources) > 0 {
		return o.Sources
	}
	if o.Author != "" && inherited == nil {
		return nil // the draft's Author is then the one source
	}
	contribution := "author"
	if given := cmp.Or(o.Contribution, note.Draft.Contribution); given != nil {
		contribution = *given
	} else if inherited != nil {
		contribution = "editor"
	}
	added := notAmong(note.Sources, inherited)
	if o.Author != "" {
		added = []markdown.Source{{Name: o.Author}}
	}
	entries := []json.RawMessage{}
	for _, source := range slices.Concat(inherited, added) {
		entries = append(entries, source.JSON(contribution))
	}
	return strictjson.Marshal(entries, strictjson.Compact)
}

// notAmong returns the sources whose authors are not named among others.
func notAmong(sources, others []markdown.Source) []markdown.Source {
	named := map[string]bool{}
	for _, other := range others {
		named[nameKey(other.Name)] = true
	}
	return slices.DeleteFunc(slices.Clone(sources), func(source markdown.Source) bool {
		return source.Name != "" && named[nameKey(source.Name)]
	})
}

// nameKey is equal for names that differ only in case, spacing or Unicode form.
func nameKey(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(nfc.String(name))), " ")
}
