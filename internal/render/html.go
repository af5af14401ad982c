package render

import (
	"cmp"
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/version"
	"github.com/assay/assay/knobe"
)

var (
	//go:embed report.html
	pageTemplate string
	//go:embed report.css
	pageStyle string
)

// HTML returns a [Writer] of one self-contained page, without scripts. Its files need [check.Options.Detail].
func HTML(out io.Writer) Writer { return &htmlWriter{out: out} }

type htmlWriter struct {
	out   io.Writer
	files []*fileView
	nodes []knobe.Node
	scope scope
}

type page struct {
	Style                     template.CSS
	Title, Counts, Provenance string
	Gate                      check.Gate
	Files                     []*fileView
	Limits                    []string
	Graphs                    []graph
	LineageCounts             string
}

type fileView struct {
	*check.File
	ID   string
	Plot *plot
}

func (w *htmlWriter) File(file *check.File) {
	view := &fileView{File: file, ID: fmt.Sprint("file-", len(w.files)+1)}
	if file.Study != nil {
		view.Plot = newPlot(file.Study)
	}
	if file.Terms != nil {
		w.nodes = append(w.nodes, file.Terms.Node)
	}
	file.Study, file.Protocol = nil, nil // the page needs neither, and there may be thousands
	w.scope.add(file)
	w.files = append(w.files, view)
}

func (w *htmlWriter) End(summary check.Summary) {
	rank := func(f *fileView) int {
		if f.Gate == check.Pass && len(f.Findings) == 0 {
			return 3
		}
		return slices.Index([]check.Gate{check.Fail, check.Unchecked, check.Pass}, f.Gate)
	}
	slices.SortStableFunc(w.files, func(a, b *fileView) int { return cmp.Compare(rank(a), rank(b)) })
	lineage := knobe.Trace(w.nodes)
	p := page{
		Style: template.CSS(pageStyle), Counts: Counts(summary), Files: w.files, Limits: w.scope.limits,
		Graphs: newGraphs(lineage), LineageCounts: LineageCounts(lineage),
		Provenance: fmt.Sprintf("Made by %s %s on %s.", version.Name, version.Number(), time.Now().UTC().Format("2 January 2006 at 15:04 UTC")),
	}
	switch total := summary.Passed + summary.Failed + summary.Unchecked; {
	case summary.Failed > 0:
		p.Gate, p.Title = check.Fail, fmt.Sprintf("%d of %s failed", summary.Failed, printable.Count(total, "file"))
	case summary.ExitCode() != 0:
		p.Gate, p.Title = check.Unchecked, "Not everything could be checked"
	default:
		p.Gate, p.Title = check.Pass, printable.Count(total, "file")+" passed these checks"
	}
	layout := template.Must(template.New("page").Funcs(template.FuncMap{
		"text":       printable.Escape,
		"formatName": formatName,
		"label":      label,
		"sentence":   func(s string) string { return printable.Escape(strings.ToUpper(s[:1]) + s[1:]) },
		"words":      func(name string) string { return strings.ReplaceAll(name, "_", " ") },
		"reasons":    reasons,
		"groups":     groupFindings,
	}).Parse(pageTemplate))
	_ = layout.Execute(w.out, p) // the only error left is the writer's, which keeps it
}

// label gives each outcome a sign and a word, so that none depends on colour.
func label(outcome any) string {
	switch outcome {
	case check.Pass, check.Passed:
		return "✓ Pass"
	case check.Fail, check.Failed:
		return "✗ Fail"
	case check.Error:
		return "✗ Error"
	case check.Warning:
		return "! Warning"
	case check.Note:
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
func groupFindings(findings []check.Finding) (groups [][]check.Finding) {
	for i, finding := range findings {
		if i == 0 || finding.Code != findings[i-1].Code || finding.Fix != findings[i-1].Fix {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], finding)
	}
	return groups
}
