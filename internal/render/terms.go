package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// terms are what a KNOBE says of itself. They hold no reference to the file's bytes, which may be many.
type terms struct {
	// Sealed is false if the payload does not match its hash, so that the fields prove nothing.
	Sealed bool
	Fields []field
	// Answers cover one action of each kind.
	Answers []answerView
	// IsUnsound means that the file failed a check of something other than its terms, so no answer is shown.
	IsUnsound bool

	Text                    string
	TextIsSealed, TextIsCut bool

	node knobe.Node
}

// A field is one named value, not yet escaped.
type field struct{ Name, Value string }

// An answerView is the part of an answer that the page shows. The whole may have a thousand terms.
type answerView struct {
	Use     string
	Allowed knobe.Allowed
	Reasons []string
}

// These bound the size of a page, in characters. After maxWholeTexts files, only each text's opening is shown.
const (
	maxFieldLength = 1000
	maxTextLength  = 50_000
	maxWholeTexts  = 20
	textOpening    = 500
	maxAuthors     = 20
)

func newTerms(result *verify.Result) *terms {
	file := result.Content.Knobe
	t := &terms{
		Sealed:       file.Verdict.PayloadMatches(),
		TextIsSealed: file.Verdict.BodyVerified == knobe.BodyMatches,
		Fields:       fieldsOf(file),
		node:         file.Node(result.Path),
		IsUnsound:    slices.ContainsFunc(result.Findings, isFaultOfTheCopy),
	}
	for _, use := range []struct{ action, words string }{
		{knobe.ActionRead, "Read"},
		{knobe.ActionSummarize, "Summarise or adapt"},
		{knobe.ActionPublish, "Publish or share"},
		{knobe.ActionTrain, "Train an AI model"},
	} {
		answer := file.Permits(use.action)
		view := answerView{Use: use.words, Allowed: answer.Allowed}
		for _, basis := range reasons(answer) {
			view.Reasons = append(view.Reasons, basis.Effect)
		}
		t.Answers = append(t.Answers, view)
	}
	body, _ := file.Body()
	t.Text = strings.Trim(body, "\r\n")
	t.cutText(maxTextLength)
	return t
}

func isFaultOfTheCopy(finding verify.Finding) bool {
	isAboutTheTerms := finding.Code == verify.CodeNotPermitted || finding.Code == verify.CodeConditionsApply
	return finding.Severity == verify.Error && !isAboutTheTerms
}

// cutText copies what it keeps, so that the rest can be freed.
func (t *terms) cutText(limit int) {
	kept := printable.Cut(t.Text, limit)
	t.TextIsCut = t.TextIsCut || kept != t.Text
	t.Text = strings.Clone(kept)
}

func fieldsOf(file *knobe.File) []field {
	var fields []field
	add := func(label, value string) {
		if value != "" {
			fields = append(fields, field{label, strings.Clone(printable.Cut(value, maxFieldLength))})
		}
	}
	sealed := func(name string) string {
		value, _ := file.Field(name)
		return value
	}
	add("title", sealed("title"))
	add("stated author", authorsOf(file))
	add("summary", sealed("summary"))
	add("licence", sealed("license"))
	add("privacy level", sealed("privacy_level"))
	add("stated status", sealed("quarantine_status"))
	add("kind of work", sealed("content_type"))
	add("date", sealed("created_date"))
	return fields
}

// authorsOf lists the sealed sources, each with its contribution unless that is simply "author".
func authorsOf(file *knobe.File) string {
	sources := strictjson.Parse(file.Metadata(), strictjson.Limits{}).Root().Get("attribution").Get("sources")
	var authors []string
	for i := range min(sources.Len(), maxAuthors) {
		source := sources.Index(i)
		author := cmp.Or(source.Get("author").Text(), source.Text(), "someone unnamed")
		if contribution := source.Get("contribution").Text(); contribution != "" && contribution != "author" {
			author += " (" + contribution + ")"
		}
		authors = append(authors, author)
	}
	if more := sources.Len() - len(authors); more > 0 {
		authors = append(authors, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(authors, "; ")
}
