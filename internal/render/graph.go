package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// The sizes of a graph, in the units of its SVG. The boxes themselves are drawn in report.html.
const (
	rowHeight = 56
	rowMargin = 4
	boxLeft   = 110
	// An arc leaves a box lower down than it enters one, so that the two do not meet.
	arcLeavesAt = 34
	arcEntersAt = 22
)

// maxGraphRows is where a drawing stops being readable. It bounds the files of a family,
// the missing parents among them, and the links of one file. The rest are counted.
const maxGraphRows = 40

// A graph is one family of files, a row each with parents first, and arcs for the links.
type graph struct {
	Rows   []graphRow
	Arcs   []graphArc
	Height int
	// Omitted is how many files of the family are not drawn.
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
	for _, family := range families(l) {
		graphs = append(graphs, newGraph(l, family))
	}
	return graphs
}

// families returns the groups of files that links connect, each as indexes in l.Files.
func families(l *knobe.Lineage) (found [][]int) {
	relatives := make([][]int, len(l.Files))
	for file, node := range l.Files {
		for _, link := range node.Parents {
			if link.Target >= 0 {
				relatives[file] = append(relatives[file], link.Target)
				relatives[link.Target] = append(relatives[link.Target], file)
			}
		}
	}
	seen := make([]bool, len(l.Files))
	for first, node := range l.Files {
		if seen[first] || !hasParentToDraw(node) {
			continue
		}
		seen[first] = true
		family := []int{first}
		for next := 0; next < len(family); next++ { // the family grows as it is gone through
			for _, relative := range relatives[family[next]] {
				if !seen[relative] {
					seen[relative] = true
					family = append(family, relative)
				}
			}
		}
		found = append(found, family)
	}
	return found
}

func hasParentToDraw(node knobe.Node) bool {
	return slices.ContainsFunc(node.Parents, func(link knobe.Link) bool { return !isOwnEarlierRevision(link) })
}

func newGraph(l *knobe.Lineage, family []int) graph {
	drawn := family[:min(len(family), maxGraphRows)]
	b := graphBuilder{files: l.Files, drawn: drawn, rowOf: map[int]int{}}
	for _, file := range drawn {
		b.place(file)
	}
	b.Omitted = len(family) - len(drawn)
	b.Height = len(b.Rows) * rowHeight
	return b.graph
}

// noRow stands for the row of a file that is not drawn, or whose parents are still being placed.
const noRow = -1

type graphBuilder struct {
	graph
	files []knobe.Node
	// drawn and rowOf know a file by its index in files.
	drawn       []int
	rowOf       map[int]int
	missingRows int
}

// place draws a file below its parents, unless it has been drawn, and returns its row.
func (b *graphBuilder) place(file int) int {
	if row, placed := b.rowOf[file]; placed {
		return row
	}
	if !slices.Contains(b.drawn, file) {
		return noRow
	}
	b.rowOf[file] = noRow // ends a cycle
	node := b.files[file]
	links := node.Parents[:min(len(node.Parents), maxGraphRows)]
	parentRows := make([]int, len(links))
	for i, link := range links {
		parentRows[i] = b.placeParent(link)
	}

	detail := node.Path
	if node.Flaw != "" {
		detail = "ALTERED: " + detail
	}
	row := b.addRow(node.Title, detail, node.Flaw == "")
	b.rowOf[file] = row
	for i, link := range links {
		if parentRows[i] != noRow {
			b.addArc(parentRows[i], row, link.IsSound())
		}
	}
	b.describeLinks(node, links)
	return row
}

func (b *graphBuilder) placeParent(link knobe.Link) int {
	if isOwnEarlierRevision(link) {
		return noRow // it is named in words
	}
	if link.Status != knobe.Missing {
		return b.place(link.Target)
	}
	if b.missingRows == maxGraphRows {
		return noRow // it is still named in words
	}
	b.missingRows++
	return b.addRow(cmp.Or(link.Title, "Untitled"), "MISSING: not among these files", false)
}

func (b *graphBuilder) addRow(title, detail string, sound bool) int {
	row := len(b.Rows)
	b.Rows = append(b.Rows, graphRow{
		Y:      row*rowHeight + rowMargin,
		Title:  printable.Cut(title, 56),
		Detail: printable.Cut(detail, 72),
		Sound:  sound,
	})
	return row
}

// addArc adds a curve to the left of the boxes. A longer one bulges further, so that arcs do not overlap.
func (b *graphBuilder) addArc(fromRow, toRow int, sound bool) {
	from := fromRow*rowHeight + arcLeavesAt
	to := toRow*rowHeight + arcEntersAt
	bulge := boxLeft - min(30+(to-from)/3, 135)
	path := fmt.Sprintf("M%d %d C%d %d %d %d %d %d", boxLeft, from, bulge, from, bulge, to, boxLeft-2, to)
	b.Arcs = append(b.Arcs, graphArc{path, sound})
}

// describeLinks puts the drawn links in words, and the faults of all of the file's links.
func (b *graphBuilder) describeLinks(node knobe.Node, drawn []knobe.Link) {
	for _, link := range drawn {
		if link.Status == knobe.Resolved {
			b.Links = append(b.Links, node.Path+" derives from "+link.Path)
		}
	}
	for _, remark := range slices.Concat(revisionRemarks(node, maxGraphRows), linkRemarks(node, maxGraphRows)) {
		b.Links = append(b.Links, node.Path+": "+remark)
	}
	if rest := len(node.Parents) - len(drawn); rest > 0 {
		b.Links = append(b.Links, fmt.Sprintf("%s: %s not drawn", node.Path, printable.Count(rest, "more link")))
	}
}
