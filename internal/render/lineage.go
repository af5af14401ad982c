package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// LineageCounts puts a lineage's summary in two sentences.
func LineageCounts(l *knobe.Lineage) string {
	s := l.Summary
	return fmt.Sprintf("%s, %d not intact. Links: %d resolved, %d missing, %d to an altered file; %d more open than the parent allows.",
		printable.Count(s.Files, "KNOBE"), s.NotIntact, s.Resolved, s.Missing, s.Altered, s.MoreOpen)
}

// maxIndent keeps the tree of a long chain linear in size. Deeper lines give their depth.
const maxIndent = 12

// LineageTree writes each original with its derivatives below it. A file with
// several parents is written out once, and named under the others.
func LineageTree(out io.Writer, l *knobe.Lineage) {
	children, isChild := make([][]int, len(l.Files)), make([]bool, len(l.Files))
	for i, node := range l.Files {
		for _, link := range node.Parents {
			if link.Target >= 0 {
				children[link.Target], isChild[i] = append(children[link.Target], i), true
			}
		}
	}
	type visit struct {
		node, depth  int
		stem, branch string
	}
	written := make([]bool, len(l.Files))
	// The second round finds files in a cycle, which only broken seals can form.
	for round := range 2 {
		for root := range l.Files {
			if written[root] || round == 0 && isChild[root] {
				continue
			}
			for stack := []visit{{node: root}}; len(stack) > 0; {
				v := stack[len(stack)-1]
				stack = stack[:len(stack)-1]
				node, lead, stem := l.Files[v.node], v.stem+v.branch, v.stem
				if v.depth > maxIndent {
					lead += fmt.Sprintf("[depth %d] ", v.depth)
				}
				if written[v.node] {
					fmt.Fprintf(out, "%s%s (see above)\n", lead, printable.Escape(node.Path))
					continue
				}
				written[v.node] = true
				fmt.Fprintf(out, "%s%s  %q%s\n", lead, printable.Escape(node.Path), node.Title, condition(node))
				if v.depth <= maxIndent {
					stem += map[string]string{"├─ ": "│  ", "└─ ": "   "}[v.branch]
				}
				for _, remark := range linkRemarks(node) {
					fmt.Fprintf(out, "%s! %s\n", stem, printable.Escape(remark))
				}
				for i, branch := len(children[v.node])-1, "└─ "; i >= 0; i, branch = i-1, "├─ " {
					stack = append(stack, visit{children[v.node][i], v.depth + 1, stem, branch})
				}
			}
		}
	}
}

func condition(node knobe.Node) string {
	switch {
	case node.Flaw != "":
		return "  [NOT INTACT: " + node.Flaw + "]"
	case !node.BodySealed:
		return "  [its text is not sealed]"
	}
	return ""
}

// linkRemarks says, unescaped, what is wrong with each of a file's links.
func linkRemarks(node knobe.Node) (remarks []string) {
	for _, link := range node.Parents {
		switch link.Status {
		case knobe.Missing:
			remarks = append(remarks, fmt.Sprintf("missing parent %q (%s)%s", link.Title, cmp.Or(printable.Cut(link.Hash, 12), "the link has no hash"), sameTitle(link)))
		case knobe.Altered:
			remarks = append(remarks, "its parent "+link.Path+" is altered")
		}
		for _, way := range link.MoreOpen {
			remarks = append(remarks, "more open than "+link.Path+" allows: "+way)
		}
	}
	return remarks
}

func sameTitle(link knobe.Link) string {
	if len(link.SameTitle) == 0 {
		return ""
	}
	return "; the same title, under another hash: " + strings.Join(link.SameTitle, ", ")
}

// LineageMermaid writes a Mermaid flowchart, with an arrow from each parent to its derivative.
func LineageMermaid(out io.Writer, l *knobe.Lineage) {
	fmt.Fprintln(out, "flowchart TD")
	for i, node := range l.Files {
		fmt.Fprintf(out, "  n%d[\"%s<br>%s\"]\n", i, mermaidText(node.Title), mermaidText(node.Path+condition(node)))
	}
	missing := map[[2]string]int{}
	for i, node := range l.Files {
		for _, link := range node.Parents {
			from, arrow, label := fmt.Sprint("n", link.Target), "-->", string(link.Status)
			if link.Status != knobe.Resolved {
				arrow = "-.->"
			}
			if link.Status == knobe.Missing {
				key := [2]string{link.Hash, link.Title}
				if _, declared := missing[key]; !declared {
					missing[key] = len(missing)
					fmt.Fprintf(out, "  m%d([\"%s<br>%s\"])\n", missing[key], mermaidText(link.Title), mermaidText(cmp.Or(printable.Cut(link.Hash, 12), "no hash")+sameTitle(link)))
				}
				from = fmt.Sprint("m", missing[key])
			}
			if len(link.MoreOpen) > 0 {
				label += ", more open"
			}
			fmt.Fprintf(out, "  %s %s|\"%s\"| n%d\n", from, arrow, label, i)
		}
	}
}

// mermaidText writes as an entity whatever Mermaid, Markdown or HTML could act on.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range printable.Escape(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-/", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
