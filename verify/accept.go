package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/knobe"
)

// ConditionKinds returns the kinds of condition that [Policy.Accept] can name.
func ConditionKinds() []string {
	return []string{
		knobe.ConditionNonCommercial, knobe.ConditionUseConditions,
		knobe.ConditionExtensionTerms, knobe.ConditionTrainingTerms,
	}
}

func (p Policy) validateAccept() error {
	if len(p.Accept) > 0 && p.Permits == "" {
		return &PolicyError{Setting: "Accept", Needs: "Permits"}
	}
	for _, item := range p.Accept {
		if !slices.Contains(ConditionKinds(), asKind(item)) && !namesExtensionTerm(item) {
			problem := fmt.Sprintf("%.80q is not a kind of condition; give %s, or the name of one extension term",
				item, strings.Join(ConditionKinds(), ", "))
			return &PolicyError{Setting: "Accept", Problem: problem}
		}
	}
	return nil
}

// accepts reports whether a person has judged the condition in a row of an answer.
func (p Policy) accepts(basis knobe.Basis) bool {
	return p.AcceptConditions || slices.ContainsFunc(p.Accept, func(item string) bool {
		return asKind(item) == basis.Condition || (namesExtensionTerm(item) && item == basis.Field)
	})
}

// asKind lets a kind be spelt as a seal spells it, as in use_conditions.
func asKind(item string) string { return strings.ReplaceAll(strings.ToLower(item), "_", "-") }

func namesExtensionTerm(item string) bool {
	return strings.HasPrefix(item, "ext-") || strings.Contains(item, ":")
}
