package knobe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/strictjson"
)

// An extensionTerm is a top-level field that its author added as a term.
type extensionTerm struct {
	name  []byte
	value strictjson.Value
	// stance is what the term says about training.
	stance optout.Stance
}

// extensionTerms returns the terms of a payload that bear on an action, sorted by name.
// A key about training needs no prefix to be a term. If it is no opt-out, it then bears only on training.
func extensionTerms(payload strictjson.Value, action string) (terms []extensionTerm) {
	for name, value := range payload.Members() {
		term := extensionTerm{name.Bytes(), value, optout.ReadJSON(name.Bytes(), value)}
		needsJudging := term.stance == optout.Unclear && action == ActionTrain
		if isExtension(term.name) || term.stance == optout.Forbids || needsJudging {
			terms = append(terms, term)
		}
	}
	slices.SortFunc(terms, func(a, b extensionTerm) int { return bytes.Compare(a.name, b.name) })
	return terms
}

func (d *decision) applyExtensionTerms(terms []extensionTerm) {
	listed := termsToList(terms)
	for _, term := range listed {
		if term.stance != optout.Silent {
			d.applyTrainingTerm(term)
			continue
		}
		name := string(term.name)
		effect := "Honour the extension term " + quoteText(name, valueLimit) + ", or decline: " + quoteTerms(term.value)
		d.obligeToJudge(ConditionExtensionTerms, Basis{Field: name, Value: cite(term.value), Effect: effect})
	}
	if unlisted := len(terms) - len(listed); unlisted > 0 {
		effect := fmt.Sprintf("Only %d extension terms are listed. Read the other %d in the metadata, "+
			"and honour them or decline.", len(listed), unlisted)
		d.obligeToJudge(ConditionExtensionTerms,
			Basis{Field: BasisUnlistedTerms, Value: json.RawMessage("null"), Effect: effect, Count: unlisted})
	}
}

// termsToList returns the first [MaxListedTerms] terms. If the strongest term about training
// comes later, it takes the last place, so that no number of other terms can hide an opt-out.
func termsToList(terms []extensionTerm) []extensionTerm {
	if len(terms) <= MaxListedTerms {
		return terms
	}
	strongest := 0
	for i, term := range terms {
		if term.stance > terms[strongest].stance {
			strongest = i
		}
	}
	last := max(strongest, MaxListedTerms-1)
	return append(slices.Clone(terms[:MaxListedTerms-1]), terms[last])
}
