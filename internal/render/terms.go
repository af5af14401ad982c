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
	Answers []knobe.Answer
	node    knobe.Node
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
	for _, action := range []string{"read", "summarize", "publish", "train"} {
		t.Answers = append(t.Answers, file.Permits(action))
	}
	return t
}
