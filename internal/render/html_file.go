package render

import (
	"fmt"
	"slices"

	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// A fileView is one file's section of the page. It keeps only what the page shows, since there may be thousands.
type fileView struct {
	contentView
	// Index is the number of files that were added before this one.
	Index              int
	ID, Path           string
	Gate               verify.Gate
	Verdict, Headline  string
	Reasons            []reason
	Printed            []verify.Printing
	SHA256, SealedHash string
	// Answered are the checks that were within the report's scope.
	Answered     []verify.Check
	IsRepairable bool
	caveat       string
	urgency      int
}

// A reason is a run of findings that have one code and one fix.
type reason struct {
	Code     verify.Code
	Severity verify.Severity
	// IsObstacle marks an error that only stood in the way of a check, and says nothing against the file.
	IsObstacle bool
	Details    []detail
	Advice     string
}

type detail struct{ Message, Place string }

func newFileView(result *verify.Result, index int, inBrowser bool) *fileView {
	view := &fileView{
		Index:        index,
		ID:           fmt.Sprint("file-", index+1),
		Path:         result.Path,
		Gate:         result.Gate,
		Verdict:      verdictSentence(result),
		Headline:     result.Headline,
		Printed:      result.Printed,
		SHA256:       result.SHA256,
		SealedHash:   result.SealedHash,
		IsRepairable: IsRepairable(result),
		caveat:       caveatOf(result),
		urgency:      urgencyOf(result),
	}
	for _, check := range result.Checks {
		if !check.OutOfScope {
			view.Answered = append(view.Answered, check)
		}
	}
	for _, finding := range result.Findings {
		if finding.Code == verify.CodePrintedFound {
			continue // the page quotes the sentence beside the plot
		}
		if inBrowser {
			finding = forBrowser(finding, result)
		}
		view.addFinding(finding)
	}
	return view
}

// IsRepairable reports whether a file was only re-saved, so that its [verify.Content] is proven to be the original.
func IsRepairable(result *verify.Result) bool {
	isProven := result.SealedHash != "" || result.Format == verify.Answer
	return result.Gate == verify.Pass && result.Damage != nil && isProven
}

func (f *fileView) addFinding(finding verify.Finding) {
	last := len(f.Reasons) - 1
	if last < 0 || f.Reasons[last].Code != finding.Code || f.Reasons[last].Advice != finding.Fix {
		f.Reasons = append(f.Reasons, reason{
			Code:       finding.Code,
			Severity:   finding.Severity,
			IsObstacle: finding.Code.LeavesUnchecked(),
			Advice:     finding.Fix,
		})
		last++
	}
	f.Reasons[last].Details = append(f.Reasons[last].Details, detail{finding.Message, finding.Place()})
}

// urgencyOf orders the files: failed, unchecked, passed with findings, and then the rest.
func urgencyOf(result *verify.Result) int {
	if result.Gate == verify.Pass && len(result.Findings) == 0 {
		return 3
	}
	return slices.Index([]verify.Gate{verify.Fail, verify.Unchecked, verify.Pass}, result.Gate)
}

// A contentView is the little that the page needs of a file's content.
type contentView struct {
	Plot  *plot
	Terms *terms
	// Said is the record in a saved answer. It is there only if the answer's signatures hold.
	Said []field
}

func newContentView(result *verify.Result) (view contentView) {
	content := result.Content
	if content.Record != nil {
		view.Plot = newPlot(content.Record, content.InexactFigures)
	}
	if content.Knobe != nil && content.Knobe.Verdict.State != knobe.Unreadable {
		view.Terms = newTerms(result)
	}
	if result.Protocol.Answer != nil {
		view.Said = recordDetails(result.Protocol.Answer)
	}
	return view
}
