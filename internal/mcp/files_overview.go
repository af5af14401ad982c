package mcp

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

const (
	// maxFailureListBytes leaves room on the first page for one file in full, and for the groups.
	maxFailureListBytes = 6000
	maxGroups           = 8
	examplesPerGroup    = 2
)

// writeOverview collapses the files that the first page does not list in full. Each failure
// gets a line while there is room, and the other files are counted in groups.
func writeOverview(out io.Writer, files []reportedFile, root string) {
	room := maxFailureListBytes
	for len(files) > 0 && files[0].gate == verify.Fail {
		line := fmt.Sprintf("  FAIL  %s: %s\n", nameWithin(root, files[0].path), files[0].codes)
		room -= wireSize(line)
		if room < 0 {
			break
		}
		fmt.Fprint(out, line)
		files = files[1:]
	}

	ungrouped := len(files)
	for _, group := range groupFiles(files) {
		fmt.Fprintf(out, "  %s\n", group.describe(root))
		ungrouped -= group.count
	}
	if ungrouped > 0 {
		fmt.Fprintf(out, "  %d with other results\n", ungrouped)
	}
}

// A groupKey is what the files of a group have in common.
type groupKey struct {
	gate  verify.Gate
	codes string
}

type fileGroup struct {
	groupKey
	count    int
	examples []string
}

// groupFiles returns the first maxGroups groups, in the order of their first files.
func groupFiles(files []reportedFile) []*fileGroup {
	var groups []*fileGroup
	byKey := map[groupKey]*fileGroup{}
	for _, file := range files {
		key := groupKey{gate: file.gate, codes: file.codes}
		group := byKey[key]
		if group == nil {
			if len(groups) == maxGroups {
				continue
			}
			group = &fileGroup{groupKey: key}
			byKey[key] = group
			groups = append(groups, group)
		}
		group.count++
		if len(group.examples) < examplesPerGroup {
			group.examples = append(group.examples, file.path)
		}
	}
	return groups
}

func (g *fileGroup) describe(root string) string {
	outcome := "could not be checked"
	switch g.gate {
	case verify.Pass:
		outcome = "passed"
	case verify.Fail:
		outcome = "failed"
	}
	if g.codes == "" {
		return fmt.Sprintf("%d %s", g.count, outcome)
	}
	var names []string
	for _, path := range g.examples {
		names = append(names, nameWithin(root, path))
	}
	if g.count > len(names) {
		names = append(names, "…")
	}
	return fmt.Sprintf("%d %s, with %s: %s", g.count, outcome, g.codes, strings.Join(names, ", "))
}

// nameWithin returns a file's path inside the folder, ready to print.
func nameWithin(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return printable.Value(path)
}
