package render

import (
	"fmt"
	"io"

	"github.com/assay/assay/internal/sys/printable"
)

// A Cause is something that many files can have in common.
type Cause struct {
	// What completes the words "3 files", as in "3 files without a licence".
	What string
	// Fix may be empty.
	Fix string
}

// Groups gathers files under their causes, so that each cause and its fix are told once.
// The zero Groups is ready to use.
type Groups struct {
	// causes are in the order of their first files.
	causes  []Cause
	byCause map[Cause]*fileGroup
}

type fileGroup struct {
	lines    []string
	files    int
	lastPath string
}

// Add puts a file under a cause. detail may be empty. Add all the details of one file before those of the next.
func (g *Groups) Add(cause Cause, path, detail string) {
	if g.byCause == nil {
		g.byCause = map[Cause]*fileGroup{}
	}
	if g.byCause[cause] == nil {
		g.causes = append(g.causes, cause)
		g.byCause[cause] = &fileGroup{}
	}
	group := g.byCause[cause]
	if path != group.lastPath {
		group.files++
		group.lastPath = path
	}
	line := path
	if detail != "" {
		line += ": " + detail
	}
	group.lines = append(group.lines, line)
}

// Write writes each cause after a prefix, then its files and its fix.
// After limit lines of one cause it only counts the rest, unless limit is 0.
func (g *Groups) Write(out io.Writer, prefix string, limit int) {
	for _, cause := range g.causes {
		group := g.byCause[cause]
		fmt.Fprintf(out, "%s%s %s:\n", prefix, printable.Count(group.files, "file"), cause.What)
		for i, line := range group.lines {
			if i == limit && limit > 0 {
				fmt.Fprintf(out, "  and %d more\n", len(group.lines)-limit)
				break
			}
			fmt.Fprintf(out, "  %s\n", printable.Escape(line))
		}
		if cause.Fix != "" {
			fmt.Fprintf(out, "  Fix: %s\n", cause.Fix)
		}
	}
}
