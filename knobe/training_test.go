package knobe_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

// outcomeOf puts an answer in one word: denied, the kind of its first condition, or allowed.
func outcomeOf(answer knobe.Answer) string {
	if answer.Allowed == knobe.Denied {
		return "denied"
	}
	for _, basis := range answer.Basis {
		if basis.NeedsJudgement {
			return basis.Condition
		}
	}
	return "allowed"
}

func TestAnOptOutDeniesTrainingAndNothingElse(t *testing.T) {
	for _, term := range []map[string]any{
		{"noai": true}, {"NoAI": "Yes"}, {"ext-no-training": true}, {"no_ai_training": "true"},
		{"ai-training": false}, {"EXT_AI_TRAINING": "no"},
	} {
		file := createWith(t, term)
		for _, action := range knobe.Actions() {
			want := "allowed"
			if action == knobe.ActionTrain {
				want = "denied"
			}
			if got := outcomeOf(file.Permits(action)); got != want {
				t.Errorf("%v: %s is %s, want %s", term, action, got, want)
			}
		}
	}
}

func TestAnyOtherValueIsForAPersonToJudge(t *testing.T) {
	for _, term := range []map[string]any{
		{"noai": false}, {"noai": nil}, {"no-training": "ask first"}, {"ai-training": true}, {"noTraining": true},
	} {
		file := createWith(t, term)
		train := outcomeOf(file.Permits(knobe.ActionTrain))
		publish := outcomeOf(file.Permits(knobe.ActionPublish))
		if train != knobe.ConditionTrainingTerms || publish != "allowed" {
			t.Errorf("%v: train is %s, and publish is %s", term, train, publish)
		}
	}
}

func TestNoNumberOfTermsHidesAnOptOut(t *testing.T) {
	terms := map[string]any{"ai-training": "ask"}
	for i := range 2 * knobe.MaxListedTerms {
		terms[fmt.Sprint("ext-a", i)] = "x"
	}
	if createWith(t, terms).Permits(knobe.ActionTrain).Allowed != knobe.Conditional {
		t.Error("without an opt-out, training is not conditional")
	}
	terms["noai"] = true
	if createWith(t, terms).Permits(knobe.ActionTrain).Allowed != knobe.Denied {
		t.Error("the opt-out was missed")
	}
}

func TestAnOptOutThatIsOnlyVisibleCountsToo(t *testing.T) {
	sealed := createWith(t, nil).Bytes()
	for lines, want := range map[string]string{
		"noai: true":                   "denied",
		`"No_Training": 'yes' # mine`:  "denied",
		"params:\n  ai-training: no":   "denied",
		"broken: [\nnoai: true":        "denied",
		"noai: false\nnoai: true":      "denied",
		"noai: ask":                    knobe.ConditionTrainingTerms,
		"# noai: true":                 "allowed",
		"summary: |\n  noai: true\n  ": "allowed",
	} {
		file := knobe.Verify(testkit.Replace(t, sealed, "content_type:", lines+"\ncontent_type:"))
		train := outcomeOf(file.Permits(knobe.ActionTrain))
		if publish := outcomeOf(file.Permits(knobe.ActionPublish)); train != want || publish != "allowed" {
			t.Errorf("%q: train is %s, and publish is %s", lines, train, publish)
		}
	}
}

func TestADerivativeInheritsAnOptOut(t *testing.T) {
	open := createWith(t, nil)
	onlyVisible := knobe.Verify(testkit.Replace(t, open.Bytes(), "content_type:", "noai: yes\ncontent_type:"))
	for i, parent := range []*knobe.File{createWith(t, map[string]any{"ai_training": "no"}), onlyVisible} {
		child := mustDerive(t, trustedDraft("CC0"), open, parent)
		if got := outcomeOf(child.Permits(knobe.ActionTrain)); got != "denied" {
			t.Errorf("parent %d: training is %s", i, got)
		}
	}
	if got := outcomeOf(mustDerive(t, trustedDraft("CC0"), open).Permits(knobe.ActionTrain)); got != "allowed" {
		t.Errorf("without an opt-out, training is %s", got)
	}
}

func TestAFileThatWasOnlyResavedIsDeniedAndSaysSo(t *testing.T) {
	resaved := bytes.ReplaceAll(createWith(t, nil).Bytes(), []byte("\n"), []byte("\r\n"))
	for _, test := range []struct {
		data []byte
		want bool
	}{
		{resaved, true},
		{testkit.Replace(t, resaved, "Hello", "Jello"), false},
		{slices.Concat(resaved, []byte("P.S.")), false},
	} {
		file := knobe.Verify(test.data)
		answer := file.Permits(knobe.ActionRead)
		inAnswer := strings.Contains(answer.Basis[0].Effect, "only re-saved (CRLF line ends)")
		inPreamble := strings.Contains(file.Preamble(), "only re-saved")
		if answer.Allowed != knobe.Denied || inAnswer != test.want || inPreamble != test.want {
			t.Errorf("want re-saved to be %t, got %s", test.want, file.Preamble())
		}
	}
}
