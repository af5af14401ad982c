package knobe

import (
	"encoding/json"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/strictjson"
)

// applyTrainingTerm adds the row of a sealed term whose key is about training.
func (d *decision) applyTrainingTerm(term extensionTerm) {
	name := string(term.name)
	stated := "The term " + quoteText(name, valueLimit) + " is " + quoteTerms(term.value)
	switch {
	case term.stance != optout.Forbids:
		effect := stated + ", which is about training a model: honour it, or decline."
		d.obligeToJudge(ConditionTrainingTerms, Basis{Field: name, Value: cite(term.value), Effect: effect})
	case d.Action == ActionTrain:
		d.deny(name, cite(term.value), stated+", so no model may be trained on it.")
	default:
		effect := "Honour the extension term " + quoteText(name, valueLimit) +
			": train no model on it, and keep that term in any copy or derivative."
		d.oblige(Basis{Field: name, Value: cite(term.value), Effect: effect})
	}
}

// applyVisibleTrainingTerm adds a row if the frontmatter says more against training than the seal does.
// Nothing seals the frontmatter, so it can never grant anything. But a file that asks not to
// be trained on must not be answered with a yes.
func (d *decision) applyVisibleTrainingTerm(f *File) {
	entry, stance := f.visibleTrainingTerm()
	if _, sealed := sealedTrainingTerm(f.payload); stance <= sealed {
		return
	}
	shown := entry.Key + ": " + entry.Text()
	fact := "The frontmatter shows " + quoteText(shown, valueLimit) + ", though the seal does not"
	if stance == optout.Forbids {
		d.deny(BasisFrontmatter, citeText(shown), fact+", so no model may be trained on it.")
		return
	}
	effect := fact + ". It is about training a model: honour it, or decline."
	d.obligeToJudge(ConditionTrainingTerms, Basis{Field: BasisFrontmatter, Value: citeText(shown), Effect: effect})
}

// sealedTrainingTerm returns the name of the payload's strongest term about training.
func sealedTrainingTerm(payload strictjson.Value) (name string, strongest optout.Stance) {
	for key, value := range payload.Members() {
		if stance := optout.ReadJSON(key.Bytes(), value); stance > strongest {
			name = key.Text()
			strongest = stance
		}
	}
	return name, strongest
}

// visibleTrainingTerm returns the frontmatter's strongest term about training.
func (f *File) visibleTrainingTerm() (found frontmatter.Entry, strongest optout.Stance) {
	if !f.layout.Closed {
		return found, optout.Silent
	}
	consider := func(entry frontmatter.Entry) {
		if stance := optout.Read(entry.Key, entry.Text()); stance > strongest {
			found = entry
			strongest = stance
		}
	}
	entries, _ := frontmatter.Visible(f.layout.Frontmatter.In(f.data)) // faulty YAML is still read by eye
	for entry := range entries {
		consider(entry)
		if frontmatter.HoldsOwnKeys(entry.Key) {
			for _, member := range entry.Members() {
				consider(member)
			}
		}
	}
	return found, strongest
}

// trainingOptOut returns the term by which the file forbids training. The name is empty if it has none.
func (f *File) trainingOptOut() (name string, value json.RawMessage) {
	if name, stance := sealedTrainingTerm(f.payload); stance == optout.Forbids {
		return name, f.payload.Get(name).Raw()
	}
	if _, stance := f.visibleTrainingTerm(); stance == optout.Forbids {
		return optout.Key, json.RawMessage("true")
	}
	return "", nil
}

// inheritOptOut gives a derivative the training opt-out of an original. It leaves
// alone a draft that has an opt-out, or its own value for the original's key.
func (from Derivation) inheritOptOut(payload fields) {
	for name := range payload {
		if optout.IsKey(name) && optout.ReadJSON([]byte(name), payload.get(name)) == optout.Forbids {
			return
		}
	}
	for _, original := range from.Originals {
		if name, value := original.trainingOptOut(); name != "" && payload[name] == nil {
			payload[name] = value
			return
		}
	}
}
