package render

import (
	"cmp"
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/version"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

var (
	//go:embed report.html
	pageTemplate string
	//go:embed report.css
	pageStyle string
)

// HTML is a [Writer] of one self-contained page, without scripts.
// To show what is in a file, it must be given the result by [HTML.Inspect] first.
type HTML struct {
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

// A page is what the template is given.
type page struct {
	Style                     template.CSS
	Title, Counts, Provenance string
	Gate                      verify.Gate
	Files                     []*fileView
	Limits                    []string
	Graphs                    []graph
	LineageCounts             string
}

type fileView struct {
	verify.Result
	contentView
	ID string
}

// A contentView is the little that the page needs of a file's content.
type contentView struct {
	Plot  *plot
	Terms *terms
}

// Inspect takes what the page needs from a result's [verify.Content]. It is safe for concurrent use.
func (w *HTML) Inspect(result *verify.Result) {
	var view contentView
	content := result.Content
	if content.Record != nil {
		view.Plot = newPlot(content.Record, content.InexactFigures)
	}
	if content.Knobe != nil && content.Knobe.Verdict.State != knobe.Unreadable {
		view.Terms = newTerms(result.Path, content.Knobe)
	}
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

	view := &fileView{Result: *result, contentView: content, ID: fmt.Sprint("file-", len(w.files)+1)}
	// The page needs neither of these, and there may be thousands of files.
	view.Protocol = verify.Protocol{}
	view.Content = verify.Content{}
	w.files = append(w.files, view)
	if content.Terms != nil {
		w.nodes = append(w.nodes, content.Terms.node)
	}
	w.limits.add(result)
}

// End writes the whole page.
func (w *HTML) End(summary verify.Summary) {
	slices.SortStableFunc(w.files, func(a, b *fileView) int { return cmp.Compare(a.urgency(), b.urgency()) })
	lineage := knobe.Trace(w.nodes)
	when := time.Now().UTC().Format("2 January 2006 at 15:04 UTC")
	layout := template.Must(template.New("page").Funcs(templateFunctions()).Parse(pageTemplate))
	// The only error left is the output's, which keeps it.
	_ = layout.Execute(w.out, page{
		Style:         template.CSS(pageStyle),
		Gate:          summary.Gate(),
		Title:         pageTitle(summary),
		Counts:        Counts(summary),
		Files:         w.files,
		Limits:        w.limits,
		Graphs:        newGraphs(lineage),
		LineageCounts: LineageCounts(lineage),
		Provenance:    fmt.Sprintf("Made by %s %s on %s.", version.Name, version.Number(), when),
	})
}

// urgency orders the files: failed, unchecked, passed with findings, and then the rest.
func (f *fileView) urgency() int {
	if f.Gate == verify.Pass && len(f.Findings) == 0 {
		return 3
	}
	return slices.Index([]verify.Gate{verify.Fail, verify.Unchecked, verify.Pass}, f.Gate)
}

func pageTitle(summary verify.Summary) string {
	files := printable.Count(summary.Reported(), "file")
	failed := fmt.Sprintf("%d of %s failed", summary.Failed, files)
	switch gate := summary.Gate(); {
	case gate == verify.Pass:
		return files + " passed these checks"
	case gate == verify.Fail:
		return failed
	case summary.Failed > 0:
		return "Not everything could be checked, and " + failed
	}
	return "Not everything could be checked"
}

func templateFunctions() template.FuncMap {
	return template.FuncMap{
		"text":     printable.Escape,
		"label":    label,
		"sentence": sentence,
		"words":    func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
		"groups":   groupFindings,
	}
}

// sentence starts a phrase of assay's own with a capital, and escapes any part that came from a file.
func sentence(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	return printable.Escape(string(unicode.ToUpper(first)) + phrase[size:])
}

// label gives each outcome a sign and a word, so that none depends on colour.
func label(outcome any) string {
	switch outcome {
	case verify.Pass, verify.Passed:
		return "✓ Pass"
	case verify.Fail, verify.Failed:
		return "✗ Fail"
	case verify.Error:
		return "✗ Error"
	case verify.Warning:
		return "! Warning"
	case verify.Note:
		return "i Note"
	case knobe.Denied:
		return "✗ No"
	case knobe.Conditional:
		return "✓ Yes, if"
	case knobe.Permitted:
		return "✓ Yes"
	}
	return "– Not checked"
}

// groupFindings joins neighbours that have one code and one fix.
func groupFindings(findings []verify.Finding) (groups [][]verify.Finding) {
	for i, finding := range findings {
		if i == 0 || finding.Code != findings[i-1].Code || finding.Fix != findings[i-1].Fix {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], finding)
	}
	return groups
}
