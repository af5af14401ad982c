package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// LineageCounts puts a lineage's summary in words.
func LineageCounts(l *knobe.Lineage) string {
	s := l.Summary
	counts := fmt.Sprintf("%s, %d not intact. "+
		"Links: %d resolved, %d missing, %d to an altered file; %d more open than the parent allows.",
		printable.Count(s.Files, "KNOBE"), s.NotIntact, s.Resolved, s.Missing, s.Altered, s.MoreOpen)
	replaced, unfollowed := 0, 0
	for _, node := range l.Files {
		unfollowed += node.Unfollowed
		for _, link := range node.Parents {
			if link.Status == knobe.Replaced {
				replaced++
			}
		}
	}
	if replaced > 0 {
		counts += fmt.Sprintf(" Replaced by a later revision: %d.", replaced)
	}
	if unfollowed > 0 {
		counts += fmt.Sprintf(" Not followed: %s.", printable.Count(unfollowed, "link"))
	}
	return counts
}

const (
	// maxIndent keeps the tree of a long chain linear in size. Deeper lines give their depth.
	maxIndent = 12
	// maxRemarks is how many faults in one file's links are put in words. The rest are counted.
	maxRemarks = 100
)

// The lines that join a file to its parent in a tree.
const (
	middleBranch = "├─ "
	lastBranch   = "└─ "
)

// LineageTree writes each original with its derivatives below it. A file with
// several parents is written out once, and named under the others.
func LineageTree(out io.Writer, l *knobe.Lineage) {
	t := tree{out: out, files: l.Files, children: make([][]int, len(l.Files)), written: make([]bool, len(l.Files))}
	hasParent := make([]bool, len(l.Files))
	for file, node := range l.Files {
		for _, link := range node.Parents {
			if link.Target >= 0 {
				t.children[link.Target] = append(t.children[link.Target], file)
				hasParent[file] = true
			}
		}
	}
	for file := range l.Files {
		if !hasParent[file] {
			t.writeFrom(file)
		}
	}
	// Any file that remains is in a cycle, or below one. Only broken seals can form a cycle.
	for file := range l.Files {
		if !t.written[file] {
			t.writeFrom(file)
		}
	}
}

// A tree writes a lineage as text. It knows each file by its index in files.
type tree struct {
	out      io.Writer
	files    []knobe.Node
	children [][]int
	written  []bool
}

// A treeLine is the place of one file in a tree.
type treeLine struct {
	file, depth int
	// stem continues the branches of the file's ancestors, and branch is its own.
	stem, branch string
}

// writeFrom writes a file and all that derives from it. It keeps its own stack, since a chain can be very long.
func (t *tree) writeFrom(root int) {
	stack := []treeLine{{file: root}}
	for len(stack) > 0 {
		line := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if t.written[line.file] {
			fmt.Fprintf(t.out, "%s%s (see above)\n", line.lead(), printable.Escape(t.files[line.file].Path))
			continue
		}
		t.writeFile(line)
		branch := lastBranch
		for _, child := range slices.Backward(t.children[line.file]) {
			stack = append(stack, treeLine{file: child, depth: line.depth + 1, stem: line.stemBelow(), branch: branch})
			branch = middleBranch
		}
	}
}

func (t *tree) writeFile(line treeLine) {
	t.written[line.file] = true
	node := t.files[line.file]
	fmt.Fprintf(t.out, "%s%s  %q%s\n", line.lead(), printable.Escape(node.Path), node.Title, condition(node))
	for _, remark := range revisionRemarks(node, maxRemarks) {
		fmt.Fprintf(t.out, "%s· %s\n", line.stemBelow(), printable.Escape(remark))
	}
	for _, remark := range linkRemarks(node, maxRemarks) {
		fmt.Fprintf(t.out, "%s! %s\n", line.stemBelow(), printable.Escape(remark))
	}
}

// lead is what stands before the file's path.
func (l treeLine) lead() string {
	if l.depth > maxIndent {
		return fmt.Sprintf("%s%s[depth %d] ", l.stem, l.branch, l.depth)
	}
	return l.stem + l.branch
}

// stemBelow is the stem of the lines under this one.
func (l treeLine) stemBelow() string {
	switch {
	case l.depth == 0 || l.depth > maxIndent:
		return l.stem
	case l.branch == middleBranch:
		return l.stem + "│  "
	}
	return l.stem + "   "
}

// condition returns a note on a file that is not fully sealed and intact, to put after its name.
func condition(node knobe.Node) string {
	switch {
	case node.Flaw != "":
		return "  [NOT INTACT: " + node.Flaw + "]"
	case !node.BodySealed:
		return "  [its text is not sealed]"
	}
	return ""
}

// revisionRemarks says, unescaped, which revisions of a file and of its parents were replaced. None is a fault.
func revisionRemarks(node knobe.Node, limit int) (remarks []string) {
	var earlier []knobe.Link
	for _, link := range node.Parents {
		if isOwnEarlierRevision(link) {
			earlier = append(earlier, link)
		} else if link.Status == knobe.Replaced && len(remarks) < limit {
			remarks = append(remarks, fmt.Sprintf(
				"derives from an earlier revision (%s), since replaced by %s", shortHash(link), link.Path))
		}
	}
	if len(earlier) > 0 {
		remarks = append(remarks, fmt.Sprintf("replaced %s (the last was %s)",
			printable.Count(len(earlier), "earlier revision"), shortHash(earlier[len(earlier)-1])))
	}
	if node.ReplacedBy != "" {
		remarks = append(remarks, "an earlier revision, replaced by "+node.ReplacedBy)
	}
	return remarks
}

// isOwnEarlierRevision is true of a link to a version that the file itself replaced, and of which no copy is left.
func isOwnEarlierRevision(link knobe.Link) bool {
	return link.Status == knobe.Replaced && link.Target < 0
}

// linkRemarks says, unescaped, what is wrong with a file's links. After limit remarks it only counts the links.
func linkRemarks(node knobe.Node, limit int) (remarks []string) {
	notShown := 0
	for _, link := range node.Parents {
		if len(remarks) < limit {
			remarks = append(remarks, remarksOn(link)...)
		} else if !link.IsSound() || len(link.MoreOpen) > 0 {
			notShown++
		}
	}
	if notShown > 0 {
		remarks = append(remarks, fmt.Sprintf("and %s with a fault", printable.Count(notShown, "more link")))
	}
	if node.Unfollowed > 0 {
		remarks = append(remarks, unfollowedRemark(node))
	}
	return remarks
}

func unfollowedRemark(node knobe.Node) string {
	return printable.Count(node.Unfollowed, "more parent") + " not followed, as the file has too many"
}

func remarksOn(link knobe.Link) (remarks []string) {
	switch link.Status {
	case knobe.Missing:
		hash := cmp.Or(shortHash(link), "the link has no hash")
		remarks = append(remarks, fmt.Sprintf("missing parent %q (%s)%s", link.Title, hash, sameTitle(link)))
	case knobe.Altered:
		remarks = append(remarks, "its parent "+link.Path+" is altered")
	}
	for _, way := range link.MoreOpen {
		remarks = append(remarks, "more open than "+link.Path+" allows: "+way)
	}
	return remarks
}

func shortHash(link knobe.Link) string { return printable.Cut(link.Hash, 12) }

func sameTitle(link knobe.Link) string {
	if len(link.SameTitle) == 0 {
		return ""
	}
	return "; the same title, under another hash: " + strings.Join(link.SameTitle, ", ")
}
