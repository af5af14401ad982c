package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

const (
	rowHeight, boxLeft = 56, 110
	// maxGraphRows is where a drawing stops being readable. The rest are counted.
	maxGraphRows = 40
)

// A graph is one family of files, a row each with parents first, and arcs for the links.
type graph struct {
	Rows    []graphRow
	Arcs    []graphArc
	Height  int
	Omitted int
	// Links says in words what the arcs show.
	Links []string
}

type graphRow struct {
	Y             int
	Title, Detail string
	Sound         bool
}

type graphArc struct {
	Path  string
	Sound bool
}

// newGraphs returns a graph for each family that has a link.
func newGraphs(l *knobe.Lineage) (graphs []graph) {
	relatives := make([][]int, len(l.Files))
	for i, node := range l.Files {
		for _, link := range node.Parents {
			if link.Target >= 0 {
				relatives[i], relatives[link.Target] = append(relatives[i], link.Target), append(relatives[link.Target], i)
			}
		}
	}
	seen := make([]bool, len(l.Files))
	for first, node := range l.Files {
		if seen[first] || len(node.Parents) == 0 {
			continue
		}
		family := []int{first}
		seen[first] = true
		for at := 0; at < len(family); at++ {
			for _, relative := range relatives[family[at]] {
				if !seen[relative] {
					family, seen[relative] = append(family, relative), true
				}
			}
		}
		graphs = append(graphs, newGraph(l, family))
	}
	return graphs
}

func newGraph(l *knobe.Lineage, family []int) graph {
	g := graph{Omitted: max(len(family)-maxGraphRows, 0)}
	family = family[:len(family)-g.Omitted]
	rows := map[int]int{} // from a file's index; -1 while its parents are being placed
	addRow := func(title, detail string, sound bool) int {
		g.Rows = append(g.Rows, graphRow{len(g.Rows)*rowHeight + 4, printable.Cut(title, 56), printable.Cut(detail, 72), sound})
		return len(g.Rows) - 1
	}
	var place func(file int)
	place = func(file int) {
		if _, placed := rows[file]; placed || !slices.Contains(family, file) {
			return
		}
		rows[file] = -1
		node := l.Files[file]
		links := node.Parents[:min(len(node.Parents), maxGraphRows)]
		parentRows := make([]int, len(links))
		for i, link := range links {
			place(link.Target)
			if row, placed := rows[link.Target]; placed {
				parentRows[i] = row
			} else if parentRows[i] = -1; link.Status == knobe.Missing {
				parentRows[i] = addRow(cmp.Or(link.Title, "Untitled"), "MISSING: not among these files", false)
			}
		}
		detail := node.Path
		if node.Flaw != "" {
			detail = "ALTERED: " + detail
		}
		rows[file] = addRow(node.Title, detail, node.Flaw == "")
		for i, link := range links {
			if from, to := parentRows[i]*rowHeight+34, rows[file]*rowHeight+22; parentRows[i] >= 0 {
				bulge := boxLeft - min(30+(to-from)/3, 135)
				g.Arcs = append(g.Arcs, graphArc{fmt.Sprintf("M%d %d C%d %d %d %d %d %d", boxLeft, from, bulge, from, bulge, to, boxLeft-2, to), link.Status == knobe.Resolved})
			}
			if link.Status == knobe.Resolved {
				g.Links = append(g.Links, node.Path+" derives from "+link.Path)
			}
		}
		node.Parents = links
		for _, remark := range linkRemarks(node) {
			g.Links = append(g.Links, node.Path+": "+remark)
		}
	}
	for _, file := range family {
		place(file)
	}
	g.Height = len(g.Rows) * rowHeight
	return g
}
