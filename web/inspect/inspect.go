// Package inspect turns what a person gave the browser page into a report.
// It knows nothing of JavaScript, so it is tested like any other package.
package inspect

import (
	"context"
	"io"
	"path"
	"strings"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan/scope"
	"github.com/assay/assay/verify"
)

// A Request is all that the person gave.
type Request struct {
	Files                             []File
	Signature, SignerKey, RegistryKey Given
	ExpectedHash                      string
	// Printed is a pasted sentence, or the file of a whole manuscript.
	Printed Given
	// OnFile, if set, is told the index in Files of each file before it is checked.
	OnFile func(index int)
}

// A File is one that was dropped or picked, or some pasted text.
type File struct {
	// Name has the file's path within its folder, if it came in one.
	Name     string
	InFolder bool
	Size     int64
	Open     func() io.ReaderAt
}

func (f File) content() *io.SectionReader { return io.NewSectionReader(f.Open(), 0, f.Size) }

// A Report is the outcome of a [Request].
type Report struct {
	// Fragment is HTML to show in the page, and Document is the same report as a page to save.
	Fragment, Document string
	Repaired           []Repaired
	// Wanted, if set, is an empty field with which more could be checked.
	Wanted Field
}

// A Repaired is the original of a file that was only re-saved.
type Repaired struct {
	// Index is the one that the place for its button has in the fragment.
	Index   int
	Name    string
	Content []byte
}

// Check checks every file. It returns a problem instead if something that the person gave cannot be used.
func Check(ctx context.Context, request Request) (*Report, *Problem) {
	request = withManuscriptFromFiles(ctx, request)
	signatures := findSignatures(request.Files)
	subjects := 0
	for _, file := range request.Files {
		if !signatures.isSignatureOfAnother(file) {
			subjects++
		}
	}
	trust, problem := newTrust(request, signatures, subjects)
	if problem != nil {
		return nil, problem
	}

	if problem := trust.addPaper(ctx, request.Printed, request.Files); problem != nil {
		return nil, problem
	}

	run := newRun(trust)
	for i, file := range request.Files {
		if request.OnFile != nil {
			request.OnFile(i)
		}
		if !signatures.isSignatureOfAnother(file) {
			run.check(ctx, file, signatures.hasOneFor(file))
		}
	}
	return run.finish(), nil
}

// A run gathers the results of one request.
type run struct {
	policy   verify.Policy
	document strings.Builder
	writer   *render.HTML
	summary  verify.Summary
	repaired []Repaired
	wanted   Field
}

func newRun(trust trust) *run {
	r := &run{policy: trust.policy}
	r.writer = render.NewHTML(&r.document)
	r.writer.InBrowser = true
	r.writer.Given = trust.origins
	if paper := trust.policy.Paper; paper != nil {
		r.summary.Paper = paper.Summary()
	}
	return r
}

func (r *run) check(ctx context.Context, file File, hasSignature bool) {
	result := verify.Reader(ctx, file.Name, file.content(), r.policy)
	if hasSignature && r.policy.Signatures == nil {
		r.mentionSignature(file, result)
	}
	if result.Format == verify.Answer && r.policy.Answers == nil {
		r.wanted = RegistryKeyField
	}
	if file.InFolder && scope.IsSkippedInFolder(result, r.policy) {
		r.summary.Skipped++
		return
	}
	if render.IsRepairable(result) {
		r.repaired = append(r.repaired, Repaired{r.summary.Reported(), repairedName(result), result.Content.Bytes})
	}
	r.writer.Inspect(result)
	r.writer.File(result)
	r.summary.Add(result)
}

// mentionSignature is for a file whose signature came with it, but whose signer's key did not.
func (r *run) mentionSignature(file File, result *verify.Result) {
	r.wanted = SignerKeyField
	if file.InFolder {
		r.writer.AlsoUnchecked = "the signatures in the folder: to check them, add the signer's public key"
		return
	}
	result.Findings = append(result.Findings, verify.Finding{
		Code:     verify.CodeSignatureNotChecked,
		Severity: verify.CodeSignatureNotChecked.Severity(),
		Message:  "a signature came with this file, and was not checked",
	})
}

// repairedName keeps a file's own name. Pasted text gets one that suits its format.
func repairedName(result *verify.Result) string {
	switch name := path.Base(result.Path); {
	case path.Ext(name) != "":
		return name
	case result.Format == verify.Knobe:
		return "repaired.knobe.md"
	}
	return "repaired.json"
}

func (r *run) finish() *Report {
	var fragment strings.Builder
	r.writer.EndWithFragment(&fragment, r.summary)
	return &Report{
		Fragment: fragment.String(), Document: r.document.String(), Repaired: r.repaired, Wanted: r.wanted,
	}
}
