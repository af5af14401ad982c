package render

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/version"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// HTML is a [Writer] of one self-contained page, without scripts.
// To show what is in a file, it must be given the result by [HTML.Inspect] first.
type HTML struct {
	// InBrowser words the report for someone who has no terminal. Set it before the first file.
	InBrowser bool
	// Given says which keys and hashes the person gave, and where each came from.
	Given []string
	// AlsoUnchecked, if set, is one more question that the run leaves unanswered.
	AlsoUnchecked string

	out    io.Writer
	files  []*fileView
	nodes  []knobe.Node
	limits outOfScope

	mutex sync.Mutex
	// inspected holds what Inspect took from each result, until File is called with it.
	inspected map[*verify.Result]contentView
}

// NewHTML returns an HTML writer to out.
func NewHTML(out io.Writer) *HTML {
	return &HTML{out: out, inspected: map[*verify.Result]contentView{}}
}

// Inspect takes what the page needs from a result's [verify.Content]. It is safe for concurrent use.
func (w *HTML) Inspect(result *verify.Result) {
	view := newContentView(result)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.inspected[result] = view
}

// File adds a file to the page.
func (w *HTML) File(result *verify.Result) {
	w.mutex.Lock()
	content := w.inspected[result]
	delete(w.inspected, result)
	w.mutex.Unlock()

	if content.Terms != nil {
		w.nodes = append(w.nodes, content.Terms.node)
		if len(w.nodes) > maxWholeTexts {
			content.Terms.cutText(textOpening)
		}
	}
	view := newFileView(result, len(w.files), w.InBrowser)
	view.contentView = content
	w.files = append(w.files, view)
	w.limits.add(result)
}

// End writes the whole page.
func (w *HTML) End(summary verify.Summary) { w.EndWithFragment(io.Discard, summary) }

// EndWithFragment is [HTML.End], and also writes the report to fragment without the page around it.
//
// For the browser page, each repairable file has an empty element that can take a button.
// Its attribute data-repaired is the number of files that were added before it.
func (w *HTML) EndWithFragment(fragment io.Writer, summary verify.Summary) {
	view := w.view(summary)
	writeTemplate(w.out, "opening", view)
	writeTemplate(io.MultiWriter(w.out, fragment), "report", view)
	writeTemplate(w.out, "closing", view)
}

// A reportView is what the templates are given.
type reportView struct {
	Style                       template.CSS
	Gate                        verify.Gate
	Title, Subtitle, Provenance string
	Files                       []*fileView
	Given, Limits               []string
	Paper                       *verify.PaperSummary
	Graphs                      []graph
	LineageCounts               string
	// IsOneFile leaves out the index of files, and opens with that file's own verdict.
	IsOneFile bool
	InBrowser bool
}

func (w *HTML) view(summary verify.Summary) reportView {
	slices.SortStableFunc(w.files, func(a, b *fileView) int { return cmp.Compare(a.urgency, b.urgency) })
	lineage := knobe.Trace(w.nodes)
	when := time.Now().UTC().Format("2 January 2006 at 15:04 UTC")
	view := reportView{
		Style:         template.CSS(ReportStyle()),
		Gate:          summary.Gate(),
		Title:         runTitle(summary),
		Subtitle:      Counts(summary),
		Provenance:    fmt.Sprintf("Checked by %s %s on %s.", version.Name, version.Number(), when),
		Files:         w.files,
		Paper:         summary.Paper,
		Given:         w.Given,
		Graphs:        newGraphs(lineage),
		LineageCounts: LineageCounts(lineage),
		IsOneFile:     len(w.files) == 1 && summary.Skipped == 0,
		InBrowser:     w.InBrowser,
	}
	if view.IsOneFile {
		view.Title = w.files[0].Verdict
		view.Subtitle = w.files[0].caveat
	}
	for _, limit := range w.limits {
		if w.InBrowser {
			limit = withoutFlags(limit)
		}
		view.Limits = append(view.Limits, limit)
	}
	if w.AlsoUnchecked != "" {
		view.Limits = append(view.Limits, w.AlsoUnchecked)
	}
	return view
}

func runTitle(summary verify.Summary) string {
	files := printable.Count(summary.Reported(), "file")
	failed := fmt.Sprintf("%d of %s failed", summary.Failed, files)
	switch gate := summary.Gate(); {
	case gate == verify.Pass:
		return files + " passed these checks"
	case gate == verify.Fail:
		return failed
	case summary.Failed > 0:
		return "Not everything could be checked, and " + failed
	case summary.Reported() == 0:
		return "There is no Record, KNOBE or saved answer here to check"
	}
	return "Not everything could be checked"
}
