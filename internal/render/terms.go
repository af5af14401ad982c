package render

import (
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// terms are what a KNOBE says of itself. They hold no reference to the file's bytes, which may be many.
type terms struct {
	// Sealed is false if the payload does not match its hash, so that the fields prove nothing.
	Sealed bool
	Fields []field
	// Answers cover one action of each kind.
	Answers []answerView
	node    knobe.Node
}

// An answerView is the part of an answer that the page shows. The whole may have a thousand terms.
type answerView struct {
	Action  string
	Allowed knobe.Allowed
	Reasons []string
}

func newAnswerView(answer knobe.Answer) answerView {
	view := answerView{Action: answer.Action, Allowed: answer.Allowed}
	for _, basis := range reasons(answer) {
		view.Reasons = append(view.Reasons, basis.Effect)
	}
	return view
}

// A field is one string of a payload.
type field struct{ Name, Value string }

func newTerms(path string, file *knobe.File) *terms {
	t := &terms{Sealed: file.Verdict.PayloadMatches(), node: file.Node(path)}
	for _, name := range []string{
		"title", "summary", "content_type", "created_date", "license", "privacy_level", "quarantine_status",
	} {
		if value, ok := file.Field(name); ok {
			t.Fields = append(t.Fields, field{name, strings.Clone(printable.Cut(value, 1000))})
		}
	}
	for _, action := range []string{knobe.ActionRead, knobe.ActionSummarize, knobe.ActionPublish, knobe.ActionTrain} {
		t.Answers = append(t.Answers, newAnswerView(file.Permits(action)))
	}
	return t
}
