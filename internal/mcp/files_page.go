package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// This file decides which files are on a page of verify_file's report, and writes the page.

const (
	maxPageFiles = 40
	// maxPageWireSize is for both blocks with their escapes, which is about 10 KB of text.
	maxPageWireSize = 11_000
)

// A reportPage is the two blocks of a reply.
type reportPage struct {
	text string
	json string
	// listed is the number of files that it has in full.
	listed int
}

func (p reportPage) fits() bool { return wireSize(p.text)+wireSize(p.json) <= maxPageWireSize }

// page returns the page that starts at the report's offset.
func (r *fileReport) page() (reportPage, error) {
	files := slices.Concat(r.byRank[:]...)
	if r.offset == 0 {
		return r.firstPage(files), nil
	}
	if r.offset >= len(files) {
		return reportPage{}, fmt.Errorf("offset %d is past the last of %s",
			r.offset, printable.Count(len(files), "file"))
	}
	return r.fillPage(files[r.offset:], maxPageFiles), nil
}

// firstPage lists every file if they all fit. Otherwise it lists the files that need
// attention, and only counts the rest.
func (r *fileReport) firstPage(files []reportedFile) reportPage {
	if len(files) <= maxPageFiles {
		if whole := r.writePage(files, len(files)); whole.fits() {
			return whole
		}
	}
	failed := len(r.byRank[rankFailed])
	page := r.fillPage(files, min(failed+len(r.byRank[rankUnchecked]), maxPageFiles))
	if page.listed < failed && failed <= maxPageFiles {
		// Seeing every failure matters more than seeing every finding of the first.
		brief := slices.Clone(files)
		for i := range failed {
			brief[i].result = withOneFindingPerCode(brief[i].result)
		}
		if briefPage := r.writePage(brief, failed); briefPage.fits() {
			return briefPage
		}
	}
	return page
}

// fillPage lists as many files as fit, up to most. It always lists one, so that paging moves on.
func (r *fileReport) fillPage(files []reportedFile, most int) reportPage {
	page := r.writePage(files, 1)
	for page.listed < min(most, len(files)) {
		longer := r.writePage(files, page.listed+1)
		if !longer.fits() {
			break
		}
		page = longer
	}
	return page
}

// writePage lists the first count files in full. files starts at the report's offset.
func (r *fileReport) writePage(files []reportedFile, count int) reportPage {
	var textOut, jsonOut strings.Builder
	text := render.Text{Out: &textOut}
	json := render.NewJSON(&jsonOut)

	fmt.Fprintf(&textOut, "Gate: %s. %s\n\n", r.summary.Gate(), render.Counts(r.summary))
	for _, file := range files[:count] {
		text.File(file.result)
		json.File(file.result)
	}
	if rest := files[count:]; len(rest) > 0 {
		json.Extra.NextOffset = r.offset + count
		fmt.Fprintf(&textOut, "\n%s remain, any that did not pass first. For them, call again with offset %d.\n",
			printable.Count(len(rest), "more file"), json.Extra.NextOffset)
		if r.offset == 0 {
			writeOverview(&textOut, rest, r.root)
		}
	}
	if r.offset == 0 {
		text.Unbacked(r.summary.Paper)
	}
	// The gate is for all the files, so its limits are too. text knows only those of this page.
	limits := render.Text{Out: &textOut}
	limits.Limits(slices.Concat(r.outOfScope, r.notAsked)...)

	json.Extra.NotAsked = r.notAsked
	json.End(r.summary)
	return reportPage{text: textOut.String(), json: jsonOut.String(), listed: count}
}

// withOneFindingPerCode returns a copy of a result that has only the first finding of each code.
func withOneFindingPerCode(result *verify.Result) *verify.Result {
	counts := map[verify.Code]int{}
	brief := *result
	brief.Findings = nil
	for _, finding := range result.Findings {
		counts[finding.Code]++
		if counts[finding.Code] == 1 {
			brief.Findings = append(brief.Findings, finding)
		}
	}
	for i, finding := range brief.Findings {
		if counts[finding.Code] > 1 {
			brief.Findings[i].Message += " (verify this file by itself for more with this code)"
		}
	}
	return &brief
}
