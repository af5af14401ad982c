package knobe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/envelope"
)

// MaxListedTerms is how many extension terms an [Answer] lists one by one.
// One more obligation counts the rest, so a file with more terms is never permitted more.
const MaxListedTerms = 1000

// An actionClass is a column of the decision table. Each class needs more than the one before it.
type actionClass int

const (
	inspect actionClass = iota
	derive
	distribute
)

var actionsByClass = [][]string{
	inspect: {ActionRead, ActionInspect},
	derive: {
		ActionTransform, ActionAdapt, ActionRemix, ActionSummarize, "summarise",
		ActionTranslate, ActionExcerpt, ActionQuote, ActionAnnotate,
	},
	distribute: {ActionRedistribute, ActionDistribute, ActionPublish, ActionShare, ActionTrain, ActionIntegrate},
}

// Actions returns every action that [File.Permits] knows.
func Actions() []string { return slices.Concat(actionsByClass...) }

func classOf(action string) (class actionClass, known bool) {
	for class, actions := range actionsByClass {
		if slices.Contains(actions, action) {
			return actionClass(class), true
		}
	}
	return 0, false
}

// Permits answers whether the file's sealed terms allow an action. A broken seal
// permits nothing, and an unknown action or an unrecognised licence is denied.
// An opt-out such as "noai: true" denies training, even if only the frontmatter shows it.
func (f *File) Permits(action string) Answer {
	action = lowerCase(strings.TrimFunc(action, envelope.IsSpace))
	class, known := classOf(action)
	d := decision{Answer: Answer{Action: action, Obligations: []string{}}, class: class}
	d.Integrity.State = f.Verdict.State
	d.Integrity.Conformance = f.Verdict.Conformance
	switch {
	case !f.Verdict.PayloadMatches():
		fact := cmp.Or(f.onlyResaved(), "The seal is broken or unreadable")
		d.deny(BasisIntegrity, citeText(string(f.Verdict.State)), fact+", so the file permits nothing.")
	case !known:
		d.deny(BasisAction, citeText(action),
			"The action is unknown, so it is denied. The known actions are: "+strings.Join(Actions(), ", ")+".")
	default:
		d.applyTable(f)
	}
	return d.Answer
}

// lowerCase follows Unicode's full mapping, as the reference does. Go's own would turn İ into a plain i.
func lowerCase(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }
