package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// These limits keep what an import prints and holds small, however many lines are bad.
const (
	// shownPerGroup is how many notices with one cause are given in full.
	shownPerGroup = 10
	// maxGroups matters only for JSON, in which every line may have another unknown member.
	maxGroups = 50
	// maxRanges is how many runs of consecutive lines a summary names.
	maxRanges = 10
)

// A tally groups notices by member and cause. The zero tally is empty.
type tally struct{ groups []*group }

// A group is the problems that have one member and one cause.
type group struct {
	member string
	cause  record.Cause

	shown, hidden int
	// ranges are the first of the hidden lines, and hasMoreRanges says that there are others.
	ranges        []lineRange
	hasMoreRanges bool
}

type lineRange struct{ first, last int }

// add counts a notice, and reports whether to show it in full. That is
// so if any of its problems is among the first of its group.
func (t *tally) add(notice Notice) (show bool) {
	var groups []*group
	for _, problem := range notice.Problems {
		g := t.groupOf(problem)
		show = show || g.shown < shownPerGroup
		if !slices.Contains(groups, g) {
			groups = append(groups, g)
		}
	}
	for _, g := range groups {
		if show {
			g.shown++
		} else {
			g.hide(notice.Line)
		}
	}
	return show || notice.Err != nil
}

func (t *tally) groupOf(problem record.Problem) *group {
	for _, g := range t.groups {
		if g.member == problem.Member && g.cause == problem.Cause {
			return g
		}
	}
	if len(t.groups) >= maxGroups && problem.Cause != otherCauses {
		return t.groupOf(record.Problem{Cause: otherCauses})
	}
	g := &group{member: problem.Member, cause: problem.Cause}
	t.groups = append(t.groups, g)
	return g
}

// summaries returns one notice for each group that has more problems than were shown.
func (t *tally) summaries(sheet string) []Notice {
	var notices []Notice
	for _, g := range t.groups {
		if g.hidden > 0 {
			notices = append(notices, Notice{Problems: record.Problems{g.summary(sheet)}})
		}
	}
	return notices
}

func (g *group) hide(line int) {
	g.hidden++
	newest := len(g.ranges) - 1
	switch {
	case line == 0:
		// There is no line to name.
	case newest >= 0 && line <= g.ranges[newest].last+1:
		g.ranges[newest].last = line
	case len(g.ranges) < maxRanges:
		g.ranges = append(g.ranges, lineRange{line, line})
	default:
		g.hasMoreRanges = true
	}
}

func (g *group) summary(sheet string) record.Problem {
	var lines []string
	for _, r := range g.ranges {
		if r.first == r.last {
			lines = append(lines, strconv.Itoa(r.first))
		} else {
			lines = append(lines, fmt.Sprintf("%d-%d", r.first, r.last))
		}
	}
	if g.hasMoreRanges {
		lines = append(lines, "and later ones")
	}
	where := ""
	if lines != nil {
		where = " (" + lineWord(sheet) + "s " + strings.Join(lines, ", ") + ")"
	}
	what := strings.TrimSpace(g.member + " " + string(g.cause))
	return problemf(g.cause, "%s%s: %s", printable.Count(g.hidden, "more record"), where, what)
}
