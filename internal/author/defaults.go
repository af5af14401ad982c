package author

import (
	"encoding/json"
	"maps"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/knobe"
)

// asDefaultsFor returns the overrides without those for which a note has its own value.
func (o Overrides) asDefaultsFor(note *markdown.Note) Overrides {
	for _, field := range markdown.TextFields {
		if note.Gives(field) {
			*markdown.TextField(&o.Draft, field) = ""
		}
	}
	if note.Gives("author") {
		o.Author = ""
		o.Sources = nil
	}
	if note.Gives("contribution") {
		o.Contribution = nil
	}
	if note.Gives("created_date") {
		o.CreatedDate = ""
	}
	if note.Gives("tags") {
		o.Tags = nil
	}
	if note.Gives("use_conditions") {
		o.UseConditions = nil
	}
	if note.Gives("fidelity_limits") {
		o.FidelityLimits = nil
	}
	if allowsTraining(note) {
		o.NoTraining = nil
	}
	o.Extra = maps.Clone(o.Extra)
	maps.DeleteFunc(o.Extra, func(key string, _ json.RawMessage) bool { return note.Gives(markdown.FieldOf(key)) })
	return o
}

// allowsTraining reports whether a note plainly says the opposite of an opt-out.
func allowsTraining(note *markdown.Note) bool {
	for key, value := range note.Extra {
		if optout.IsKey(key) && optout.IsOpposite(key, parse(value)) {
			return true
		}
	}
	return false
}

// forbidsTraining reports whether the overrides ask for an opt-out.
func (o Overrides) forbidsTraining() bool { return o.NoTraining != nil && *o.NoTraining }

// LacksOptOut reports whether the overrides ask for an opt-out that a sealed file does not have.
func (o Overrides) LacksOptOut(file *knobe.File) bool {
	return o.forbidsTraining() && len(fieldsOf(file).optOuts()) == 0
}
