package check

import (
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// Terms are what a KNOBE says of itself.
type Terms struct {
	// Sealed is false if the payload does not match, so that the fields prove nothing.
	Sealed bool
	Fields []Field
	// Answers cover one action of each kind.
	Answers []knobe.Answer
	Node    knobe.Node
}

// A Field is one string of a payload.
type Field struct{ Name, Value string }

func termsOf(path string, verified *knobe.File) *Terms {
	terms := &Terms{Sealed: verified.Verdict.PayloadMatches(), Node: verified.Node(path)}
	for _, name := range []string{"title", "summary", "content_type", "created_date", "license", "privacy_level", "quarantine_status"} {
		if value, ok := verified.Field(name); ok {
			terms.Fields = append(terms.Fields, Field{name, strings.Clone(printable.Cut(value, 1000))})
		}
	}
	for _, action := range []string{"read", "summarize", "publish", "train"} {
		terms.Answers = append(terms.Answers, verified.Permits(action))
	}
	return terms
}
