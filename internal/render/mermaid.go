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

// LineageMermaid writes a Mermaid flowchart, with an arrow from each parent to its derivative.
func LineageMermaid(out io.Writer, l *knobe.Lineage) {
	fmt.Fprintln(out, "flowchart TD")
	for file, node := range l.Files {
		fmt.Fprintf(out, "  n%d[%s]\n", file, mermaidLabel(node.Title, node.Path+condition(node)))
	}
	chart := flowchart{out: out, missing: map[missingParent]string{}}
	for file, node := range l.Files {
		for _, link := range node.Parents {
			chart.writeArrow(link, file)
		}
		if node.Unfollowed > 0 {
			fmt.Fprintf(out, "  u%d([\"%s\"]) -.-> n%d\n", file, mermaidText(unfollowedRemark(node)), file)
		}
	}
}

type flowchart struct {
	out io.Writer
	// missing holds the id of the box of each missing parent, which several files may share.
	missing map[missingParent]string
}

type missingParent struct{ hash, title string }

func (c flowchart) writeArrow(link knobe.Link, child int) {
	from := fmt.Sprint("n", link.Target)
	if link.Target < 0 {
		from = c.boxOfMissing(link)
	}
	arrow := "-->"
	if link.Status != knobe.Resolved {
		arrow = "-.->"
	}
	label := string(link.Status)
	if len(link.MoreOpen) > 0 {
		label += ", more open"
	}
	fmt.Fprintf(c.out, "  %s %s|\"%s\"| n%d\n", from, arrow, label, child)
}

// boxOfMissing returns the id of a missing parent's box, and writes the box the first time.
func (c flowchart) boxOfMissing(link knobe.Link) string {
	parent := missingParent{link.Hash, link.Title}
	if c.missing[parent] == "" {
		id := fmt.Sprint("m", len(c.missing))
		c.missing[parent] = id
		detail := cmp.Or(shortHash(link), "no hash") + sameTitle(link)
		fmt.Fprintf(c.out, "  %s([%s])\n", id, mermaidLabel(link.Title, detail))
	}
	return c.missing[parent]
}

func mermaidLabel(title, detail string) string {
	return `"` + mermaidText(title) + "<br>" + mermaidText(detail) + `"`
}

// mermaidText writes as an entity whatever Mermaid, Markdown or HTML could act on.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range printable.Escape(text) {
		isPlain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-/", r)
		// Mermaid takes any line with "direction LR" in it for a command, even inside quotes.
		followsKeyword := r == ' ' && strings.HasSuffix(out.String(), "direction")
		if isPlain && !followsKeyword {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
